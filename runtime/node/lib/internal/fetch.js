// https://fetch.spec.whatwg.org/#fetch-method. bindings/web sends the request, and follows its redirects.

const { notAvailable } = require("internal/errors");
const { Content, content, tidyType } = require("internal/fetch_body");
const { Headers, add } = require("internal/fetch_headers");
const { Request, givenSignal } = require("internal/fetch_request");
const { sealed, lacksBody } = require("internal/fetch_response");
const { requireArguments } = require("internal/webidl");

/** @typedef {InstanceType<typeof Request>} Sent */

/** @param {unknown} cause */
const fetchFailed = cause => new TypeError("fetch failed", { cause });

/** @param {string} url */
const withoutFragment = url => url.split("#", 1)[0];

/** The most that one call sends of a streamed body, which in a worker must fit a message. */
const uploadBytes = 1 << 20;

/** One request on its way, and then the body of its response. */
class Exchange {
  #http = require("native/http");
  #handle = this.#http.open();
  /** @type {[error: unknown] | undefined} */
  #failure;
  #ended = false;
  /** @type {((error: unknown) => void)[]} */
  #listeners = [];
  #stopListening;
  /** @type {((reason?: unknown) => void) | undefined} */
  #stopUpload;
  length = 0;

  /** @param {import("./abort").Signal | undefined} signal */
  constructor(signal) {
    const abort = () => this.#fail(signal?.reason);
    this.#stopListening = signal && require("internal/event_target").listenForAbort(signal, abort);
  }

  /** @param {(error: unknown) => void} listener */
  onFailure(listener) {
    if (this.#failure) listener(this.#failure[0]);
    else this.#listeners.push(listener);
  }

  /** @param {unknown} error @returns {unknown} the first failure */
  #fail(error) {
    if (!this.#failure && !this.#ended) {
      this.#failure = [error];
      this.cancel();
      for (const listener of this.#listeners) listener(error);
    }
    return this.#failure ? this.#failure[0] : error;
  }

  cancel() {
    this.#ended = true;
    this.#stopListening?.();
    this.#handle.close();
    this.#stopUpload?.(this.#failure?.[0]); // a server may answer before it has had the whole body
  }

  /** @param {unknown} thrown one of Sennit's errors, whose message has our advice */
  #cause(thrown) {
    const code = this.#http.code(this.#handle), cause = Object(thrown);
    if (code === "ECONNREFUSED" || code === "ENOTFOUND") {
      cause.message = `${code === "ENOTFOUND" ? "getaddrinfo" : "connect"} ${code} (${cause.message})`;
    }
    return Object.assign(cause, code ? { code } : {});
  }

  /** @param {Sent} request @param {string} url */
  async send(request, url) {
    const body = request[content], streamed = !!body && !body.data;
    const options = { method: request.method, headers: headersFor(request), redirect: `${request.redirect}`, streamed };
    try {
      const sending = this.#http.send(this.#handle, url, { ...options, body: body?.data });
      if (streamed) void this.#upload(body.stream.getReader());
      const head = await sending;
      if (this.#failure) throw this.#failure[0];
      return head;
    } catch (thrown) {
      throw this.#failure ? this.#failure[0] : this.#fail(fetchFailed(this.#cause(thrown)));
    }
  }

  /** @param {ReturnType<import("./fetch_body").Stream["getReader"]>} reader */
  async #upload(reader) {
    this.#stopUpload = reason => void reader.cancel(reason).catch(() => {});
    try {
      for (let step = await reader.read(); !step.done; step = await reader.read()) {
        const data = typeof step.value === "string" ? require("internal/blob").encode(step.value) : step.value;
        if (!(data instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
        for (let at = 0; at < data.length; at += uploadBytes) {
          if (!await this.#http.write(this.#handle, data.subarray(at, at + uploadBytes))) return this.#stopUpload();
        }
      }
      await this.#http.write(this.#handle);
    } catch (error) {
      this.#fail(fetchFailed(error));
    }
    return undefined;
  }

  async read() {
    if (this.#failure) throw this.#failure[0];
    if (this.#ended) return { value: undefined, done: true };
    try {
      const { data, last } = await this.#http.read(this.#handle);
      if (this.#failure) throw this.#failure[0];
      if (last) this.cancel();
      return { value: data, done: data.length === 0 };
    } catch (thrown) {
      throw this.#failure ? this.#failure[0] : this.#fail(new TypeError("terminated", { cause: this.#cause(thrown) }));
    }
  }
}

/** @param {Sent} request */
function headersFor(request) {
  const given = Object.fromEntries(request.headers.entries());
  const bypass = { pragma: "no-cache", "cache-control": "no-cache" };
  const caching = { "no-store": bypass, reload: bypass, "no-cache": { "cache-control": "max-age=0" } };
  return {
    accept: "*/*", "user-agent": "sennit", "accept-encoding": given.range ? "identity" : "gzip",
    ...Reflect.get(caching, `${request.cache}`), ...given,
  };
}

/** @param {Sent} request @param {string} url */
async function fetchHTTP(request, url) {
  const exchange = new Exchange(request[givenSignal]);
  const { headers: received, ...head } = await exchange.send(request, url), headers = new Headers();
  for (const [name, values] of Object.entries(received)) {
    for (const value of values) headers[add](name.toLowerCase(), value);
  }
  const hasBody = request.method !== "HEAD" && !lacksBody(head.status);
  if (!hasBody) exchange.cancel();
  if (!headers.has("content-encoding")) exchange.length = Number(headers.get("content-length")) || 0;
  return sealed({
    ...head, url: head.redirected ? withoutFragment(head.url) : url, type: "basic", headers,
    content: hasBody ? new Content({ incoming: exchange }) : null,
  });
}

/**
 * https://fetch.spec.whatwg.org/#data-urls
 * @param {Sent} request
 * @param {string} url
 */
function fetchData(request, url) {
  const comma = url.indexOf(","), given = url.slice("data:".length, comma).trim();
  const type = given.replace(/; *base64$/i, "");
  // A parsed URL is ASCII, so each character here stands for one byte.
  let text = url.slice(comma + 1).replace(/%[0-9a-f]{2}/gi, unescape);
  try {
    if (comma < 0) throw new Error("failed to fetch the data URL");
    if (type !== given) text = require("buffer").atob(text);
  } catch (cause) {
    throw fetchFailed(cause);
  }
  const tidied = tidyType(type.startsWith(";") ? `text/plain${type}` : type);
  const headers = new Headers({ "content-type": tidied || "text/plain;charset=US-ASCII" });
  const data = new Uint8Array(require("native/buffer").encode(text, "latin1"));
  return sealed({
    status: 200, statusText: "OK", url, redirected: false, type: "basic", headers,
    content: request.method === "HEAD" ? null : new Content({ data }),
  });
}

/** @param {unknown} input @param {import("./fetch_request").RequestInit} [init] */
exports.fetch = async function fetch(input, init) {
  requireArguments(arguments.length, "input");
  const request = new Request(input, init), url = withoutFragment(request.url), signal = request[givenSignal];
  if (request.integrity) throw notAvailable("the option integrity of fetch");
  if (request.referrer && request.referrer !== "about:client") {
    throw notAvailable("the option referrer of fetch, for which the header Referer can stand in,");
  }
  if (signal?.aborted) throw signal.reason;
  if (url.startsWith("data:")) return fetchData(request, url);
  if (!/^https?:/.test(url)) throw fetchFailed(new Error("unknown scheme; fetch takes http:, https: and data: URLs"));
  return await fetchHTTP(request, url);
};
