// https://streams.spec.whatwg.org/#rs-class

const { codedError, invalidArgValue, notAvailable, optionsOf } = require("internal/errors");
const { core, ignore, invalidState } = require("internal/web_queue");
const { Source, sourceOf, ReadableStreamDefaultReader } = require("internal/web_source");
const { defineInterface } = require("internal/webidl");

/** @typedef {import("./web_pipe").PipeOptions} PipeOptions */

class ReadableStream {
  /** @param {import("./web_source").UnderlyingSource} [source] @param {import("./web_queue").Strategy} [strategy] */
  constructor(source = {}, strategy) { this[core] = new Source(source, strategy); }

  /** @param {Iterable<unknown> | AsyncIterable<unknown>} iterable */
  static from(iterable) {
    const iterateAsync = Object(iterable)[Symbol.asyncIterator];
    const iterate = iterateAsync ?? Object(iterable)[Symbol.iterator];
    if (typeof iterate !== "function") {
      throw codedError(TypeError, "ERR_ARG_NOT_ITERABLE", `${iterable} must be iterable`);
    }
    /** @type {AsyncIterator<unknown>} */
    const iterator = iterate.call(iterable);
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await iterator.next(), chunk = iterateAsync ? value : await value;
        if (done) controller.close();
        else controller.enqueue(chunk);
      },
      cancel: reason => iterator.return?.(reason),
    }, { highWaterMark: 0 });
  }

  get locked() { return this[core].lock !== undefined; }

  /** @param {unknown} [reason] */
  cancel(reason) {
    return this.locked ? Promise.reject(invalidState("ReadableStream is locked")) : this[core].cancel(reason);
  }

  /** @param {{mode?: string}} [options] */
  getReader(options) {
    const { mode } = optionsOf(options);
    if (mode === "byob") throw notAvailable("a reader with the mode byob");
    if (mode !== undefined) throw invalidArgValue("options.mode", mode);
    return new ReadableStreamDefaultReader(this);
  }

  /** @param {object} destination @param {PipeOptions} [options] @returns {Promise<void>} */
  async pipeTo(destination, options) { await require("internal/web_pipe").pipe(this[core], destination, options); }

  /** @param {{readable: ReadableStream, writable: object}} transform @param {PipeOptions} [options] */
  pipeThrough(transform, options) {
    const { readable, writable } = transform ?? {};
    sourceOf("transform.readable", readable);
    require("internal/web_pipe").pipe(this[core], writable, options).catch(ignore);
    return readable;
  }

  /** @returns {ReadableStream[]} */
  tee() {
    const source = this[core], closed = source.acquire().promise, finished = Promise.withResolvers();
    /** @type {unknown[]} */
    const reasons = [];
    let canceled = 0, reading = false, readAgain = false;
    async function pull() {
      readAgain = true;
      if (reading) return;
      for (reading = true; readAgain;) {
        readAgain = false;
        const { done, value } = await source.read();
        branches.map(branch => branch[core]).filter(each => each.isOpen).forEach((each, i) => {
          if (done) each.close();
          // One reader of bytes must not see the other's changes to them.
          else each.enqueue(i > 0 && source.ofBytes ? Object(value).slice() : value);
        });
      }
      reading = false;
    }
    const branches = [0, 1].map(i => new ReadableStream({
      type: source.ofBytes ? "bytes" : undefined,
      pull: () => void pull().catch(ignore), // the promise closed has the same error
      cancel(reason) {
        reasons[i] = reason;
        if (++canceled === 2) finished.resolve(source.cancel(reasons));
        return finished.promise;
      },
    }));
    closed.catch(error => branches.forEach(branch => branch[core].fail(error))).then(() => finished.resolve(undefined));
    return branches;
  }

  /** @param {{preventCancel?: boolean}} [options] */
  values(options) {
    const { preventCancel } = optionsOf(options), reader = this.getReader();
    let done = false;
    /** @type {Promise<unknown>} */
    let previous = Promise.resolve();
    /** @template T @param {() => Promise<T>} step */
    const inTurn = step => (previous = previous.then(step, step));
    function finish() {
      done = true;
      reader.releaseLock();
    }
    return {
      next: () => inTurn(async () => {
        if (done) return { value: undefined, done };
        try {
          const result = await reader.read();
          if (result.done) finish();
          return result;
        } catch (error) {
          finish();
          throw error;
        }
      }),
      /** @param {unknown} [value] */
      return: value => inTurn(async () => {
        const canceling = done || preventCancel ? undefined : reader.cancel(value);
        finish();
        await canceling;
        return { value, done };
      }),
      [Symbol.asyncIterator]() { return this; },
    };
  }

  /** @param {{preventCancel?: boolean}} [options] */
  [Symbol.asyncIterator](options) { return this.values(options); }
}
defineInterface(ReadableStream, ["locked"]);

module.exports = { ReadableStream };
