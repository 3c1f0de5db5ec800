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
    inCommand: boolean;
    maxBytes: number;
    ppid: number;
    umask(): number;
    /** The user and system time in microseconds, and the bytes of the process, of its heap and of the heap's objects. */
    cpuTimes(): number[];
    memory(): number[];
    /** Gives "" for a signal that this system lacks. */
    signalName(number: number): string;
  };
  export = system;
}

/** The calls of core/files, with the system's own results. bindings/std declares them, and those of native/proc. */
declare module "native/files" {
  type Request = {
    source?: string; mode?: number; size?: number; follow?: boolean; parents?: boolean; replace?: boolean;
    user?: number; group?: number;
  };
  type Writing = { append: boolean; exclusive: boolean; sync: boolean; mode?: number };
  type Change = (path: string, request?: Request) => void;
  type MergeOption =
    | "recursive" | "force" | "errorOnExist" | "exclusive" | "dereference" | "preserveTimestamps" | "verbatimSymlinks"
    | "async" | "shallow";
  const files: Record<"mkdir" | "rename" | "copyFile" | "unlink" | "rmdir" | "truncate" | "symlink" | "link", Change> & {
    chown: Change;
    stat(path: string, request: Request): ExactStat;
    merge(from: string, to: string, options: Partial<Record<MergeOption, boolean>> & { depth: number }):
      { conflict: string; from: string; to: string; names: string[]; mode: number | null };
    write(path: string, data: Uint8Array, options: Writing): void;
    create(path: string, options: Writing): ReturnType<typeof import("sennit/files").create>;
    pause(milliseconds: number): void;
  } & Descriptors.Calls;
  export = files;
}

declare module "native/errno" {
  function codeOf(thrown: unknown): string;
  function isAbandoned(thrown: unknown): boolean;
}

/** One system's rules for paths. */
interface PathRules extends Omit<typeof import("native/path"), "sandbox" | "volume"> {
  normalize(path: string): string;
  /** Gives the root, and a path with the same last name by the rules of the system that this runs on. */
  splitRoot(path: string): [string, string];
  namespaced?(resolved: string): string | undefined;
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
