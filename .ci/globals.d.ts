declare module "sennit";
declare function require(name: string): unknown;
declare const console: { log(...values: unknown[]): void };
declare const process: { argv: string[] };
