const constants = require("internal/fs_constants");
const { invalidArgType, invalidArgValue, outOfRange, notAvailable } = require("internal/errors");

/** @typedef {string | Uint8Array | {href: string, protocol: string}} PathLike */
/** @typedef {{encoding?: string | null, signal?: import("./abort.js").Signal}} Encoded */

/**
 * @param {unknown} path
 * @param {string} [name]
 * @returns {string}
 */
function pathOf(path, name = "path") {
  if (path instanceof Uint8Array) path = new TextDecoder("utf-8", { fatal: true }).decode(path);
  else if (typeof path === "object" && path !== null && "href" in path) {
    path = require("url").fileURLToPath(String(path.href));
  }
  if (typeof path !== "string") throw invalidArgType(name, "string or an instance of Buffer or URL", path);
  if (path.includes("\0")) throw invalidArgValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

/**
 * Sennit's modules take "-" for a standard stream, and Node for a file.
 * @param {string} path
 */
const literal = path => (path === "-" ? "./-" : path);

/**
 * Reads the options of a call that also takes just an encoding.
 * @template {Encoded} Options
 * @param {Options | string | null | undefined} given
 * @returns {Partial<Options> & Encoded}
 */
function optionsOf(given) {
  if (!["string", "object", "undefined", "function"].includes(typeof given)) {
    throw invalidArgType("options", "one of type string or object", given);
  }
  /** @type {Partial<Options> & Encoded} */
  const options = Object(typeof given === "string" ? { encoding: given } : given);
  const { encoding, signal } = options;
  if (encoding && encoding !== "buffer" && encoding !== "utf8" && !require("buffer").Buffer.isEncoding(encoding)) {
    throw invalidArgValue("encoding", encoding, "is invalid encoding");
  }
  if (signal !== undefined && (typeof signal !== "object" || signal === null || !("aborted" in signal))) {
    throw invalidArgType("options.signal", "an instance of AbortSignal", signal);
  }
  return options;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkObject(value, name) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw invalidArgType(name, "object", value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function booleanOf(value, name) {
  if (typeof value !== "boolean") throw invalidArgType(name, "boolean", value);
  return value;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function integerOf(value, name, least = 0, most = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
  return value;
}

/**
 * Merges options with their defaults. If a default is a boolean, the value must be too, or "false" would mean true.
 * @template {object} Options
 * @param {unknown} given
 * @param {Options} defaults
 * @returns {Options}
 */
function withDefaults(given, defaults) {
  if (given !== undefined) checkObject(given, "options");
  const options = Object.assign({}, defaults, given);
  for (const [name, value] of Object.entries(defaults)) {
    if (typeof value === "boolean") booleanOf(Reflect.get(options, name), `options.${name}`);
  }
  return options;
}

/** @param {unknown} mode */
function modeOf(mode) {
  if (typeof mode === "string" && !/^[0-7]+$/.test(mode)) {
    throw invalidArgValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  }
  return integerOf(typeof mode === "string" ? parseInt(mode, 8) : mode, "mode", 0, 2 ** 32 - 1) & 0o7777;
}

/**
 * Reads the mode of copyFile or cp, and tells whether it forbids replacing.
 * @param {number} mode
 */
function isExclusiveCopy(mode) {
  // COPYFILE_FICLONE allows falling back on a plain copy, but COPYFILE_FICLONE_FORCE does not.
  if (mode & constants.COPYFILE_FICLONE_FORCE) throw notAvailable("the mode COPYFILE_FICLONE_FORCE");
  return (mode & constants.COPYFILE_EXCL) !== 0;
}

/**
 * Reads the three bits of the mode of access or copyFile.
 * @param {unknown} mode
 */
function bitsOf(mode) {
  const bits = typeof mode === "number" && Number.isFinite(mode) ? Math.trunc(mode) : mode;
  return integerOf(bits ?? 0, "mode", 0, 7);
}

/**
 * Gives a name as text, or as a Buffer if that was asked for.
 * @param {string} name
 * @param {Encoded} options
 */
function encodeName(name, { encoding }) {
  if (!encoding || encoding === "utf8") return name;
  const bytes = require("buffer").Buffer.from(name);
  return encoding === "buffer" ? bytes : bytes.toString(encoding);
}

module.exports = {
  pathOf, literal, optionsOf, checkObject, booleanOf, integerOf, withDefaults, modeOf, isExclusiveCopy, bitsOf,
  encodeName,
};
