// The calls that read or write a whole file.

const files = require("sennit/files");
const system = require("native/files");
const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_SYNC } = require("internal/fs_constants");
const { attempt, systemError } = require("internal/system_errors");
const {
  pathOf, literal, optionsOf, booleanOf, integerOf, modeOf, isExclusiveCopy, bitsOf,
} = require("internal/fs_arguments");
const { invalidArgType, invalidArgValue } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {import("./fs_arguments.js").Encoded & {flag?: unknown, mode?: unknown, flush?: unknown}} FileOptions */

/**
 * @param {unknown} data
 * @param {string | null | undefined} encoding
 * @returns {Uint8Array}
 */
function bytesOf(data, encoding, name = "data") {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data !== "string") {
    throw invalidArgType(name, "string or an instance of Buffer, TypedArray, or DataView", data);
  }
  if (!encoding || encoding === "utf8") return new TextEncoder().encode(data);
  return require("buffer").Buffer.from(data, encoding);
}

/** @type {Record<string, number>} */
const flagLetters = {
  r: 0, w: O_WRONLY | O_CREAT | O_TRUNC, a: O_WRONLY | O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC,
};

/** @param {unknown} flag */
function flagBits(flag) {
  if (typeof flag === "number") return integerOf(flag, "flags", -(2 ** 31), 2 ** 31 - 1);
  if (typeof flag !== "string" || !/^([rwa]|[ra]s|s[ra]|[wa]x|x[wa])\+?$/.test(flag)) {
    throw invalidArgValue("flags", flag);
  }
  const bits = [...flag].reduce((sum, letter) => sum | (flagLetters[letter] ?? 0), 0);
  return flag.endsWith("+") ? (bits & ~O_WRONLY) | O_RDWR : bits;
}

/**
 * @param {Uint8Array} bytes
 * @param {string | null | undefined} encoding
 */
function contentOf(bytes, encoding) {
  const buffer = require("buffer").Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

/**
 * @param {PathLike | number} file
 * @param {FileOptions | string | null} [given]
 */
function readFile(file, given) {
  const options = optionsOf(given);
  if (file !== 0 && (typeof file === "number" || flagBits(options.flag ?? "r") & ~O_SYNC)) {
    return require("internal/fs_contents").read(file, options);
  }
  const path = file === 0 ? "-" : pathOf(file);
  try {
    return contentOf(attempt(() => files.readBytes(file === 0 ? path : literal(path)), "open", path), options.encoding);
  } catch (error) {
    throw error instanceof Error && "code" in error && error.code === "EISDIR" ? systemError("EISDIR", "read") : error;
  }
}

/**
 * Tells whether the callback and promise forms must go through a descriptor, so as not to block the event loop.
 * @param {unknown} file
 */
const mayWait = file => typeof file === "number" || system.mayWait(pathOf(file));

/** @type {(file: PathLike | number, given?: FileOptions | string | null) => unknown} */
const readFileLater = (file, given) =>
  (mayWait(file) ? require("internal/fs_contents").readLater(file, optionsOf(given)) : readFile(file, given));

/**
 * The descriptors that write to stored files, each with its file's identity once that has been needed.
 * @type {Map<number, string | undefined>}
 */
const openForWriting = new Map();

/** @param {Pick<ExactStat, "device" | "inode">} found */
const identityOf = ({ device, inode }) => `${device} ${inode}`;

/**
 * Such a file must not be replaced, or what the descriptor writes later would go to a file that has no name.
 * @param {string} path
 */
function isOpenForWriting(path) {
  if (openForWriting.size === 0) return false;
  try {
    const found = system.stat(path, { follow: true }), identity = identityOf(found);
    for (const [fd, known] of openForWriting) {
      if (!known) openForWriting.set(fd, identityOf(system.fstat(fd)));
      if (found.inode && openForWriting.get(fd) === identity) return true;
    }
  } catch {
    // The file is new, or the script may not examine files.
  }
  return false;
}

/**
 * Gives the options for core/files if the call only replaces a file or adds to it, which that can do all or nothing.
 * Any other call gets null, and needs a descriptor.
 * @param {PathLike | number} file
 * @param {FileOptions} options
 * @param {boolean} later Whether this is for the callback and promise forms.
 */
function wholeWriteOf(file, { flag, mode, flush }, later) {
  const bits = flagBits(flag), sync = booleanOf(flush ?? false, "options.flush") || (bits & O_SYNC) !== 0;
  const [append, exclusive] = [(bits & O_APPEND) !== 0, (bits & O_EXCL) !== 0];
  const creates = bits & (O_WRONLY | O_RDWR) && bits & O_CREAT;
  const others = bits & ~(O_WRONLY | O_RDWR | O_CREAT | O_EXCL | O_SYNC);
  const isWhole = creates && (others === O_TRUNC || others === O_APPEND || (others === 0 && exclusive));
  if (!isWhole || typeof file === "number" || (later && mayWait(file))) return null;
  if (!append && isOpenForWriting(pathOf(file))) return null;
  // A host's own files refuse a mode, so no default one is passed.
  return { append, exclusive, sync, mode: mode === undefined || mode === null ? undefined : modeOf(mode) };
}

/** @type {(given: FileOptions | string | null | undefined, defaultFlag: string) => FileOptions} */
function writeOptionsOf(given, defaultFlag) {
  const { encoding, signal, flag, mode, flush } = optionsOf(given);
  return { encoding, signal, flag: flag || defaultFlag, mode, flush };
}

/**
 * @param {string} defaultFlag
 * @param {boolean} later Whether this is for the callback and promise forms, and so may return a promise.
 * @returns {(file: PathLike | number, data: unknown, given?: FileOptions | string | null) => unknown}
 */
const writeWith = (defaultFlag, later) => (file, data, given) => {
  const options = writeOptionsOf(given, defaultFlag), bytes = bytesOf(data, options.encoding);
  const whole = wholeWriteOf(file, options, later);
  if (!whole) return require("internal/fs_contents")[later ? "writeLater" : "write"](file, bytes, options);
  const path = pathOf(file);
  return attempt(() => system.write(literal(path), bytes, whole), "open", path);
};

/** @param {unknown} length */
const sizeOf = (length = 0) => Math.max(integerOf(length, "len", Number.MIN_SAFE_INTEGER), 0);

/**
 * @param {PathLike} given
 * @param {unknown} [length]
 */
function truncate(given, length) {
  const [path, size] = [pathOf(given), sizeOf(length)];
  attempt(() => system.truncate(path, { size }), "open", path);
}

/**
 * @param {PathLike} source
 * @param {PathLike} target
 * @param {unknown} [mode]
 */
function copyFile(source, target, mode) {
  const [from, to] = [pathOf(source, "src"), pathOf(target, "dest")];
  const replace = !isExclusiveCopy(bitsOf(mode));
  attempt(() => system.copyFile(to, { source: from, replace }), "copyfile", from, to);
}

module.exports = {
  bytesOf, flagBits, contentOf, sizeOf, wholeWriteOf, writeOptionsOf, readFile, readFileLater, truncate, copyFile,
  openForWriting, writeFile: writeWith("w", false), writeFileLater: writeWith("w", true),
  appendFile: writeWith("a", false), appendFileLater: writeWith("a", true),
};
