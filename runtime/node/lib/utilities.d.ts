// The parts of events, util, assert, timers and tty that one of them takes from another, or from Go.

type TimerCallback = (...args: unknown[]) => void;
type TimerHandle = { unref(): unknown };

/** The machine's own globals, which a script may have replaced. */
interface MachineGlobals {
  setTimeout(callback: TimerCallback, delay?: number, ...args: unknown[]): TimerHandle;
  setInterval(callback: TimerCallback, delay?: number, ...args: unknown[]): TimerHandle;
  setImmediate(callback: TimerCallback, ...args: unknown[]): TimerHandle;
  clearTimeout(timer: TimerHandle): void;
  clearInterval(timer: TimerHandle): void;
  clearImmediate(timer: TimerHandle): void;
  TextEncoder: unknown;
  TextDecoder: unknown;
  process: {
    argv: string[];
    env: Record<string, string | undefined>;
    pid: number;
    noDeprecation?: boolean;
    stdout: { isTTY?: boolean };
    stderr: { write(text: string): boolean };
    nextTick(callback: () => void): void;
    emitWarning(warning: string | Error, type?: string, code?: string): void;
  };
}

interface NodeLib {
  "native/tty": (fd: unknown) => boolean;
  "native/util": {
    inspect(value: unknown, options?: object): string;
    format(options: object | undefined, ...args: unknown[]): string;
    defaultOptions(): object;
    intrinsic<Name extends keyof MachineGlobals>(name: Name): MachineGlobals[Name];
    /** What a value really is, whatever its prototype claims. */
    kindOf(value: unknown):
      | "primitive" | "Object" | "Array" | "TypedArray" | "ArrayBuffer" | "DataView" | "Map" | "Set" | "Weak"
      | "Promise" | "Proxy" | "Function" | "Error" | "Date" | "RegExp" | "Box" | "Arguments" | "Handle";
    /** The own keys of an array or typed array, without its indexes. */
    namedKeys(list: object): string[];
    detach(buffer: ArrayBuffer): boolean;
    /** The milliseconds since the VM started, which was at timeOrigin. */
    now(): number;
    timeOrigin: number;
  };
  "internal/abort": typeof import("./internal/abort.js");
  "internal/assertion_error": typeof import("./internal/assertion_error.js");
  "internal/async_queue": typeof import("./internal/async_queue.js");
  "internal/deep_equal": typeof import("./internal/deep_equal.js");
  "internal/parse_args": typeof import("./internal/parse_args.js");
  "internal/styles": typeof import("./internal/styles.js");
  "assert": { strict: unknown };
  "timers/promises": typeof import("./timers/promises.js");
  "util/types": typeof import("./util/types.js");
}
