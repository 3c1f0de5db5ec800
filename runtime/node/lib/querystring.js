const { codedError } = require("internal/errors");

/** @typedef {(text: string) => string} Convert */

/** @param {unknown} value */
function escape(value) {
  const text = `${value}`;
  try {
    return encodeURIComponent(text);
  } catch {
    throw codedError(URIError, "ERR_INVALID_URI", "URI malformed");
  }
}

/** @type {Convert} */
function unescape(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return require("internal/url_search_params").percentDecode(text);
  }
}

/** @param {unknown} value */
const textOf = value =>
  (["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? String(value) : "");

/** @type {(fields: unknown, sep?: string, eq?: string, options?: {encodeURIComponent?: Convert}) => string} */
function stringify(fields, sep, eq, options) {
  if (typeof fields !== "object" || fields === null) return "";
  const encode = options?.encodeURIComponent ?? querystring.escape;
  return Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().map(value => encode(name) + (eq || "=") + encode(textOf(value)))).join(sep || "&");
}

/**
 * @param {unknown} query
 * @param {string} [sep]
 * @param {string} [eq]
 * @param {{maxKeys?: number, decodeURIComponent?: Convert}} [options]
 */
function parse(query, sep, eq, options) {
  /** @type {Record<string, string | string[]>} */
  const fields = Object.create(null);
  if (typeof query !== "string") return fields;
  const custom = options?.decodeURIComponent, maxKeys = options?.maxKeys ?? 1000, equals = eq || "=";
  /** @type {Convert} */
  const decode = text => {
    try {
      return custom ? text && custom(text.replaceAll("+", "%20")) : querystring.unescape(text.replaceAll("+", " "));
    } catch {
      return unescape(text.replaceAll("+", " "));
    }
  };
  for (const field of query.split(sep || "&", maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (field === "") continue;
    const at = field.indexOf(equals), name = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? "" : decode(field.slice(at + equals.length)), known = fields[name];
    if (Array.isArray(known)) known.push(value);
    else fields[name] = known === undefined ? value : [known, value];
  }
  return fields;
}

const querystring = { escape, unescape, stringify, encode: stringify, parse, decode: parse };
module.exports = querystring;
