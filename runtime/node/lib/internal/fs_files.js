// The calls that read or write a whole file.

const files = require("sennit/files");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, literal, optionsOf, modeOf } = require("internal/fs_arguments");
const { find, mustFind } = require("internal/fs_stats");
const { invalidArgType, invalidArgValue, notAvailable } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {{encoding?: string | null, flag?: string, mode?: number | string}} FileOptions */

/**
 * @param {unknown} data
 * @param {string | null | undefined} encoding
 */
function bytesOf(data, encoding) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data !== "string") throw invalidArgType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
  return !encoding || encoding === "utf8" ? new TextEncoder().encode(data) : require("buffer").Buffer.from(data, encoding);
}

/**
 * Runs work on a file, and gives Node's error if that turns out to be a folder.
 * @template T
 * @param {() => T} work
 * @param {string} path
 * @param {() => Error} ifFolder
 */
function onFile(work, path, ifFolder) {
  try {
    return attempt(work, "open", path);
  } catch (error) {
    const isSystems = error instanceof Error && "code" in error && (error.code === "EIO" || error.code === "EISDIR");
    throw isSystems && find(path, true, "open")?.kind === "folder" ? ifFolder() : error;
  }
}

/**
 * @param {PathLike | number} file
 * @param {FileOptions | string | null} [given]
 */
function readFile(file, given) {
  const { encoding, flag = "r" } = optionsOf(given);
  if (!/^rs?\+?$/.test(flag)) throw notAvailable(`the flag ${flag} of fs.readFile`);
  if (typeof file === "number" && file !== 0) throw systemError("EBADF", "fstat");
  const path = file === 0 ? "-" : pathOf(file);
  const bytes = onFile(() => files.readBytes(file === 0 ? path : literal(path)), path, () => systemError("EISDIR", "read"));
  const buffer = require("buffer").Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

/**
 * Writes to standard output or error, which are the only descriptors there are.
 * @param {number} descriptor
 * @param {unknown} data
 * @param {number | null} [offset]
 * @param {number | string} [lengthOrEncoding]
 */
function write(descriptor, data, offset, lengthOrEncoding) {
  if (descriptor !== 1 && descriptor !== 2) throw systemError("EBADF", "write");
  let bytes = bytesOf(data, typeof lengthOrEncoding === "string" ? lengthOrEncoding : null);
  if (typeof data !== "string") bytes = bytes.subarray(offset ?? 0).subarray(0, Number(lengthOrEncoding ?? bytes.length));
  (descriptor === 1 ? process.stdout : process.stderr).write(bytes);
  return bytes.length;
}

/**
 * @param {string} defaultFlag
 * @returns {(file: PathLike | number, data: unknown, given?: FileOptions | string | null) => void}
 */
const writeWith = defaultFlag => (file, data, given) => {
  const { encoding, flag = defaultFlag, mode } = optionsOf(given);
  const bytes = bytesOf(data, encoding);
  if (typeof file === "number") return void write(file, bytes);
  if (!/^(x?[wa]|[wa][xs])\+?$/.test(flag)) throw invalidArgValue("flags", flag);
  const path = pathOf(file);
  // A mode is only for a file that is made now.
  const isNew = flag.includes("x") || (mode !== undefined && !find(path, true, "open"));
  const options = isNew ? { replace: !flag.includes("x"), mode: mode === undefined ? undefined : modeOf(mode) } : {};
  const appends = flag.includes("a") && !isNew;
  const work = () => (appends ? files.append(literal(path), bytes) : files.writeBytes(literal(path), bytes, options));
  return onFile(work, path, () => systemError("EISDIR", "open", path));
};

/**
 * @param {PathLike} source
 * @param {PathLike} target
 * @param {number} [flags]
 */
function copyFile(source, target, flags = 0) {
  const from = pathOf(source, "src");
  const to = pathOf(target, "dest");
  const exclusive = (flags & 1) !== 0;
  attempt(() => {
    const real = files.realPath(literal(from));
    const existing = find(to, true, "copyfile");
    if (mustFind(real, true, "copyfile").kind === "folder" || (existing?.kind === "folder" && !exclusive)) {
      throw systemError("EISDIR", "copyfile", from, to);
    }
    const through = existing && !exclusive ? files.realPath(literal(to)) : literal(to);
    if (through !== real) files.copy(real, through, { replace: !exclusive });
  }, "copyfile", from, to);
}

module.exports = { readFile, write, writeFile: writeWith("w"), appendFile: writeWith("a"), copyFile };
