interface NodeLib {
  "native/module": typeof import("native/module");
}

declare module "native/module" {
  /** The names of Node's modules, with spaces between them. */
  const names: string;
  function isModule(request: string): boolean;
  interface Require {
    (request: string): unknown;
    resolve(request: string, options?: object): string;
  }
  function requireFrom(pathOrURL: string): Require | undefined;
}
