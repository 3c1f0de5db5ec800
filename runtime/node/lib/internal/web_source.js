// The state behind a ReadableStream, with its controller and its reader: https://streams.spec.whatwg.org/#rs

const { invalidArgType, invalidArgValue, notAvailable } = require("internal/errors");
const { core, invalidState, Condition, methodOf, promiseOf, ChunkQueue } = require("internal/web_queue");
const { checkInternal, defineInterface, internal } = require("internal/webidl");

/** @typedef {{value: unknown, done: boolean}} ReadResult */
/**
 * @typedef {object} UnderlyingSource
 * @property {(controller: ReadableStreamDefaultController) => unknown} [start]
 * @property {(controller: ReadableStreamDefaultController) => unknown} [pull]
 * @property {(reason: unknown) => unknown} [cancel]
 * @property {string} [type]
 * @property {number} [autoAllocateChunkSize]
 */

class Source {
  /** @type {"readable" | "closed" | "errored"} */
  state = "readable";
  /** @type {unknown} */
  error;
  disturbed = false;
  /** @type {InstanceType<typeof Condition> | undefined} The promise closed of the reader, if there is one. */
  lock;
  /** @type {PromiseWithResolvers<ReadResult>[]} */
  reads = [];
  #closing = false;
  /** Nothing is pulled until start or the last pull has finished. */
  #busy = true;
  #pullAgain = false;
  #controller = new ReadableStreamDefaultController(internal, this);
  #pull;
  #cancel;

  /** @param {UnderlyingSource} source @param {import("./web_queue").Strategy} [strategy] */
  constructor(source, strategy) {
    if (Object(source) !== source) throw invalidArgType("source", "object", source);
    if (source.type !== undefined && source.type !== "bytes") throw invalidArgValue("source.type", source.type);
    if (source.autoAllocateChunkSize !== undefined) throw notAvailable("autoAllocateChunkSize, which is for BYOB,");
    this.ofBytes = source.type === "bytes";
    this.queue = this.ofBytes
      ? new ChunkQueue({ highWaterMark: strategy?.highWaterMark, size: chunk => Object(chunk).byteLength }, 0)
      : new ChunkQueue(strategy, 1);
    this.#pull = methodOf(source, "source", "pull");
    this.#cancel = methodOf(source, "source", "cancel");
    this.#waitFor(Promise.resolve(methodOf(source, "source", "start")?.(this.#controller)));
    this.#pullAgain = true;
  }

  get isOpen() { return this.state === "readable" && !this.#closing; }
  get desiredSize() { return this.state === "readable" ? this.queue.room : this.state === "closed" ? 0 : null; }
  get wantsChunk() { return this.isOpen && (this.reads.length > 0 || this.queue.room > 0); }

  /** @param {Promise<unknown>} work */
  #waitFor(work) {
    work.then(() => {
      this.#busy = false;
      if (this.#pullAgain) this.#pullIfWanted();
    }, error => this.fail(error));
  }

  #pullIfWanted() {
    if (!this.#pull || !this.wantsChunk) return;
    this.#pullAgain = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    this.#waitFor(promiseOf(() => this.#pull?.(this.#controller)));
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.isOpen) throw invalidState("Controller is already closed");
    const waiting = this.reads.shift();
    try {
      if (waiting) waiting.resolve({ value: chunk, done: false });
      else this.queue.push(chunk);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    this.#pullIfWanted();
  }

  close() {
    if (!this.isOpen) throw invalidState("Controller is already closed");
    this.#closing = true;
    if (this.queue.items.length === 0) this.#finish();
  }

  #finish() {
    this.state = "closed";
    this.lock?.resolve();
    for (const read of this.reads.splice(0)) read.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== "readable") return;
    this.state = "errored";
    this.error = error;
    this.queue.clear();
    this.#rejectReader(error);
  }

  /** @param {unknown} error */
  #rejectReader(error) {
    this.lock?.reject(error);
    for (const read of this.reads.splice(0)) read.reject(error);
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  async cancel(reason) {
    this.disturbed = true;
    if (this.state === "errored") throw this.error;
    if (this.state === "closed") return;
    this.queue.clear();
    this.#finish();
    await this.#cancel?.(reason);
  }

  /** @returns {Promise<ReadResult>} */
  read() {
    this.disturbed = true;
    if (this.state === "errored") return Promise.reject(this.error);
    if (this.state === "closed") return Promise.resolve({ value: undefined, done: true });
    /** @type {PromiseWithResolvers<ReadResult>} */
    const read = Promise.withResolvers();
    if (this.queue.items.length === 0) this.reads.push(read);
    else read.resolve({ value: this.queue.shift(), done: false });
    if (this.#closing && this.queue.items.length === 0) this.#finish();
    this.#pullIfWanted();
    return read.promise;
  }

  acquire() {
    if (this.lock) throw invalidState("ReadableStream is locked");
    this.lock = new Condition();
    if (this.state === "closed") this.lock.resolve();
    if (this.state === "errored") this.lock.reject(this.error);
    return this.lock;
  }

  release() {
    this.#rejectReader(invalidState("Reader released"));
    this.lock = undefined;
  }
}

/** It serves byte streams too, whose readers here never bring a buffer of their own. */
class ReadableStreamDefaultController {
  #source;

  /** @param {unknown} key @param {Source} source */
  constructor(key, source) {
    checkInternal(key);
    this.#source = source;
  }

  /** @returns {number | null} */
  get desiredSize() { return this.#source.desiredSize; }
  get byobRequest() { return null; }
  close() { this.#source.close(); }
  /** @param {unknown} [error] */
  error(error) { this.#source.fail(error); }

  /** @param {unknown} [chunk] */
  enqueue(chunk) {
    if (!this.#source.ofBytes) return this.#source.enqueue(chunk);
    if (!ArrayBuffer.isView(chunk)) throw invalidArgType("buffer", "an instance of TypedArray or DataView", chunk);
    return this.#source.enqueue(new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength));
  }
}
defineInterface(ReadableStreamDefaultController);

const unattached = () => Promise.reject(invalidState("The reader is not attached to a stream"));

class ReadableStreamDefaultReader {
  /** @type {Source | undefined} */
  #source;
  #closed;

  /** @param {object} stream */
  constructor(stream) {
    this.#source = sourceOf("stream", stream);
    this.#closed = this.#source.acquire();
  }

  get closed() { return this.#closed.promise; }
  read() { return this.#source?.read() ?? unattached(); }
  /** @param {unknown} [reason] */
  cancel(reason) { return this.#source?.cancel(reason) ?? unattached(); }

  releaseLock() {
    this.#source?.release();
    this.#source = undefined;
  }
}
defineInterface(ReadableStreamDefaultReader);

/** @param {string} name @param {unknown} stream */
function sourceOf(name, stream) {
  const source = Object(stream)[core];
  if (source instanceof Source) return source;
  throw invalidArgType(name, "an instance of ReadableStream", stream);
}

module.exports = { Source, sourceOf, ReadableStreamDefaultController, ReadableStreamDefaultReader };
