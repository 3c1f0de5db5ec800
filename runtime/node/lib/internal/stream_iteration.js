// Turns a readable stream into an async iterator, and an iterable into a readable stream.

const { yielded } = require("native/iteration");
const { invalidArgType, optionsOf } = require("internal/errors");
const { nextTick, nullError, destroyAny } = require("internal/stream_base");
const { watch } = require("internal/stream_finished");

/** @typedef {IteratorResult<Streams.Chunk>} Step */

/**
 * Stands in for an async generator, which the engine lacks. Calls that overlap are served in turn.
 * @param {() => Step | Promise<Step>} advance
 * @param {(error?: unknown) => unknown} release is called once, when the steps end or fail or no more are wanted
 * @returns {AsyncIterableIterator<Streams.Chunk>}
 */
function asyncIterator(advance, release) {
  let isOver = false, waiting = 0;
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {(value?: unknown, failed?: boolean) => Promise<Step>} */
  const leave = async (value, failed) => {
    const wasOver = isOver;
    isOver = true;
    if (!wasOver) await release(failed ? value : undefined);
    if (failed) throw value;
    return { value, done: true };
  };
  /** @param {unknown} error */
  const fail = error => leave(error, true);
  /** @param {Step} step */
  const check = step => (step.done ? leave() : step);
  /** @param {Promise<Step>} result */
  const hold = result => {
    const served = () => void waiting--;
    waiting++;
    last = result.then(served, served);
    return result;
  };
  const step = () => {
    try {
      const result = isOver ? leave() : advance();
      return result instanceof Promise ? result.then(check, fail) : check(result);
    } catch (error) {
      return fail(error);
    }
  };
  return {
    next() {
      const result = waiting > 0 ? last.then(step) : step();
      return result instanceof Promise ? hold(result) : yielded(result.value);
    },
    return: value => hold(waiting > 0 ? last.then(() => leave(value)) : leave(value)),
    throw: error => hold(waiting > 0 ? last.then(() => fail(error)) : fail(error)),
    [Symbol.asyncIterator]() { return this; },
  };
}

/** @type {(given: Streams.Any, options?: {destroyOnReturn?: boolean}) => AsyncIterableIterator<Streams.Chunk>} */
function iterate(given, options) {
  const { destroyOnReturn } = optionsOf(options);
  const stream = typeof given.read === "function" ? /** @type {Streams.Readable} */ (given)
    : new (require("internal/stream_readable").Readable)({ objectMode: true }).wrap(given);
  /** @type {Streams.Failure | null | undefined} It is null after a clean end. */
  let outcome;
  /** @type {(() => void) | undefined} */
  let stop;
  let wake = () => {};
  const readable = () => wake();
  /** @returns {Step | undefined} */
  const poll = () => {
    const value = stream.destroyed ? null : stream.read();
    if (value !== null) return { value, done: false };
    if (outcome) throw outcome;
    return outcome === null ? { value: undefined, done: true } : undefined;
  };
  const awaitStep = async () => {
    for (;;) {
      await new Promise(resolve => void (wake = () => resolve(undefined)));
      const step = poll();
      if (step) return step;
    }
  };
  return asyncIterator(() => {
    stop ??= watch(stream.on("readable", readable), { writable: false }, error => {
      outcome = error ?? null;
      wake();
    });
    return poll() ?? awaitStep();
  }, error => {
    if (!stop) return;
    const isLeftEarly = outcome === undefined && !error;
    if ((error || destroyOnReturn !== false) && (isLeftEarly || stream._readableState?.autoDestroy)) {
      destroyAny(stream, null);
    } else {
      stream.removeListener("readable", readable);
      stop();
    }
  });
}

/**
 * @param {typeof Streams.Readable} Class
 * @param {unknown} source
 * @param {Streams.Options} [options]
 */
function readableFrom(Class, source, options) {
  if (typeof source === "string" || require("buffer").Buffer.isBuffer(source)) {
    const whole = new Class({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(source);
      whole.push(null);
    };
    return whole;
  }
  const isAsync = Boolean(Object(source)[Symbol.asyncIterator]);
  const begin = Object(source)[isAsync ? Symbol.asyncIterator : Symbol.iterator];
  if (typeof begin !== "function") throw invalidArgType("iterable", "an instance of Iterable", source);
  /** @type {AsyncIterator<unknown>} */
  const iterator = begin.call(source);
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    try {
      for (let hasRoom = true; hasRoom && !stream.destroyed;) {
        const step = /** @type {Step} */ (isAsync ? await iterator.next() : iterator.next());
        if (step.done) return void stream.push(null);
        const value = typeof step.value?.then === "function" ? await step.value : step.value;
        if (value === null) throw nullError();
        hasRoom = stream.push(value);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
    return undefined;
  }

  /** @param {unknown} error */
  async function release(error) {
    const thrown = error ? await iterator.throw?.(error) : undefined;
    await (thrown?.done ? thrown : await iterator.return?.())?.value;
  }

  stream._read = () => {
    if (isPulling) return;
    isPulling = true;
    pull();
  };
  stream._destroy = (error, done) =>
    void release(error).then(() => nextTick(done, error), failure => nextTick(done, failure || error));
  return stream;
}

module.exports = { asyncIterator, iterate, readableFrom };
