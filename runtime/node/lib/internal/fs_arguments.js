const { invalidArgType, invalidArgValue } = require("internal/errors");

/** @typedef {string | Uint8Array | {href: string, protocol: string}} PathLike */
/** @typedef {{encoding?: string | null}} Encoded */

/**
 * @param {unknown} path
 * @param {string} [name]
 * @returns {string}
 */
function pathOf(path, name = "path") {
  if (path instanceof Uint8Array) path = new TextDecoder("utf-8", { fatal: true }).decode(path);
  else if (typeof path === "object" && path !== null && "href" in path) path = require("url").fileURLToPath(String(path.href));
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
 * @template {Encoded} Options
 * @param {Options | string | null | undefined} given
 * @returns {Partial<Options> & Encoded}
 */
function optionsOf(given) {
  if (typeof given !== "string" && typeof given !== "object" && given !== undefined) {
    throw invalidArgType("options", "one of type string or object", given);
  }
  const options = Object.assign(/** @type {Partial<Options>} */ ({}), typeof given === "string" ? { encoding: given } : given);
  const { encoding } = options;
  if (encoding && encoding !== "buffer" && encoding !== "utf8" && !require("buffer").Buffer.isEncoding(encoding)) {
    throw invalidArgValue("encoding", encoding, "is invalid encoding");
  }
  return options;
}

/** @param {number | string} mode */
function modeOf(mode) {
  const number = typeof mode === "string" && /^[0-7]+$/.test(mode) ? parseInt(mode, 8) : mode;
  if (typeof number !== "number" || !Number.isInteger(number) || number < 0) {
    throw invalidArgValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  }
  return number & 0o7777;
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

module.exports = { pathOf, literal, optionsOf, modeOf, encodeName };
