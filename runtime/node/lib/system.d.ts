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
  };
  export = system;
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
