// https://fetch.spec.whatwg.org/#headers-class

const { defineInterface, defineIterable, requireArguments } = require("internal/webidl");

/** @typedef {Iterable<Iterable<unknown>> | Record<string, unknown>} HeadersInit */

/** These keys are for our other files: whether the headers may be changed, and a way to add one unchecked. */
const immutable = Symbol("immutable"), add = Symbol("add");

const token = /^[\w!#$%&'*+.^`|~-]+$/;

/** @param {string} method @param {unknown} given */
function nameOf(method, given) {
  const name = `${given}`;
  if (!token.test(name)) throw new TypeError(`Headers.${method}: "${name}" is an invalid header name.`);
  return name.toLowerCase();
}

/** @param {string} method @param {unknown} given */
function valueOf(method, given) {
  const text = `${given}`, wide = text.search(/[\u0100-\uffff]/);
  if (wide >= 0) {
    throw new TypeError(`Cannot convert argument to a ByteString because the character at index ${wide} has a value ` +
      `of ${text.charCodeAt(wide)} which is greater than 255.`);
  }
  let start = 0, end = text.length;
  while (start < end && " \t\r\n".includes(text[start])) start++;
  while (start < end && " \t\r\n".includes(text[end - 1])) end--;
  const value = text.slice(start, end);
  if (/[\r\n]/.test(value) || value.includes("\0")) {
    throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`);
  }
  return value;
}

class Headers {
  /** @type {Map<string, string[]>} */
  #values = new Map();
  /** @type {[string, string][] | undefined} What iteration gives, until the next change. */
  #sorted;
  #immutable = false;

  /** @param {HeadersInit} [init] */
  constructor(init = {}) {
    if (Object(init) !== init) throw new TypeError("Headers constructor: init must be an object, or a list of pairs.");
    for (const item of Symbol.iterator in init ? init : Object.entries(init)) {
      const pair = typeof item === "object" ? [...item] : [item];
      if (pair.length !== 2) {
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      }
      this.append(pair[0], pair[1]);
    }
  }

  get [immutable]() { return this.#immutable; }
  set [immutable](flag) { this.#immutable = flag; }

  #change() {
    if (this.#immutable) throw new TypeError("immutable");
    this.#sorted = undefined;
    return this.#values;
  }

  /** @param {string} name in lower case @param {string} value */
  [add](name, value) { if (!this.#change().get(name)?.push(value)) this.#values.set(name, [value]); }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    requireArguments(arguments.length, "name", "value");
    this[add](nameOf("append", name), valueOf("append", value));
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    requireArguments(arguments.length, "name", "value");
    this.#change().set(nameOf("set", name), [valueOf("set", value)]);
  }

  /** @param {string} name */
  delete(name) { this.#change().delete(nameOf("delete", name)); }
  /** @param {string} name */
  has(name) { return this.#values.has(nameOf("has", name)); }
  getSetCookie() { return [...this.#values.get("set-cookie") ?? []]; }

  /** @param {string} name */
  get(name) {
    const key = nameOf("get", name);
    return this.#values.get(key)?.join(key === "cookie" ? "; " : ", ") ?? null;
  }

  #list() {
    return this.#sorted ??= [...this.#values.keys()].sort().flatMap(name =>
      (name === "set-cookie" ? this.getSetCookie() : [this.get(name)])
        .map(value => /** @type {[string, string]} */ ([name, value])));
  }

  /** @returns {Generator<[string, string]>} */
  *entries() { for (let i = 0; i < this.#list().length; i++) yield [...this.#list()[i]]; }
}
defineIterable(Headers);
defineInterface(Headers);

/** @param {Headers} headers */
function copyHeaders(headers) {
  const copy = new Headers();
  for (const [name, value] of headers.entries()) copy[add](name, value);
  copy[immutable] = headers[immutable];
  return copy;
}

module.exports = { Headers, immutable, add, copyHeaders, token };
