// https://fetch.spec.whatwg.org/#request-class

const { notAvailable } = require("internal/errors");
const { Body, content, contentOf } = require("internal/fetch_body");
const { Headers, token } = require("internal/fetch_headers");
const { URL } = require("internal/url");
const { defineInterface, requireArguments } = require("internal/webidl");

/** @typedef {import("./abort").Signal} Signal */
/**
 * @typedef {Partial<Record<keyof typeof choices | "method" | "referrer" | "integrity", string>> & {
 *   headers?: import("./fetch_headers").HeadersInit, body?: unknown, signal?: Signal | null, keepalive?: boolean,
 *   dispatcher?: unknown, window?: null}} RequestInit
 */

/** The options that are one of a few words, of which the first is the default. */
const choices = {
  redirect: ["follow", "manual", "error"],
  mode: ["cors", "same-origin", "no-cors"],
  credentials: ["same-origin", "omit", "include"],
  cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
  duplex: ["half"],
  referrerPolicy: [
    "", "no-referrer", "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
    "origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url",
  ],
};

const defaults = { url: "", method: "GET", referrer: "about:client", integrity: "", keepalive: false };

/** The key of the signal that a request was given. */
const givenSignal = Symbol("signal");

/** @param {unknown} input */
function parseURL(input) {
  try {
    return new URL(`${input}`);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

/** @param {string} method */
function checkMethod(method) {
  if (!token.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method) ? method.toUpperCase() : method;
}

/** @param {unknown} input */
function checkURL(input) {
  const url = parseURL(input);
  // Node quotes the URL here, with its password.
  if (url.username || url.password) {
    throw new TypeError("Request cannot be constructed from a URL that includes credentials");
  }
  return url.href;
}

class Request extends Body {
  /** @type {typeof defaults & Partial<Record<keyof typeof choices, string>>} */
  #settings;
  /** @type {Signal | undefined} */
  #signal;

  /** @param {unknown} input @param {RequestInit | null} [options] */
  constructor(input, options) {
    requireArguments(arguments.length, "input");
    const init = options ?? {}, base = input instanceof Request ? input : undefined;
    if (Object(init) !== init) throw new TypeError(`Request constructor: Expected ${init} to be an object.`);
    if (init.dispatcher !== undefined) throw notAvailable("the option dispatcher of fetch");
    if (init.window !== undefined && init.window !== null) throw new TypeError("'window' option must be null");
    /** @type {typeof defaults & Record<string, unknown>} */
    const settings = base ? { ...base.#settings } : { ...defaults, url: checkURL(input) };
    for (const [name, words] of Object.entries(choices)) {
      const word = Reflect.get(init, name);
      if (word !== undefined && !words.includes(word)) {
        const expected = words.join(", ");
        throw new TypeError(`Request constructor: ${word} is not an accepted type. Expected one of ${expected}.`);
      }
      settings[name] = word ?? settings[name] ?? words[0];
    }
    if (init.method !== undefined) settings.method = checkMethod(`${init.method}`);
    if (init.referrer !== undefined) settings.referrer = `${init.referrer}`;
    if (init.integrity !== undefined) settings.integrity = `${init.integrity}`;
    if (init.keepalive !== undefined) settings.keepalive = !!init.keepalive;
    const signal = init.signal === undefined ? base?.[givenSignal] : init.signal ?? undefined;
    if (signal !== undefined) require("internal/abort").checkSignal("init.signal", signal);

    const headers = new Headers(init.headers === undefined ? Object(base?.headers) : init.headers);
    const hasBody = init.body !== undefined && init.body !== null, inherited = hasBody ? null : base?.[content];
    if ((hasBody || inherited) && /^(GET|HEAD)$/.test(settings.method)) {
      throw new TypeError("Request with GET/HEAD method cannot have body.");
    }
    if (Object(init.body)[Symbol.asyncIterator] && init.duplex === undefined) {
      throw new TypeError("RequestInit: duplex option is required when sending a body.");
    }
    if (inherited?.unusable) {
      throw new TypeError("Cannot construct a Request with a Request object that has already been used.");
    }
    super(headers, hasBody ? contentOf(init.body, headers) : inherited?.take() ?? null);
    this.#settings = settings;
    this.#signal = signal;
  }

  /** @returns {Signal | undefined} */
  get [givenSignal]() { return this.#signal; }
  get signal() { return this.#signal ??= new (require("internal/abort_controller").AbortController)().signal; }
  get url() { return this.#settings.url; }
  get method() { return this.#settings.method; }
  get redirect() { return this.#settings.redirect; }
  get mode() { return this.#settings.mode; }
  get credentials() { return this.#settings.credentials; }
  get cache() { return this.#settings.cache; }
  get duplex() { return this.#settings.duplex; }
  get referrer() { return this.#settings.referrer; }
  get referrerPolicy() { return this.#settings.referrerPolicy; }
  get integrity() { return this.#settings.integrity; }
  get keepalive() { return this.#settings.keepalive; }
  get destination() { return ""; }

  clone() {
    if (this[content]?.unusable) throw new TypeError("unusable");
    const copy = new Request(this.url, { headers: Object(this.headers), signal: this.#signal });
    copy.#settings = this.#settings;
    copy[content] = this[content]?.clone() ?? null;
    return copy;
  }
}
defineInterface(Request, ["method", "url", "headers", "redirect"]);

module.exports = { Request, givenSignal, parseURL };
