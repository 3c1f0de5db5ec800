// https://fetch.spec.whatwg.org/#body-mixin. Most bodies are read whole, so a stream is made only on demand.

const { Blob, bytes, decode, encode, join, streamOf, viewOf } = require("internal/blob");
const { token } = require("internal/fetch_headers");
const { core, ignore } = require("internal/web_queue");
const { reserve } = require("native/body");

/** @typedef {InstanceType<typeof import("./web_readable").ReadableStream>} Stream */
/**
 * A body that is coming from a server.
 * @typedef {object} Incoming
 * @property {number} length what the server has announced, or 0
 * @property {() => Promise<{value: unknown, done: boolean}>} read
 * @property {() => void} cancel
 * @property {(listener: (error: unknown) => void) => void} onFailure
 */

/** As in the module http, this bounds a whole body whose length is not announced, and which may have no end. */
const maxUnannouncedBytes = 2 ** 30;

class Content {
  #consumed = false;
  /** @type {Stream | undefined} */
  #stream;
  /** @type {Incoming | undefined} */
  #incoming;
  /** @type {Uint8Array | undefined} The bytes, if they were given whole. */
  data;

  /** @param {{data?: Uint8Array, stream?: Stream, incoming?: Incoming}} from one of them */
  constructor({ data, stream, incoming }) {
    this.data = data;
    this.#stream = stream;
    this.#incoming = incoming;
  }

  get used() { return this.#consumed || !!this.#stream?.[core].disturbed; }
  get unusable() { return this.used || !!this.#stream?.locked; }

  get stream() {
    if (this.#stream) return this.#stream;
    const incoming = this.#consumed ? undefined : this.#incoming;
    this.#stream = incoming ? streamOfIncoming(incoming) : streamOf(this.data ?? new Uint8Array());
    if (this.#consumed) this.#stream.getReader();
    return this.#stream;
  }

  /** Marks the body as used, and gives the reader of its stream if it has one. */
  #consume() {
    if (this.unusable) throw new TypeError("Body is unusable: Body has already been read");
    this.#consumed = true;
    return this.#stream?.getReader();
  }

  /** @returns {Promise<Uint8Array>} which the caller must not change */
  async readAll() {
    const reader = this.#consume() ?? this.#incoming, announced = this.#incoming?.length ?? 0;
    if (this.data || !reader) return this.data ?? new Uint8Array();
    const pieces = [];
    try {
      reserve(announced);
      for (let size = 0, step = await reader.read(); !step.done; step = await reader.read()) {
        if (!(step.value instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
        pieces.push(step.value);
        reserve(size += step.value.length);
        if (size > Math.max(announced, maxUnannouncedBytes)) {
          throw new RangeError(`the body has more than ${maxUnannouncedBytes} bytes; read it as a stream`);
        }
      }
    } catch (error) {
      Promise.resolve(reader.cancel()).catch(ignore);
      throw error;
    }
    return join(pieces);
  }

  /** Moves the content to another owner. */
  take() {
    const reader = this.#consume();
    if (this.data || !reader) return new Content({ data: this.data });
    const iterator = { next: () => reader.read(), return: (/** @type {unknown} */ reason) => reader.cancel(reason) };
    return new Content({ stream: streamOfPieces({ [Symbol.asyncIterator]: () => iterator }) });
  }

  clone() {
    if (this.data) return new Content({ data: this.data });
    const [kept, stream] = this.stream.tee();
    this.#stream = kept;
    return new Content({ stream });
  }
}

/** @param {Incoming} incoming @returns {Stream} */
function streamOfIncoming(incoming) {
  return new (require("internal/web_readable").ReadableStream)({
    type: "bytes",
    start: controller => incoming.onFailure(error => controller.error(error)),
    async pull(controller) {
      const { done, value } = await incoming.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => incoming.cancel(),
  });
}

/** @param {object} iterable @returns {Stream} */
function streamOfPieces(iterable) {
  const { ReadableStream } = require("internal/web_readable");
  const iterator = Object(iterable)[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? encode(value) : viewOf(value)?.slice() ?? value);
    },
    cancel: reason => iterator.return?.(reason),
  }, { highWaterMark: 0 });
}

/**
 * Makes the content for what a script has given as a body, and sets the header for its type unless there is one.
 * @param {unknown} given
 * @param {InstanceType<typeof import("./fetch_headers").Headers>} headers
 */
function contentOf(given, headers) {
  const { type, ...from } = extract(given);
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return new Content(from);
}

/** @param {unknown} given @returns {{data?: Uint8Array, stream?: Stream, type?: string}} */
function extract(given) {
  const object = Object(given), tag = object[Symbol.toStringTag], view = viewOf(given);
  if (view) return { data: view.slice() };
  if (given instanceof Blob) return { data: given[bytes], type: given.type };
  if (tag === "Blob" || tag === "File") return { stream: streamOfPieces(object.stream()), type: object.type };
  if (tag === "URLSearchParams") {
    return { data: encode(`${given}`), type: "application/x-www-form-urlencoded;charset=UTF-8" };
  }
  if (tag === "FormData" && typeof object.entries === "function") {
    const { FormData, encodeForm } = require("internal/form_data"), form = new FormData();
    for (const [name, value] of object.entries()) form.append(name, value); // it may be a package's own
    return encodeForm(form);
  }
  if (!object[Symbol.asyncIterator]) return { data: encode(`${given}`), type: "text/plain;charset=UTF-8" };
  if (object.locked || object[core]?.disturbed || object.readableDidRead) {
    throw new TypeError("Response body object should not be disturbed or locked");
  }
  return { stream: object[core] ? object : streamOfPieces(object) };
}

/**
 * Gives a media type in its usual form, or "" if it is none: https://mimesniff.spec.whatwg.org/#parse-a-mime-type.
 * @param {string} text
 */
function tidyType(text) {
  const essence = text.split(";", 1)[0].trim().toLowerCase(), halves = essence.split("/");
  if (halves.length !== 2 || !halves.every(half => token.test(half))) return "";
  /** @type {Map<string, string>} */
  const parameters = new Map();
  for (const [, given, quoted, plain] of text.matchAll(/;\s*([^;=]*)(?:=(?:"((?:\\.?|[^"\\])*)[^;]*|([^;]*)))?/g)) {
    const name = given.toLowerCase(), value = quoted?.replace(/\\(.)/g, "$1") ?? (plain?.trimEnd() || undefined);
    if (value === undefined || !token.test(name) || parameters.has(name)) continue;
    parameters.set(name, `;${name}=${token.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`);
  }
  return essence + [...parameters.values()].join("");
}

/** The key of the content of a Request or a Response, which is null if it has no body. */
const content = Symbol("content");

class Body {
  #headers;

  /** @param {InstanceType<typeof import("./fetch_headers").Headers>} headers @param {Content | null} own */
  constructor(headers, own) {
    this.#headers = headers;
    this[content] = own;
    Object.defineProperty(this, content, { enumerable: false });
  }

  get headers() { return this.#headers; }
  get body() { return this[content]?.stream ?? null; }
  get bodyUsed() { return this[content]?.used ?? false; }

  #read() { return this[content]?.readAll() ?? Promise.resolve(new Uint8Array()); }

  async #readOwn() {
    const data = await this.#read();
    return data === this[content]?.data ? data.slice() : data;
  }

  bytes() { return this.#readOwn(); }
  async arrayBuffer() { return (await this.#readOwn()).buffer; }
  async text() { return decode(await this.#read()); }
  async json() { return JSON.parse(decode(await this.#read())); }
  async blob() { return new Blob([await this.#read()], { type: tidyType(this.#headers.get("content-type") ?? "") }); }

  async formData() {
    return require("internal/form_data").decodeForm(await this.#read(), this.#headers.get("content-type") ?? "");
  }
}

module.exports = { Body, Content, content, contentOf, tidyType };
