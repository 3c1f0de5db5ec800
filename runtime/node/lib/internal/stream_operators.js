// The methods of a readable stream that work as those of an array do. Each takes the stream as its first argument.

const { codedError, invalidArgType, optionsOf, outOfRange } = require("internal/errors");
const { Readable } = require("internal/stream_readable");
const { asyncIterator } = require("internal/stream_iteration");
const { addAbortSignal, isIterable, whenAborted } = require("internal/stream_finished");

/** @typedef {{signal?: Streams.Signal, concurrency?: number, highWaterMark?: number}} Options */
/** @typedef {(chunk: Streams.Chunk, options: {signal: Streams.Signal}) => unknown} Mapper */
/** @typedef {AsyncIterableIterator<Streams.Chunk>} Steps */

/** @type {(stream: Streams.Readable, options?: Options) => Steps} */
function stepsOf(stream, options) {
  const { signal } = optionsOf(options);
  if (signal !== undefined) addAbortSignal(signal, stream);
  return stream[Symbol.asyncIterator]();
}

/** @type {(name: string, count: number, least: number) => number} */
function checkCount(name, count, least) {
  if (!(count >= least)) throw outOfRange(name, `>= ${least}`, count);
  return Math.floor(count);
}

/**
 * Gives pairs of a chunk and its result, in order, while up to `concurrency` calls run at once.
 * @type {(stream: Streams.Readable, mapper: Mapper, options?: Options) => Steps}
 */
function results(stream, mapper, options) {
  if (typeof mapper !== "function") throw invalidArgType("fn", "function", mapper);
  const concurrency = checkCount("options.concurrency", options?.concurrency ?? 1, 1);
  const room = concurrency + checkCount("options.highWaterMark", options?.highWaterMark ?? concurrency - 1, 0);
  const source = stepsOf(stream, options);
  const controller = new (require("internal/abort_controller").AbortController)();
  const signal = options?.signal, release = signal && whenAborted(signal, () => controller.abort(signal.reason));
  /** @type {Promise<IteratorResult<unknown>>[]} */
  const queue = [];
  let running = 0, isReading = false, isOver = false;
  /** @param {IteratorResult<unknown>} step */
  const run = async step => {
    isReading = false;
    isOver ||= Boolean(step.done);
    if (step.done) return step;
    running++;
    try {
      const result = mapper(step.value, { signal: controller.signal });
      fill();
      return { value: [step.value, await result], done: false };
    } catch (error) {
      isOver = true;
      throw error;
    } finally {
      running--;
      fill();
    }
  };
  function fill() {
    if (isOver || isReading || running >= concurrency || queue.length >= room) return;
    isReading = true;
    const result = source.next().then(run);
    result.catch(() => {}); // it is reported in its turn
    queue.push(result);
  }
  return asyncIterator(() => {
    fill();
    return queue[0].finally(() => queue.shift());
  }, () => {
    isOver = true;
    release?.();
    controller.abort();
    stream.destroy();
  });
}

/**
 * Makes a stream in which each step stands for the items of an iterable.
 * @type {(steps: Steps, expand: (value: Streams.Chunk, index: number) => Iterable<unknown> | AsyncIterable<unknown>,
 *   count?: number) => Streams.Readable}
 */
function expanded(steps, expand, count = Infinity) {
  /** @type {Iterator<unknown> | AsyncIterator<unknown> | undefined} */
  let items;
  let index = 0;
  return Readable.from(asyncIterator(async () => {
    for (;;) {
      const item = await items?.next();
      if (item && !item.done) return item;
      const step = index < count ? await steps.next() : { value: undefined, done: true };
      if (step.done) return { value: undefined, done: true };
      const iterable = Object(expand(step.value, index++));
      items = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);
    }
  }, () => Promise.all([items?.return?.(), steps.return?.()])));
}

/**
 * Gives a list of the first chunk whose result is as wanted, or an empty one.
 * @type {(stream: Streams.Readable, mapper: Mapper, options?: Options, wanted?: boolean) => Promise<unknown[]>}
 */
async function search(stream, mapper, options, wanted) {
  for await (const [chunk, result] of results(stream, mapper, options)) if (Boolean(result) === wanted) return [chunk];
  return [];
}

/** @type {Record<string, (stream: Streams.Readable, mapper: Mapper, options?: Options) => unknown>} */
const withFunction = {
  map: (...args) => expanded(results(...args), pair => [pair[1]]),
  filter: (...args) => expanded(results(...args), pair => (pair[1] ? [pair[0]] : [])),
  flatMap: (...args) => expanded(results(...args), pair => (isIterable(pair[1]) ? pair[1] : [pair[1]])),
  find: async (stream, mapper, options) => (await search(stream, mapper, options, true))[0],
  some: async (stream, mapper, options) => (await search(stream, mapper, options, true)).length > 0,
  every: async (stream, mapper, options) => (await search(stream, mapper, options, false)).length === 0,
  async forEach(...args) {
    for (const steps = results(...args); !(await steps.next()).done;);
  },
};

module.exports = {
  ...withFunction,
  /** @type {(stream: Streams.Readable, count: number, options?: Options) => Streams.Readable} */
  take: (stream, count, options) =>
    expanded(stepsOf(stream, options), chunk => [chunk], checkCount("number", Number(count) || 0, 0)),
  /** @type {(stream: Streams.Readable, count: number, options?: Options) => Streams.Readable} */
  drop(stream, count, options) {
    const first = checkCount("number", Number(count) || 0, 0);
    return expanded(stepsOf(stream, options), (chunk, index) => (index < first ? [] : [chunk]));
  },
  /** @type {(stream: Streams.Readable, options?: Options) => Streams.Readable} */
  asIndexedPairs: (stream, options) => expanded(stepsOf(stream, options), (chunk, index) => [[index, chunk]]),
  /** @type {(stream: Streams.Readable, next: unknown, options?: Options) => Streams.Duplex} */
  compose(stream, next, options) {
    const { signal } = optionsOf(options), composed = require("internal/stream_compose").compose(stream, next);
    return signal === undefined ? composed : addAbortSignal(signal, composed);
  },
  /** @type {(stream: Streams.Readable, options?: Options) => Promise<unknown[]>} */
  async toArray(stream, options) {
    const chunks = [];
    for await (const chunk of stepsOf(stream, options)) chunks.push(chunk);
    return chunks;
  },
  /** @type {(stream: Streams.Readable, reducer: Function, ...rest: [unknown?, Options?]) => Promise<unknown>} */
  async reduce(stream, reducer, ...rest) {
    if (typeof reducer !== "function") throw invalidArgType("reducer", "function", reducer);
    const signal = rest[1]?.signal ?? new (require("internal/abort_controller").AbortController)().signal;
    let total = rest[0], hasTotal = rest.length > 0;
    for await (const chunk of stepsOf(stream, rest[1])) {
      total = hasTotal ? await reducer(total, chunk, { signal }) : chunk;
      hasTotal = true;
    }
    if (hasTotal) return total;
    throw codedError(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
  },
};
