const native = require("native/url");
const { absent, codedError } = require("internal/errors");

/** @param {unknown[]} args A URL, and perhaps its base. */
function parse(args) {
  if (args.length === 0) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "url" argument must be specified');
  return native.parse(`${args[0]}`, args[1] === undefined ? undefined : `${args[1]}`);
}

/** @param {unknown[]} args */
function parseOrThrow(args) {
  const parts = parse(args);
  if (parts) return parts;
  const error = Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: `${args[0]}` });
  throw args[1] === undefined ? error : Object.assign(error, { base: `${args[1]}` });
}

const shownParts = /** @type {const} */ ([
  "href", "origin", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search",
  "searchParams", "hash",
]);

class URL {
  #parsed;
  /** @type {import("./url_search_params.js").URLSearchParams | undefined} */
  #params;
  // The query is rewritten only when it is read, so that adding many parameters takes linear time.
  #paramsChanged = false;

  /** @param {unknown[]} args */
  constructor(...args) { this.#parsed = parseOrThrow(args); }

  /** @param {unknown[]} args */
  static canParse(...args) { return parse(args) !== null; }

  /** @param {unknown[]} args */
  static parse(...args) { return parse(args) && new URL(...args); }

  #parts() {
    if (this.#paramsChanged) {
      this.#parsed = native.update(this.#parsed.href, "search", `${this.#params}`);
      this.#paramsChanged = false;
    }
    return this.#parsed;
  }

  /**
   * @param {UrlPart} part
   * @param {unknown} value
   */
  #set(part, value) { this.#parsed = native.update(this.#parts().href, part, `${value}`); }

  #refreshParams() {
    this.#paramsChanged = false;
    if (!this.#params) return;
    require("internal/url_search_params").attachParams(this.#params, this.#parsed.search, () => {
      this.#paramsChanged = true;
    });
  }

  get href() { return this.#parts().href; }
  set href(value) {
    this.#parsed = parseOrThrow([value]);
    this.#refreshParams();
  }

  get origin() {
    const parts = this.#parts(), inner = parts.protocol === "blob:" ? native.parse(parts.pathname) : null;
    const { protocol, host } = inner?.protocol.startsWith("http") ? inner : parts;
    return /^(https?|wss?|ftp):$/.test(protocol) ? `${protocol}//${host}` : "null";
  }

  get protocol() { return this.#parsed.protocol; }
  set protocol(value) { this.#set("protocol", value); }
  get username() { return this.#parsed.username; }
  set username(value) { this.#set("username", value); }
  get password() { return this.#parsed.password; }
  set password(value) { this.#set("password", value); }
  get host() { return this.#parsed.host; }
  set host(value) { this.#set("host", value); }
  get hostname() { return this.#parsed.hostname; }
  set hostname(value) { this.#set("hostname", value); }
  get port() { return this.#parsed.port; }
  set port(value) { this.#set("port", value); }
  get pathname() { return this.#parts().pathname; }
  set pathname(value) { this.#set("pathname", value); }
  get hash() { return this.#parsed.hash; }
  set hash(value) { this.#set("hash", value); }

  get search() { return this.#parts().search; }
  set search(value) {
    this.#set("search", value);
    this.#refreshParams();
  }

  get searchParams() {
    if (!this.#params) {
      this.#params = new (require("internal/url_search_params").URLSearchParams)();
      this.#refreshParams();
    }
    return this.#params;
  }

  toString() { return this.#parts().href; }
  toJSON() { return this.#parts().href; }

  /** @type {(depth: number, options: object, inspect: UrlInspect) => string} */
  [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
    if (depth < 0) return "URL {}";
    const shown = Object.fromEntries(shownParts.map(name => [name, this[name]]));
    return `${this.constructor.name} ${inspect(shown, options)}`;
  }
}
Object.defineProperty(URL.prototype, Symbol.toStringTag, { value: "URL", configurable: true });
for (const name of shownParts) Object.defineProperty(URL.prototype, name, { enumerable: true });
absent(URL, "URL", ["createObjectURL", "revokeObjectURL"]);

module.exports = { URL };
