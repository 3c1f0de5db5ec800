// https://fetch.spec.whatwg.org/#response-class

const { optionsOf } = require("internal/errors");
const { Body, content, contentOf } = require("internal/fetch_body");
const { Headers, copyHeaders, immutable } = require("internal/fetch_headers");
const { defineInterface, internal, requireArguments } = require("internal/webidl");

/** @typedef {{status?: number, statusText?: string, headers?: import("./fetch_headers").HeadersInit}} ResponseInit */
/** @typedef {{status: number, statusText: string, type: string, url: string, redirected: boolean}} Head */
/** @typedef {Head & {headers: InstanceType<typeof Headers>, content: Body[typeof content]}} Parts */

/** @param {number} status */
const lacksBody = status => [101, 204, 205, 304].includes(status);

/** @param {unknown} body @param {ResponseInit} [init] @returns {Parts} */
function partsOf(body, init) {
  const { status: givenStatus = 200, statusText = "", headers: givenHeaders } = optionsOf(init);
  const status = Math.trunc(givenStatus), headers = new Headers(givenHeaders);
  const hasBody = body !== null && body !== undefined;
  if (!(status >= 200 && status <= 599)) {
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  }
  if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError("Invalid statusText");
  if (hasBody && lacksBody(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  return {
    status, statusText: `${statusText}`, type: "default", url: "", redirected: false, headers,
    content: hasBody ? contentOf(body, headers) : null,
  };
}

class Response extends Body {
  /** @type {Head} */
  #head;

  /** @param {unknown} [body] or the key internal, before Parts @param {ResponseInit | Parts} [init] */
  constructor(body, init) {
    const parts = body === internal ? /** @type {Parts} */ (init) : partsOf(body, Object(init));
    const { headers, content: own, ...head } = parts;
    super(headers, own);
    this.#head = head;
  }

  static error() { return sealed({ ...partsOf(null), status: 0, type: "error" }); }

  /** @param {unknown} url @param {number} [status] */
  static redirect(url, status = 302) {
    const location = require("internal/fetch_request").parseURL(url).href;
    if (![301, 302, 303, 307, 308].includes(Number(status))) throw new RangeError(`Invalid status code ${status}`);
    return sealed(partsOf(null, { status, headers: { location } }));
  }

  /** @param {unknown} data @param {ResponseInit} [init] */
  static json(data, init) {
    requireArguments(arguments.length, "data");
    const text = JSON.stringify(data), { status, statusText, headers: given } = optionsOf(init);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    const headers = new Headers(given);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(text, { status, statusText, headers: Object(headers) });
  }

  get status() { return this.#head.status; }
  get statusText() { return this.#head.statusText; }
  get ok() { return this.#head.status >= 200 && this.#head.status <= 299; }
  get type() { return this.#head.type; }
  get url() { return this.#head.url; }
  get redirected() { return this.#head.redirected; }

  clone() {
    if (this[content]?.unusable) throw new TypeError("Response.clone: Body has already been consumed.");
    const headers = copyHeaders(this.headers);
    return new Response(internal, { ...this.#head, headers, content: this[content]?.clone() ?? null });
  }
}
defineInterface(Response, ["status", "statusText", "headers", "bodyUsed", "ok", "redirected", "type", "url"]);

/**
 * Makes a response whose headers cannot be changed.
 * @param {Parts} parts
 */
function sealed(parts) {
  parts.headers[immutable] = true;
  return new Response(internal, parts);
}

module.exports = { Response, sealed, lacksBody };
