// The calls that Node had before the URL standard. They take relative references, which URL refuses.
const native = require("native/url");
const { codedError, invalidArgType } = require("internal/errors");
const querystring = require("querystring");

/** @typedef {Partial<Record<Exclude<UrlPart, "username" | "password"> | "auth" | "path" | "href", Text>>} Texts */
/** @typedef {string | null} Text */
/** @typedef {Texts & {slashes?: boolean | null, query?: Text | Record<string, unknown>}} Fields */

const needsSlashes = /^(https?|wss?|ftp|gopher|file):$/;

/** @param {string} character */
const percentEncode = character => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

class Url {
  constructor() {
    const names = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");
    for (const name of names) Object.assign(this, { [name]: null });
  }

  format() { return format(/** @type {Fields} */ (this)); }

  /** @param {string} reference */
  resolve(reference) { return resolve(this.format(), reference); }
}

/**
 * Fills in the user, the host and the port, and gives the text that follows them.
 * @param {Fields} url
 * @param {string} text
 */
function readAuthority(url, text) {
  const at = text.split(/[/?#]/, 1)[0].lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(text.slice(0, at));
  const host = text.slice(at + 1).split(/[/?# "%';<>\\^`{|}]/, 1)[0], rest = text.slice(at + 1 + host.length);
  const port = /:(\d*)$/.exec(host);
  let name = host.slice(0, port?.index).toLowerCase();
  if (/[^ -~]/.test(name)) name = native.parse(`http://${name}`)?.hostname ?? ":";
  const bracketed = name.startsWith("[") && name.endsWith("]");
  if (!bracketed && /[:[\]]/.test(name)) throw codedError(TypeError, "ERR_INVALID_URL", "Invalid URL");
  url.port = port?.[1] || null;
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = bracketed ? name.slice(1, -1) : name;
  return /^[^/?#]/.test(rest) || (bracketed && !rest.startsWith("/")) ? `/${rest}` : rest;
}

/** @type {(text: string | Url, parseQuery?: boolean, slashesDenoteHost?: boolean) => Fields} */
function parse(text, parseQuery, slashesDenoteHost) {
  if (text instanceof Url) return /** @type {Fields} */ (text);
  if (typeof text !== "string") throw invalidArgType("url", "string", text);
  const url = /** @type {Fields} */ (new Url());
  let rest = text.trim().replace(/^[^?#]*/, start => start.replaceAll("\\", "/"));
  const plainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@]*$/.test(rest);
  const protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? "";
  url.protocol = protocol || null;
  rest = rest.slice(protocol.length);
  if (protocol !== "javascript:" && !plainPath) {
    if (rest.startsWith("//") && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2));
    } else if (protocol && !needsSlashes.test(protocol)) {
      rest = readAuthority(url, rest);
    }
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncode);
  }
  const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(rest) ?? [];
  url.hash = hash ?? null;
  url.search = search ?? null;
  url.query = parseQuery ? querystring.parse(search?.slice(1)) : search?.slice(1) ?? null;
  url.pathname = pathname || (url.hostname && needsSlashes.test(protocol) ? "/" : null);
  url.path = (url.pathname ?? "") + (search ?? "") || null;
  url.href = format(url);
  return url;
}

/** @type {(prefix: string, text: Text | undefined) => string} */
const prefixed = (prefix, text) => (!text || text.startsWith(prefix) ? text ?? "" : prefix + text);

/** @type {(url: Fields) => string} */
function format(url) {
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "", name = url.hostname;
  let host = url.host ?? "", pathname = (url.pathname ?? "").replace(/[#?]/g, percentEncode);
  if (!host && name) host = (/^(?!\[).*:/.test(name) ? `[${name}]` : name) + (url.port ? `:${url.port}` : "");
  if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@${host}`;
  if (url.slashes || (host && needsSlashes.test(protocol))) [host, pathname] = [`//${host}`, prefixed("/", pathname)];
  else if (protocol === "file:") host = "//";
  const search = url.search || (url.query && typeof url.query === "object" ? querystring.stringify(url.query) : "");
  return protocol + host + pathname + prefixed("?", search.replaceAll("#", "%23")) + prefixed("#", url.hash);
}

/**
 * Removes the segments "." and "..", except those that lead out of a relative path.
 * @param {string} path
 */
function removeDots(path) {
  const rooted = path.startsWith("/"), segments = path.slice(Number(rooted)).split("/"), kept = [];
  for (const segment of segments) {
    if (segment === ".." && (rooted || (kept.length > 0 && kept.at(-1) !== ".."))) kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  if (/(^|\/)\.\.?$/.test(path)) kept.push("");
  return (rooted ? "/" : "") + kept.join("/");
}

/** @type {(from: string, to: string) => string} */
function resolve(from, to) {
  const base = parse(from, false, true), reference = parse(to, false, true), { pathname, search, hash } = reference;
  if (reference.protocol && reference.protocol !== base.protocol) return format(reference);
  if (reference.slashes && !reference.protocol) {
    const root = needsSlashes.test(base.protocol ?? "") ? "/" : "";
    return format({ ...reference, protocol: base.protocol, pathname: pathname ?? root });
  }
  if (reference.host) return format({ ...reference, pathname: removeDots(pathname ?? "") });
  if (!pathname) return format({ ...base, search: search ?? base.search, hash });
  const start = base.pathname ?? (base.host ? "/" : ""), folder = start.slice(0, start.lastIndexOf("/") + 1);
  const joined = pathname.startsWith("/") ? pathname : folder + pathname;
  return format({ ...base, pathname: removeDots(joined), search, hash });
}

module.exports = { Url, parse, format, resolve };
