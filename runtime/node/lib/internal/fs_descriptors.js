// The calls on open files. Those whose names end in Later serve the callback and promise forms. They do their work at
// once too, unless the file is a pipe or a device, and then they return a promise.

const native = require("native/files");
const flags = require("internal/fs_constants");
const { attempt, translate, systemError } = require("internal/system_errors");
const { pathOf, integerOf, modeOf } = require("internal/fs_arguments");
const { bytesOf, flagBits, sizeOf, openForWriting } = require("internal/fs_files");
const { statsOf, mustFind, exists } = require("internal/fs_stats");
const { secondsOf, ownerOf } = require("internal/fs_entries");
const { invalidArgType, invalidArgValue, outOfRange, notAvailable } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {{fd: number, bytes: Uint8Array, position: number | bigint}} Transfer */
/** @typedef {{read: Promise<unknown>, write: Promise<unknown>}} Turns */

const newTurns = () => ({ read: Promise.resolve(), write: Promise.resolve() });

/**
 * The descriptors that may wait. Each has one read and one write running at a time, which keeps them in order.
 * @type {Map<number, Turns>}
 */
const waiting = new Map([[0, newTurns()]]);

/** @type {import("./standard_input.js").InputReader | undefined} */
let input;

/** @param {unknown} fd */
const descriptorOf = fd => integerOf(fd, "fd", 0, 2 ** 31 - 1);

/** @type {(given: PathLike, flag: unknown, mode: unknown) => [string, Parameters<typeof native.open>[1]]} */
function opening(given, flag, mode) {
  const [path, bits] = [pathOf(given), flagBits(flag ?? "r")];
  const has = (/** @type {number} */ bit) => (bits & bit) !== 0;
  for (const name of /** @type {const} */ (["O_DIRECT", "O_NOATIME"])) {
    if (has(flags[name])) throw notAvailable(`the flag ${name}`);
  }
  const known = Object.entries(flags).reduce((sum, [name, bit]) => (name.startsWith("O_") ? sum | bit : sum), 0);
  if (has(~known)) throw notAvailable(`the flag 0o${((bits & ~known) >>> 0).toString(8)}`);
  return [path, {
    read: (bits & 3) !== flags.O_WRONLY, write: has(3), create: has(flags.O_CREAT), exclusive: has(flags.O_EXCL),
    truncate: has(flags.O_TRUNC), append: has(flags.O_APPEND), sync: has(flags.O_SYNC), noFollow: has(flags.O_NOFOLLOW),
    folder: has(flags.O_DIRECTORY), noWait: has(flags.O_NONBLOCK), mode: modeOf(mode ?? 0o666),
  }];
}

/** @type {(opened: ReturnType<typeof native.open>, options: Parameters<typeof native.open>[1]) => number} */
function noteOpened({ fd, mayWait }, options) {
  if (mayWait) waiting.set(fd, newTurns());
  else if (options?.write) openForWriting.set(fd, undefined);
  return fd;
}

/** @type {(path: PathLike, flag?: unknown, mode?: unknown) => number} */
function open(given, flag, mode) {
  const [path, options] = opening(given, flag, mode);
  return noteOpened(attempt(() => native.open(path, options), "open", path), options);
}

/** @type {(path: PathLike, flag?: unknown, mode?: unknown) => number | Promise<number>} */
function openLater(given, flag, mode) {
  if (!native.mayWait(pathOf(given))) return open(given, flag, mode);
  const [path, options] = opening(given, flag, mode);
  return native.openLater(path, options)
    .then(opened => noteOpened(opened, options), thrown => Promise.reject(translate(thrown, "open", path)));
}

/**
 * The standard streams belong to the host, so they stay open. A read that waits for one is ended all the same.
 * @param {unknown} given
 */
function close(given) {
  const fd = descriptorOf(given);
  if (fd === 0) input?.fail(systemError("EBADF", "read"));
  if (fd <= 2) return;
  waiting.delete(fd);
  openForWriting.delete(fd);
  attempt(() => native.close(fd), "close");
}

/** @param {Transfer} transfer */
function readNow({ fd, bytes, position }) {
  if (fd === 0 && position >= 0) throw notAvailable("the position of fs.read for standard input");
  return bytes.length === 0 ? 0 : attempt(() => native.readInto(fd, bytes, position), "read");
}

/** @param {Transfer} transfer */
function writeNow({ fd, bytes, position }) {
  if (fd !== 1 && fd !== 2) return attempt(() => native.writeFrom(fd, bytes, Number(position)), "write");
  if (position >= 0) throw notAvailable("the position of fs.write for a standard stream");
  attempt(() => require("internal/process_stdio").writerOf(fd)(bytes), "write");
  return bytes.length;
}

/** @type {(turns: Turns, syscall: keyof Turns, work: () => Promise<number>) => Promise<number>} */
function inTurn(turns, syscall, work) {
  const result = turns[syscall].then(work).catch(thrown => Promise.reject(translate(thrown, syscall)));
  turns[syscall] = result.catch(() => {}); // the caller has the error
  return result;
}

/** @type {(size: number) => Promise<Uint8Array>} */
const readInput = size => new Promise((resolve, reject) => {
  input ??= new (require("internal/standard_input").InputReader)();
  input.read(size, resolve, reject);
});

/** @param {Transfer} transfer */
function readSoon(transfer) {
  const { fd, bytes, position } = transfer, turns = waiting.get(fd);
  if (!turns || position >= 0 || bytes.length === 0) return readNow(transfer);
  return inTurn(turns, "read", async () => {
    const data = await (fd === 0 ? readInput(bytes.length) : native.readLater(fd, bytes.length, position));
    bytes.set(data);
    return data.length;
  });
}

/** @param {Transfer} transfer */
function writeSoon(transfer) {
  const { fd, bytes, position } = transfer, turns = waiting.get(fd);
  return turns ? inTurn(turns, "write", () => native.writeLater(fd, bytes, Number(position))) : writeNow(transfer);
}

/** @param {unknown} position */
const writePosition = position => (Number.isSafeInteger(position) && Number(position) >= 0 ? Number(position) : -1);

/** @param {unknown} position */
function readPosition(position) {
  if (typeof position === "number") return integerOf(position, "position", -1);
  if (typeof position !== "bigint") throw invalidArgType("position", "of type bigint or integer", position);
  if (position < -1n || position >= 2n ** 63n) throw outOfRange("position", `>= -1 && <= ${2n ** 63n - 1n}`, position);
  return position;
}

/** @param {unknown} buffer */
function viewOf(buffer) {
  if (buffer instanceof Uint8Array) return buffer;
  if (ArrayBuffer.isView(buffer)) return bytesOf(buffer, null);
  throw invalidArgType("buffer", "an instance of Buffer, TypedArray, or DataView", buffer);
}

/** @type {(bytes: Uint8Array, offset: number, length: number) => Uint8Array} */
const pieceOf = (bytes, offset, length) =>
  (length === bytes.length ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length));

/**
 * Reads the arguments of read, where an object of options may stand for the last three.
 * @type {(fd: unknown, buffer: unknown, offset?: unknown, length?: unknown, position?: unknown) => Transfer}
 */
function reading(fd, buffer, givenOffset, givenLength, position) {
  const bytes = viewOf(buffer);
  if (typeof givenOffset === "object" && givenOffset !== null) {
    const options = Object(givenOffset);
    return reading(fd, bytes, integerOf(options.offset ?? 0, "offset"), options.length, options.position);
  }
  const offset = integerOf(givenOffset ?? 0, "offset"), left = bytes.length - offset;
  const length = Number(givenLength === undefined ? left : givenLength) | 0;
  if (length !== 0 && bytes.length === 0) throw invalidArgValue("buffer", buffer, "is empty and cannot be written");
  if (length < 0) throw outOfRange("length", ">= 0", length);
  if (length > 0 && length > left) throw outOfRange("length", `<= ${left}`, length);
  return {
    fd: descriptorOf(fd), bytes: pieceOf(bytes, length > 0 ? offset : 0, length),
    position: readPosition(position ?? -1),
  };
}

/**
 * Reads the arguments of write. A string is followed by a position and an encoding, and a buffer as in read.
 * @type {(fd: unknown, data: unknown, offset?: unknown, length?: unknown, position?: unknown) => Transfer}
 */
function writing(given, data, first, second, position) {
  const fd = descriptorOf(given);
  if (typeof data === "string") {
    return { fd, bytes: bytesOf(data, typeof second === "string" ? second : null), position: writePosition(first) };
  } else if (typeof first === "object" && first !== null) {
    const options = Object(first);
    return writing(fd, data, integerOf(options.offset ?? 0, "offset"), options.length, options.position);
  }
  const bytes = data instanceof Uint8Array ? data : bytesOf(data, null, "buffer");
  const offset = integerOf(first ?? 0, "offset"), left = bytes.length - offset;
  if (left < 0) throw outOfRange("offset", `<= ${bytes.length}`, offset);
  const length = typeof second === "number" ? integerOf(second, "length", 0, left) : left;
  return { fd, bytes: pieceOf(bytes, offset, length), position: writePosition(position) };
}

/** @param {unknown} buffers */
function viewsOf(buffers) {
  if (!Array.isArray(buffers) || !buffers.every(ArrayBuffer.isView)) {
    throw invalidArgType("buffers", "an ArrayBufferView[]", buffers);
  }
  return buffers.map(viewOf);
}

/**
 * @template Value, Result
 * @param {Value | Promise<Value>} value
 * @param {(value: Value) => Result} next
 */
const andThen = (value, next) => (value instanceof Promise ? value.then(next) : next(value));

/** @typedef {(transfer: Transfer) => number | Promise<number>} Move */

/** @type {(move: Move) => (fd: unknown, buffers: unknown, position?: unknown) => number | Promise<number>} */
const scatterWith = move => (fd, buffers, position) => {
  const views = viewsOf(buffers), bytes = new Uint8Array(views.reduce((sum, view) => sum + view.length, 0));
  return andThen(move({ fd: descriptorOf(fd), bytes, position: writePosition(position) }), count => {
    let offset = 0;
    for (const view of views) view.set(bytes.subarray(offset, Math.min(offset += view.length, count)));
    return count;
  });
};

/** @type {typeof scatterWith} */
const gatherWith = move => (fd, buffers, position) => {
  const bytes = require("buffer").Buffer.concat(viewsOf(buffers));
  return move({ fd: descriptorOf(fd), bytes, position: writePosition(position) });
};

/**
 * This is read with a callback or a promise, which gives the buffer too, and makes one if the caller has none.
 * @type {(fd: unknown, ...args: unknown[]) => [number, unknown] | Promise<[number, unknown]>}
 */
function readWithBuffer(fd, given, offset, length, position) {
  const isOptions = offset === undefined && typeof (given ?? {}) === "object" && !ArrayBuffer.isView(given);
  const buffer = isOptions ? Object(given).buffer ?? require("buffer").Buffer.alloc(16384) : given;
  const count = readSoon(reading(fd, buffer, isOptions ? given : offset, length, position));
  return count instanceof Promise ? count.then(read => [read, buffer]) : [count, buffer];
}

/**
 * A standard stream that is not a descriptor of the process, or that the script may not examine, shows as a pipe.
 * @type {(fd: unknown, options?: {bigint?: boolean}) => ReturnType<typeof statsOf>}
 */
function fstat(given, options) {
  const fd = descriptorOf(given);
  if (fd > 2) return statsOf(attempt(() => native.fstat(fd), "fstat"), options);
  const real = require("native/system").platform === "win32" ? -1 : require("native/tty").systemDescriptor(fd);
  if (real >= 0 && exists(`/dev/fd/${real}`)) return statsOf(mustFind(`/dev/fd/${real}`, true, "fstat"), options);
  return statsOf({
    type: require("native/tty").isatty(fd) ? "character" : "pipe", mode: 0o600, user: 0, group: 0, size: 0, device: 0,
    inode: 0, links: 1, represents: 0, blocks: 0, blockSize: 4096, times: new Float64Array(8),
  }, options);
}

/**
 * @param {"fsync" | "ftruncate" | "fchmod" | "fchown" | "futimes"} call
 * @param {unknown} given
 * @param {Parameters<typeof native.fsync>[1]} request
 * @param {string} [syscall]
 */
function change(call, given, request, syscall = call) {
  const fd = descriptorOf(given);
  if (fd <= 2) throw notAvailable(`${syscall} of a standard stream`);
  attempt(() => native[call](fd, request), syscall);
}

/** @typedef {Parameters<typeof secondsOf>[0]} Time */

module.exports = {
  andThen, descriptorOf, open, openLater, close, fstat, readWithBuffer,
  /** @type {(...args: Parameters<typeof reading>) => number} */
  read: (fd, buffer, offset, length, position) => readNow(reading(fd, buffer, offset, length, position)),
  /** @type {(...args: Parameters<typeof reading>) => number | Promise<number>} */
  readLater: (fd, buffer, offset, length, position) => readSoon(reading(fd, buffer, offset, length, position)),
  /** @type {(...args: Parameters<typeof writing>) => number} */
  write: (fd, data, offset, length, position) => writeNow(writing(fd, data, offset, length, position)),
  /** @type {(...args: Parameters<typeof writing>) => number | Promise<number>} */
  writeLater: (fd, data, offset, length, position) => writeSoon(writing(fd, data, offset, length, position)),
  readv: scatterWith(readNow), readvLater: scatterWith(readSoon),
  writev: gatherWith(writeNow), writevLater: gatherWith(writeSoon),
  /** @param {unknown} fd */
  fsync: fd => change("fsync", fd, {}),
  /** @param {unknown} fd */
  fdatasync: fd => change("fsync", fd, {}, "fdatasync"),
  /** @type {(fd: unknown, length?: unknown) => void} */
  ftruncate: (fd, length) => change("ftruncate", fd, { size: sizeOf(length) }),
  /** @type {(fd: unknown, mode: unknown) => void} */
  fchmod: (fd, mode) => change("fchmod", fd, { mode: modeOf(mode) }),
  /** @type {(fd: unknown, uid: number, gid: number) => void} */
  fchown: (fd, uid, gid) => change("fchown", fd, ownerOf(uid, gid)),
  /** @type {(fd: unknown, accessed: Time, modified: Time) => void} */
  futimes: (fd, accessed, modified) =>
    change("futimes", fd, { accessed: secondsOf(accessed), modified: secondsOf(modified) }, "futime"),
};
