// The parts of events, util, assert and timers that come from Go.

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
    throwDeprecation?: boolean;
    traceDeprecation?: boolean;
    traceProcessWarnings?: boolean;
    stdout: { isTTY?: boolean };
    stderr: { write(text: string): boolean };
    nextTick<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args): void;
    emitWarning(warning: string | Error, type?: string, code?: string): void;
  };
}

declare module "native/util" {
  const natives: {
    inspect(value: unknown, options?: object): string;
    /** Like inspect, but shows the contents of a value such as a tensor even without customInspect. */
    inspectWithValues(value: unknown, options: object): string;
    /** Whether two distinct objects differ in what a handle holds out of a script's sight. */
    handlesDiffer(a: object, b: object): boolean;
    format(options: object | undefined, ...args: unknown[]): string;
    defaultOptions(): object;
    setStylize(stylize: (text: string, style: string) => string): void;
    isCalledByPackage(): boolean;
    hasEvents(): boolean;
    lastTask(): number;
    referenceTask(task: number, referenced: boolean): void;
    cancelTask(task: number): void;
    intrinsic<Name extends keyof MachineGlobals>(name: Name): MachineGlobals[Name];
    /** What a value really is, whatever its prototype claims. */
    kindOf(value: unknown):
      | "primitive" | "Object" | "Array" | "TypedArray" | "ArrayBuffer" | "DataView" | "Map" | "Set" | "Weak"
      | "Promise" | "Proxy" | "Function" | "Error" | "Date" | "RegExp" | "Box" | "Arguments" | "Handle";
    /** The own keys of an array or typed array, without its indexes. */
    namedKeys(list: object): string[];
    /** The columns that a text takes on a terminal. */
    width(text: string): number;
    detach(buffer: ArrayBuffer): boolean;
    /** The milliseconds since the VM started, which was at timeOrigin. */
    now(): number;
    timeOrigin: number;
  };
  export = natives;
}
