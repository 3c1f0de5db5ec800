const { codedError } = require("internal/errors");

/** @type {Map<string, ByteEncoding>} */
const encodings = new Map([
  ["utf8", "utf8"], ["utf-8", "utf8"], ["utf16le", "utf16le"], ["utf-16le", "utf16le"], ["ucs2", "utf16le"],
  ["ucs-2", "utf16le"], ["latin1", "latin1"], ["binary", "latin1"], ["ascii", "ascii"], ["hex", "hex"],
  ["base64", "base64"], ["base64url", "base64url"],
]);

/**
 * Gives the usual name of one of Node's encodings, or undefined.
 * @param {unknown} name
 */
const findEncoding = name => encodings.get(String(name).toLowerCase());

/**
 * Gives the usual name of an encoding, which is UTF-8 by default, or throws.
 * @param {unknown} name
 * @returns {ByteEncoding}
 */
function requireEncoding(name) {
  const encoding = name === undefined ? "utf8" : findEncoding(name);
  if (!encoding) throw codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${String(name)}`);
  return encoding;
}

module.exports = { findEncoding, requireEncoding };
