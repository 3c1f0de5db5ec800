const native = require("native/url");
const { codedError, invalidArgType, notAvailable, optionsOf } = require("internal/errors");
const { URL } = require("internal/url");
const { URLSearchParams } = require("internal/url_search_params");
const legacy = require("internal/url_legacy");

/** @param {InstanceType<typeof URL>} url */
function toWindowsPath({ hostname, pathname }) {
  /** @param {string} rule */
  const invalid = rule => codedError(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path must ${rule}`);
  if (/%2f|%5c/i.test(pathname)) throw invalid("not include encoded \\ or / characters");
  const path = decodeURIComponent(pathname.replaceAll("/", "\\"));
  if (hostname !== "") return `\\\\${native.domainToUnicode(hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw invalid("be absolute");
  return path.slice(1);
}

/** @param {unknown} location @param {{windows?: boolean}} [options] */
function fileURLToPath(location, options) {
  const url = typeof location === "string" ? new URL(location) : location;
  if (!(url instanceof URL)) throw invalidArgType("path", "of type string or an instance of URL", location);
  if (url.protocol !== "file:") throw codedError(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (options?.windows) return toWindowsPath(url);
  if (url.hostname !== "") {
    throw codedError(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty');
  }
  if (/%2f/i.test(url.pathname)) {
    throw codedError(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  }
  return decodeURIComponent(url.pathname);
}

/** @param {unknown} path @param {{windows?: boolean}} [options] */
function pathToFileURL(path, options) {
  if (typeof path !== "string") throw invalidArgType("path", "string", path);
  if (options?.windows) throw notAvailable("the option windows of url.pathToFileURL");
  const absolute = require("path").resolve(path), slash = path.endsWith("/") && absolute !== "/" ? "/" : "";
  const escaped = absolute.replace(/[%\\\t\n\r ?#[\]^|]/g, encodeURIComponent).replaceAll("~", "%7E");
  return new URL(`file://${escaped}${slash}`);
}

/** @param {unknown} domain */
const domainToASCII = domain => native.parse(`http://${domain}`)?.hostname ?? "";

/** @param {unknown} domain */
const domainToUnicode = domain => native.domainToUnicode(domainToASCII(domain));

/**
 * @param {string | InstanceType<typeof URL> | Parameters<typeof legacy.format>[0]} url
 * @param {{auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean}} [options]
 */
function format(url, options) {
  if (typeof url === "string") return legacy.format(legacy.parse(url));
  if (typeof url !== "object" || url === null) throw invalidArgType("urlObject", "one of type object or string", url);
  if (!(url instanceof URL)) return legacy.format(url);
  const copy = new URL(url), { auth, fragment, search, unicode } = optionsOf(options || undefined);
  if (!(auth ?? true)) Object.assign(copy, { username: "", password: "" });
  if (!(fragment ?? true)) copy.hash = "";
  if (!(search ?? true)) copy.search = "";
  const { href, hostname } = copy;
  if (!unicode || !hostname) return href;
  const start = copy.username || copy.password ? href.indexOf("@") + 1 : href.indexOf("//") + 2;
  return href.slice(0, start) + native.domainToUnicode(hostname) + href.slice(start + hostname.length);
}

const { Url, parse, resolve } = legacy;
const url = {
  URL, URLSearchParams, fileURLToPath, pathToFileURL, domainToASCII, domainToUnicode, format, Url, parse, resolve,
};
module.exports = url;
