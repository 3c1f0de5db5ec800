// The parts of fs, path, os, process and child_process that come from Go.

declare module "native/system" {
  const system: {
    platform: string;
    arch: string;
    pid: number;
    /** These are -1 on Windows, and for an untrusted script. */
    uid: number;
    gid: number;
    processors: number;
    trusted: boolean;
    /** Whether a program can be given the process's own standard streams in place of the script's. */
    sharesStreams: boolean;
    nanoseconds(): number;
    homedir(): string;
    hostname(): string;
    executable(): string;
    tempdir(): string;
    /** These give 0 and "" for a signal that this system lacks. */
    signalNumber(name: string): number;
    signalName(number: number): string;
  };
  export = system;
}

/** The calls of core/files, with the system's own results. bindings/std declares them, and those of native/proc. */
declare module "native/files" {
  type Request = {
    source?: string; mode?: number; size?: number; follow?: boolean; parents?: boolean; replace?: boolean;
  };
  type Writing = { append: boolean; exclusive: boolean; sync: boolean; mode?: number };
  type Change = (path: string, request?: Request) => void;
  type MergeOption =
    | "recursive" | "force" | "errorOnExist" | "exclusive" | "dereference" | "preserveTimestamps" | "verbatimSymlinks"
    | "async" | "shallow";
  const files: Record<"mkdir" | "rename" | "copyFile" | "unlink" | "rmdir" | "truncate" | "symlink" | "link", Change> & {
    stat(path: string, request: Request): ExactStat;
    merge(from: string, to: string, options: Partial<Record<MergeOption, boolean>> & { depth: number }):
      { conflict: string; from: string; to: string; names: string[]; mode: number | null };
    write(path: string, data: Uint8Array, options: Writing): void;
    create(path: string, options: Writing): ReturnType<typeof import("sennit/files").create>;
    pause(milliseconds: number): void;
  } & Descriptors.Calls;
  export = files;
}

declare module "native/proc" {
  type Ran = { status: number; signal: number; stdout: Uint8Array; stderr: Uint8Array; cutOff: string };
  type Request = {
    cwd?: string; env: Record<string, string>; clearEnv: boolean; input?: Uint8Array; inherit: string[]; name?: string;
    hideWindow: boolean; signal: number; timeout: number; maxStdout: number; maxStderr: number;
    discardStdout: boolean; discardStderr: boolean;
  };
  function hasInput(): boolean;
  function run(words: string[], request: Request): Ran;
  function start(words: string[], request: Request): Promise<Ran>;
}

declare module "native/errno" {
  function codeOf(thrown: unknown): string;
}

declare module "native/path" {
  const path: {
    sep: string;
    delimiter: string;
    sandbox: string;
    join(parts: string[]): string;
    dirname(path: string): string;
    basename(path: string): string;
    ext(path: string): string;
    volume(path: string): string;
    isRooted(path: string): boolean;
    relative(from: string, to: string): string;
    resolve(parts: string[], workingFolder: () => string): string;
  };
  export = path;
}
