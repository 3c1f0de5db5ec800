// What jsvm gives every script. These merge with the DOM's types where those are loaded.
interface Console {
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  debug(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
  trace(...values: unknown[]): void;
  assert(condition?: boolean, ...values: unknown[]): void;
  dir(value?: unknown): void;
  table(rows?: unknown, columns?: string[]): void;
  group(...values: unknown[]): void;
  groupCollapsed(...values: unknown[]): void;
  groupEnd(): void;
  count(label?: string): void;
  countReset(label?: string): void;
  clear(): void;
  timeLog(label?: string, ...values: unknown[]): void;
  time(label?: string): void;
  timeEnd(label?: string): void;
}
declare var console: Console;

declare var process: {
  argv: string[];
  env: Record<string, string | undefined>;
  exitCode?: number;
  exit(status?: number): never;
  nextTick<A extends unknown[]>(callback: (...args: A) => void, ...args: A): void;
  stdout: { write(data: string | Uint8Array, done?: () => void): boolean };
  stderr: { write(data: string | Uint8Array, done?: () => void): boolean };
};
declare var __filename: string;
declare var __dirname: string;
declare var global: typeof globalThis;
declare function require(name: string): unknown;
declare namespace require {
  function resolve(name: string): string;
  const main: unknown;
  const cache: Record<string, unknown>;
}
interface ImportMeta {
  url: string;
  filename: string;
  dirname: string;
  main: boolean;
}

// A method of a union such as Vector can be called only through signatures that its members share.
interface Float64Array {
  reduce(fold: (total: number, value: number, index: number) => number): number;
  reduce<T>(fold: (total: T, value: number, index: number) => T, start: T): T;
}
interface Float32Array {
  reduce(fold: (total: number, value: number, index: number) => number): number;
  reduce<T>(fold: (total: T, value: number, index: number) => T, start: T): T;
}

interface Timer {
  ref(): Timer;
  unref(): Timer;
}
declare function setTimeout<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): Timer;
declare function setInterval<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): Timer;
declare function setImmediate<A extends unknown[]>(callback: (...args: A) => void, ...args: A): Timer;
declare function clearTimeout(timer?: Timer): void;
declare function clearInterval(timer?: Timer): void;
declare function clearImmediate(timer?: Timer): void;
declare function queueMicrotask(callback: () => void): void;

declare var TextEncoder: typeof globalThis extends { onmessage: unknown; TextEncoder: infer FromDOM } ? FromDOM : new () => {
  readonly encoding: string;
  encode(text?: string): Uint8Array;
  encodeInto(text: string, target: Uint8Array): { read: number; written: number };
};
declare var TextDecoder: typeof globalThis extends { onmessage: unknown; TextDecoder: infer FromDOM } ? FromDOM : new (
  label?: string,
  options?: { fatal?: boolean; ignoreBOM?: boolean },
) => {
  readonly encoding: string;
  decode(bytes?: ArrayBufferView | ArrayBuffer, options?: { stream?: boolean }): string;
};
