// The parts of fs's descriptors and of the standard streams that come from Go.

/** A number is a BigInt if a double cannot hold it. */
type ExactStat =
  & Record<"mode" | "user" | "group" | "links" | "represents" | "blocks" | "blockSize", number>
  & Record<"size" | "device" | "inode", number | bigint>
  /** The times are the seconds and nanoseconds of the last access, modification and change, and of birth. */
  & { type: string; times: Float64Array };

/** These are members of native/files. A position of -1 is the file's own offset. */
declare namespace Descriptors {
  type Flag =
    | "read" | "write" | "create" | "exclusive" | "truncate" | "append" | "sync" | "noFollow" | "folder" | "noWait";
  type Opening = Record<Flag, boolean> & { mode: number };
  type Opened = { fd: number; mayWait: boolean };
  type Change = { size?: number; mode?: number; accessed?: number; modified?: number; user?: number; group?: number };
  type Calls = Record<"fsync" | "ftruncate" | "fchmod" | "fchown" | "futimes", (fd: number, change: Change) => null> & {
    open(path: string, options: Opening): Opened;
    mayWait(path: string): boolean;
    /** mayWait must have said yes for the path. */
    openLater(path: string, options: Opening): Promise<Opened>;
    readInto(fd: number, into: Uint8Array, position: number | bigint): number;
    readLater(fd: number, size: number, position: number | bigint): Promise<Uint8Array>;
    writeFrom(fd: number, data: Uint8Array, position: number): number;
    writeLater(fd: number, data: Uint8Array, position: number): Promise<number>;
    fstat(fd: number): ExactStat;
    close(fd: number): void;
    /** Gives what has been read of standard input and not used, which may be nothing. */
    takeInput(limit: number): Uint8Array;
    /** Waits until takeInput is worth calling again, and tells whether the input has ended. */
    awaitInput(): Promise<boolean>;
  };
}

/** A descriptor here is 0, 1 or 2. Only a trusted script learns what is behind one. */
declare module "native/tty" {
  function isatty(fd: unknown): boolean;
  /** Gives the number of the system's own descriptor, or -1 if the stream has none. */
  function systemDescriptor(fd: number): number;
  function size(fd: number): { columns: number; rows: number };
  function setRawMode(raw: boolean): void;
}
