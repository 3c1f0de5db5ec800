// The calls that read or write a whole file.

const files = require("sennit/files");
const system = require("native/files");
const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_SYNC } = require("internal/fs_constants");
const { attempt, systemError } = require("internal/system_errors");
const {
  pathOf, literal, optionsOf, booleanOf, integerOf, modeOf, isExclusiveCopy, bitsOf,
} = require("internal/fs_arguments");
const { invalidArgType, invalidArgValue, outOfRange, notAvailable } = require("internal/errors");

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
  r: 0, w: O_WRONLY | O_CREAT | O_TRUNC, a: O_WRONLY | O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC, "+": O_RDWR,
};

/** @param {unknown} flag */
function flagBits(flag) {
  if (typeof flag === "number") return integerOf(flag, "flags", -(2 ** 31), 2 ** 31 - 1);
  if (typeof flag !== "string" || !/^([rwa]|[ra]s|s[ra]|[wa]x|x[wa])\+?$/.test(flag)) {
    throw invalidArgValue("flags", flag);
  }
  return [...flag].reduce((bits, letter) => bits | flagLetters[letter], 0);
}

/**
 * @param {PathLike | number} file
 * @param {FileOptions | string | null} [given]
 */
function readFile(file, given) {
  const { encoding, flag } = optionsOf(given);
  if (flagBits(flag ?? "r") & ~(O_RDWR | O_SYNC)) throw notAvailable(`the flag ${flag} of fs.readFile`);
  if (typeof file === "number" && file !== 0) throw systemError("EBADF", "fstat");
  const path = file === 0 ? "-" : pathOf(file);
  let bytes;
  try {
    bytes = attempt(() => files.readBytes(file === 0 ? path : literal(path)), "open", path);
  } catch (error) {
    throw error instanceof Error && "code" in error && error.code === "EISDIR" ? systemError("EISDIR", "read") : error;
  }
  const buffer = require("buffer").Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

/**
 * Reads the arguments that follow a buffer in a call of write.
 * @param {Uint8Array} bytes
 * @param {unknown[]} rest
 */
function pieceOf(bytes, rest) {
  const [first] = rest;
  const given = typeof first === "object" ? Object(first) : { offset: first, length: rest[1], position: rest[2] };
  const offset = integerOf(given.offset ?? 0, "offset");
  if (offset > bytes.length) throw outOfRange("offset", `<= ${bytes.length}`, offset);
  const left = bytes.length - offset;
  const length = typeof given.length === "number" ? integerOf(given.length, "length", 0, left) : left;
  return { bytes: bytes.subarray(offset, offset + length), position: given.position };
}

/**
 * Writes to standard output or error, which are the only descriptors there are.
 * @param {unknown} descriptor
 * @param {unknown} data
 * @param {unknown[]} rest
 */
function write(descriptor, data, ...rest) {
  integerOf(descriptor, "fd", 0, 2 ** 31 - 1);
  const { bytes, position } = typeof data === "string"
    ? { bytes: bytesOf(data, typeof rest[1] === "string" ? rest[1] : null), position: rest[0] }
    : pieceOf(bytesOf(data, null, "buffer"), rest);
  if (descriptor !== 1 && descriptor !== 2) throw systemError("EBADF", "write");
  if (typeof position === "number" && position >= 0) throw notAvailable("the position of fs.write");
  (descriptor === 1 ? process.stdout : process.stderr).write(bytes);
  return bytes.length;
}

/**
 * @param {string} defaultFlag
 * @returns {(file: PathLike | number, data: unknown, given?: FileOptions | string | null) => void}
 */
const writeWith = defaultFlag => (file, data, given) => {
  const { encoding, flag, mode, flush } = optionsOf(given);
  const sync = booleanOf(flush ?? false, "options.flush");
  const bytes = bytesOf(data, encoding);
  if (typeof file === "number") {
    if (sync) throw notAvailable("the option flush of fs.writeFile for a descriptor");
    return void write(file, bytes);
  }
  const path = pathOf(file);
  const bits = flagBits(flag || defaultFlag);
  const [append, exclusive] = [(bits & O_APPEND) !== 0, (bits & O_EXCL) !== 0];
  const creates = bits & (O_WRONLY | O_RDWR) && bits & O_CREAT;
  const others = bits & ~(O_WRONLY | O_RDWR | O_CREAT | O_EXCL | O_SYNC);
  if (!creates || !(others === O_TRUNC || others === O_APPEND || (others === 0 && exclusive))) {
    throw notAvailable(`the flag ${flag} of fs.writeFile`);
  }
  // A host's own files refuse a mode, so no default one is passed.
  const permissions = mode === undefined || mode === null ? undefined : modeOf(mode);
  const options = { append, exclusive, sync: sync || (bits & O_SYNC) !== 0, mode: permissions };
  return attempt(() => system.write(literal(path), bytes, options), "open", path);
};

/**
 * @param {PathLike} given
 * @param {unknown} [length]
 */
function truncate(given, length = 0) {
  const [path, size] = [pathOf(given), Math.max(integerOf(length, "len", Number.MIN_SAFE_INTEGER), 0)];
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
  bytesOf, readFile, write, writeFile: writeWith("w"), appendFile: writeWith("a"), truncate, copyFile,
};
