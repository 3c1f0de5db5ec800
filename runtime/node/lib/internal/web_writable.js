// https://streams.spec.whatwg.org/#ws

const { invalidArgType, invalidArgValue } = require("internal/errors");
const { core, invalidState, Condition, methodOf, promiseOf, ChunkQueue } = require("internal/web_queue");
const { checkInternal, defineInterface, internal } = require("internal/webidl");

/** @typedef {PromiseWithResolvers<void>} Outcome */
/** @typedef {Record<"ready" | "closed", InstanceType<typeof Condition>>} Lock */
/**
 * @typedef {object} UnderlyingSink
 * @property {(controller: WritableStreamDefaultController) => unknown} [start]
 * @property {(chunk: unknown, controller: WritableStreamDefaultController) => unknown} [write]
 * @property {() => unknown} [close]
 * @property {(reason: unknown) => unknown} [abort]
 * @property {undefined} [type]
 */

/** The state behind a WritableStream. */
class Sink {
  /** @type {"writable" | "erroring" | "errored" | "closed"} */
  state = "writable";
  /** @type {unknown} */
  error;
  /** @type {Lock | undefined} The promises of the writer, if there is one. */
  lock;
  /** @type {Outcome | undefined} */
  closing;
  aborter = new (require("internal/abort_controller").AbortController)();
  /** @type {Outcome[]} */
  #writes = [];
  /** @type {Outcome & {reason: unknown, tooLate: boolean} | undefined} */
  #aborting;
  /** The underlying sink does one thing at a time. */
  #busy = true;
  #controller = new WritableStreamDefaultController(internal, this);
  #queue;
  #methods;

  /** @param {UnderlyingSink} sink @param {import("./web_queue").Strategy} [strategy] */
  constructor(sink, strategy) {
    if (Object(sink) !== sink) throw invalidArgType("sink", "object", sink);
    if (sink.type !== undefined) throw invalidArgValue("type", sink.type);
    this.#queue = new ChunkQueue(strategy, 1);
    const [start, write, close, abort] = ["start", "write", "close", "abort"].map(name => methodOf(sink, "sink", name));
    this.#methods = { write, close, abort };
    this.#waitFor(Promise.resolve(start?.(this.#controller)), undefined, () => {});
  }

  get isOpen() { return this.state === "writable" && !this.closing; }
  get desiredSize() { return this.state === "writable" ? this.#queue.room : this.state === "closed" ? 0 : null; }

  /** @param {Promise<unknown>} work @param {Outcome | undefined} outcome @param {() => void} succeed */
  #waitFor(work, outcome, succeed) {
    this.#busy = true;
    work.then(() => {
      this.#busy = false;
      outcome?.resolve();
      succeed();
      this.#advance();
    }, error => {
      this.#busy = false;
      outcome?.reject(error);
      if (outcome && outcome === this.closing) {
        this.#aborting?.reject(error);
        this.#aborting = undefined;
      }
      this.fail(error);
      this.#advance();
    });
  }

  #advance() {
    if (this.#busy) return;
    if (this.state === "erroring") this.#finishFailing();
    if (this.state !== "writable") return;
    const [first] = this.#queue.items;
    if (first) {
      this.#busy = true; // the sink may write to its own stream
      const outcome = this.#writes.shift();
      this.#waitFor(promiseOf(() => this.#methods.write?.(first.chunk, this.#controller)), outcome, () => {
        this.#queue.shift();
        this.#updateReady();
      });
    } else if (this.closing) {
      this.#busy = true;
      this.#waitFor(promiseOf(() => this.#methods.close?.()), this.closing, () => {
        this.state = "closed";
        this.#aborting?.resolve();
        this.lock?.closed.resolve();
      });
    }
  }

  #updateReady() {
    if (!this.lock || this.state !== "writable") return;
    if (this.closing || this.#queue.room > 0) this.lock.ready.resolve();
    else if (!this.lock.ready.pending) this.lock.ready = new Condition();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== "writable") return;
    this.state = "erroring";
    this.error = error;
    this.lock?.ready.reject(error);
    this.#advance();
  }

  #finishFailing() {
    this.state = "errored";
    this.#queue.clear();
    for (const write of this.#writes.splice(0)) write.reject(this.error);
    const aborting = this.#aborting, settle = () => {
      this.closing?.reject(this.error);
      this.lock?.closed.reject(this.error);
    };
    if (aborting && !aborting.tooLate) {
      const aborted = promiseOf(() => this.#methods.abort?.(aborting.reason));
      aborted.then(() => aborting.resolve(), aborting.reject).then(settle);
    } else {
      aborting?.reject(this.error);
      settle();
    }
  }

  /** @param {unknown} chunk @returns {Promise<void>} */
  write(chunk) {
    try {
      if (this.isOpen) this.#queue.push(chunk);
    } catch (error) {
      this.fail(error);
    }
    if (this.state === "errored" || this.state === "erroring" && !this.closing) return Promise.reject(this.error);
    if (!this.isOpen) return Promise.reject(invalidState("WritableStream is closed"));
    /** @type {Outcome} */
    const outcome = Promise.withResolvers();
    this.#writes.push(outcome);
    this.#updateReady();
    this.#advance();
    return outcome.promise;
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.closing || this.state === "errored") return Promise.reject(invalidState("WritableStream is closed"));
    this.closing = Promise.withResolvers();
    this.#updateReady();
    this.#advance();
    return this.closing.promise;
  }

  get #hasEnded() { return this.state === "closed" || this.state === "errored"; }

  /** @param {unknown} reason @returns {Promise<void>} */
  abort(reason) {
    if (!this.#hasEnded) this.aborter.abort(reason);
    if (this.#hasEnded) return Promise.resolve(); // a listener of the signal may have ended it
    const aborting = this.#aborting ??= { ...Promise.withResolvers(), reason, tooLate: this.state === "erroring" };
    this.fail(reason);
    return aborting.promise;
  }

  acquire() {
    if (this.lock) throw invalidState("WritableStream is locked");
    const lock = this.lock = { ready: new Condition(), closed: new Condition() };
    this.#updateReady();
    if (this.state === "closed") Object.values(lock).forEach(each => each.resolve());
    else if (this.state !== "writable") lock.ready.reject(this.error);
    if (this.state === "errored") lock.closed.reject(this.error);
    return lock;
  }

  release() {
    const error = invalidState("Writer has been released");
    for (const each of Object.values(this.lock ?? {})) each.reject(error);
    this.lock = undefined;
  }
}

class WritableStreamDefaultController {
  #sink;

  /** @param {unknown} key @param {Sink} sink */
  constructor(key, sink) {
    checkInternal(key);
    this.#sink = sink;
  }

  /** @returns {import("./abort").Signal} */
  get signal() { return this.#sink.aborter.signal; }
  /** @param {unknown} [error] */
  error(error) { this.#sink.fail(error); }
}
defineInterface(WritableStreamDefaultController);

const unbound = () => invalidState("Writer is not bound to a WritableStream");

class WritableStreamDefaultWriter {
  /** @type {Sink | undefined} */
  #sink;
  #lock;

  /** @param {object} stream */
  constructor(stream) {
    this.#sink = sinkOf("stream", stream);
    this.#lock = this.#sink.acquire();
  }

  get closed() { return this.#lock.closed.promise; }
  get ready() { return this.#lock.ready.promise; }

  get desiredSize() {
    if (!this.#sink) throw unbound();
    return this.#sink.desiredSize;
  }

  /** @param {unknown} [chunk] */
  write(chunk) { return this.#sink?.write(chunk) ?? Promise.reject(unbound()); }
  close() { return this.#sink?.close() ?? Promise.reject(unbound()); }
  /** @param {unknown} [reason] */
  abort(reason) { return this.#sink?.abort(reason) ?? Promise.reject(unbound()); }

  releaseLock() {
    this.#sink?.release();
    this.#sink = undefined;
  }
}
defineInterface(WritableStreamDefaultWriter);

const refuseLocked = () => Promise.reject(invalidState("WritableStream is locked"));

class WritableStream {
  /** @param {UnderlyingSink} [sink] @param {import("./web_queue").Strategy} [strategy] */
  constructor(sink = {}, strategy) { this[core] = new Sink(sink, strategy); }

  get locked() { return this[core].lock !== undefined; }
  getWriter() { return new WritableStreamDefaultWriter(this); }
  close() { return this.locked ? refuseLocked() : this[core].close(); }
  /** @param {unknown} [reason] */
  abort(reason) { return this.locked ? refuseLocked() : this[core].abort(reason); }
}
defineInterface(WritableStream, ["locked"]);

/** @param {string} name @param {unknown} stream */
function sinkOf(name, stream) {
  const sink = Object(stream)[core];
  if (sink instanceof Sink) return sink;
  throw invalidArgType(name, "an instance of WritableStream", stream);
}

module.exports = { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter, sinkOf };
