const { codedError, invalidArgType } = require("internal/errors");
const { requireArguments } = require("internal/webidl");
const native = require("native/buffer");

/** @typedef {[name: string, value: string]} Pair */

/**
 * Converts to a string in which U+FFFD stands for each lone surrogate.
 * @param {unknown} value
 */
function wellFormed(value) {
  const text = `${value}`;
  return /[\ud800-\udfff]/.test(text) ? native.decode(native.encode(text, "utf8"), "utf8", 0, text.length * 3) : text;
}

/** @param {string} text */
const percentDecode = text => text.replace(/(?:%[0-9a-fA-F]{2})+/g, run =>
  native.decode(native.encode(run.replaceAll("%", ""), "hex"), "utf8", 0, run.length));

/** @param {string} text */
const decode = text => percentDecode(text.replaceAll("+", " "));

/** @param {string} text */
const encode = text => encodeURIComponent(text).replace(/[!'()~]|%20/g, found =>
  (found === "%20" ? "+" : `%${found.charCodeAt(0).toString(16).toUpperCase()}`));

/**
 * @param {string} query
 * @returns {Pair[]}
 */
function parseQuery(query) {
  return query.slice(query.startsWith("?") ? 1 : 0).split("&").filter(Boolean).map(field => {
    const at = field.indexOf("=");
    return at < 0 ? [decode(field), ""] : [decode(field.slice(0, at)), decode(field.slice(at + 1))];
  });
}

/**
 * @param {Iterable<unknown>} item
 * @returns {Pair}
 */
function toPair(item) {
  const pair = typeof item === "object" && item?.[Symbol.iterator] ? Array.from(item, wellFormed) : [];
  if (pair.length !== 2) {
    throw codedError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
  }
  return [pair[0], pair[1]];
}

/**
 * Converts the arguments of a method, which must include the named ones.
 * @param {unknown[]} args
 * @param {string[]} names
 */
function texts(args, ...names) {
  requireArguments(args.length, ...names);
  return names.map((_, i) => wellFormed(args[i]));
}

/**
 * @param {unknown[]} args A name, and perhaps a value.
 * @returns {(pair: Pair) => boolean}
 */
function matcher(args) {
  const [name] = texts(args, "name"), value = args[1] === undefined ? undefined : wellFormed(args[1]);
  return pair => pair[0] === name && (value === undefined || pair[1] === value);
}

/**
 * Gives the parameters a URL's query, and a function to call whenever they are changed.
 * @type {(params: URLSearchParams, query: string, onChange: () => void) => void}
 */
let attach;

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs = [];
  /** @type {(() => void) | undefined} */
  #onChange;

  static {
    attach = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  /** @param {string | Iterable<Iterable<unknown>> | Record<string, unknown>} [init] */
  constructor(init = "") {
    if (typeof init !== "object" || init === null) this.#pairs = parseQuery(wellFormed(init));
    else this.#pairs = Array.from(Symbol.iterator in init ? init : Object.entries(init), toPair);
  }

  get size() { return this.#pairs.length; }

  /** @param {unknown[]} args */
  append(...args) {
    const [name, value] = texts(args, "name", "value");
    this.#pairs.push([name, value]);
    this.#onChange?.();
  }

  /** @param {unknown[]} args */
  delete(...args) {
    const matches = matcher(args);
    this.#pairs = this.#pairs.filter(pair => !matches(pair));
    this.#onChange?.();
  }

  /** @param {unknown[]} args */
  get(...args) { return this.#pairs.find(matcher(args.slice(0, 1)))?.[1] ?? null; }

  /** @param {unknown[]} args */
  getAll(...args) { return this.#pairs.filter(matcher(args.slice(0, 1))).map(pair => pair[1]); }

  /** @param {unknown[]} args */
  has(...args) { return this.#pairs.some(matcher(args)); }

  /** @param {unknown[]} args */
  set(...args) {
    const [name, value] = texts(args, "name", "value"), first = this.#pairs.findIndex(pair => pair[0] === name);
    this.#pairs = this.#pairs.filter((pair, i) => i === first || pair[0] !== name);
    this.#pairs[first < 0 ? this.#pairs.length : first] = [name, value];
    this.#onChange?.();
  }

  sort() {
    this.#pairs.sort((a, b) => Number(a[0] > b[0]) - Number(a[0] < b[0]));
    this.#onChange?.();
  }

  /** @type {(callback: (value: string, name: string, params: URLSearchParams) => void, self?: unknown) => void} */
  forEach(callback, self) {
    if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
    for (const [name, value] of this.entries()) callback.call(self, value, name, this);
  }

  /** @returns {Generator<Pair>} */
  *entries() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
  *keys() { for (const pair of this.entries()) yield pair[0]; }
  *values() { for (const pair of this.entries()) yield pair[1]; }
  [Symbol.iterator]() { return this.entries(); }

  toString() { return this.#pairs.map(pair => `${encode(pair[0])}=${encode(pair[1])}`).join("&"); }

  /** @type {(depth: number, options: object, inspect: UrlInspect) => string} */
  [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
    if (depth < 0) return "[Object]";
    const shown = this.#pairs.map(pair => `${inspect(pair[0], options)} => ${inspect(pair[1], options)}`);
    if (shown.join(", ").length > 80) return `URLSearchParams {\n  ${shown.join(",\n  ")} }`;
    return shown.length > 0 ? `URLSearchParams { ${shown.join(", ")} }` : "URLSearchParams {}";
  }
}
Object.defineProperty(URLSearchParams.prototype, Symbol.toStringTag, { value: "URLSearchParams", configurable: true });

// The checker cannot see that the static block above has set attach.
/** @type {typeof attach} */
const attachParams = (params, query, onChange) => attach(params, query, onChange);

module.exports = { percentDecode, URLSearchParams, attachParams };
