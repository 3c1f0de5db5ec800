// The function pipeline. It calls back only when every stage is over, and destroys them all if one fails.

const { codedError, invalidArgType } = require("internal/errors");
const { nextTick, streamError, destroyAny } = require("internal/stream_base");
const { isStandard } = require("internal/stream_pipe");
const {
  hasInput, isStream, isWebReadable, isWebWritable, isIterable, isReadable, watch, whenAborted,
} = require("internal/stream_finished");

/** @typedef {(error: Streams.Failure | undefined, value?: unknown) => void} Callback */
/** @typedef {{signal?: Streams.Signal, end?: boolean}} Options */

/** @param {Streams.Failure | null | undefined} error */
const isPremature = error => error?.code === "ERR_STREAM_PREMATURE_CLOSE";

/** @type {(expected: string, stage: string, value: unknown) => Error} */
const wrongResult = (expected, stage, value) => codedError(TypeError, "ERR_INVALID_RETURN_VALUE",
  `Expected ${expected} to be returned from the "${stage}" function ` +
  `but got ${value === undefined ? value : `type ${typeof value}`}.`);

/**
 * @param {unknown} source
 * @returns {AsyncIterable<unknown>}
 */
function asIterable(source) {
  if (isIterable(source)) return /** @type {AsyncIterable<unknown>} */ (source);
  if (isStream(source)) return require("internal/stream_iteration").iterate(source);
  throw invalidArgType("val", "an instance of Readable, Iterable, or AsyncIterable", source);
}

/**
 * A web stream may carry any values, and has its own buffer, so its chunks are passed on one by one as they are.
 * @param {unknown} stage
 * @returns {Streams.Any}
 */
function asStream(stage) {
  if (isStream(stage)) return stage;
  const { Readable, Writable, Duplex } = require("stream"), options = { objectMode: true, highWaterMark: 1 };
  if (isWebReadable(stage)) return Readable.fromWeb(stage, options);
  if (isWebWritable(stage)) return Writable.fromWeb(stage, options);
  return isWebReadable(Object(stage).readable) ? Duplex.fromWeb(Object(stage), options) : Duplex.from(stage);
}

class Pipeline {
  /** @type {Streams.Failure | undefined} */
  #error;
  /** @type {unknown} */
  #value;
  /** Counts the ends that have yet to report. */
  #unfinished = 0;
  /** @type {((error: unknown) => void)[]} */
  #destroyers = [];
  /**
   * The last stream may be used further, so the listeners on it are removed after a success.
   * @type {(() => void)[]}
   */
  #listenersOnLast = [];
  /** @type {{signal: Streams.Signal, abort(): void} | undefined} */
  #controller;
  #release = () => {};
  #callback;

  /** @param {unknown[]} stages @param {Options} options @param {Callback} callback */
  constructor(stages, options, callback) {
    this.#callback = callback;
    if (options.signal !== undefined) this.#release = whenAborted(options.signal, error => this.#stop(error));
    /** @type {unknown} */
    this.last = undefined;
    stages.forEach((stage, index) => {
      const isLast = index === stages.length - 1;
      this.last = this.#add(stage, index, isLast, !isLast || (options.end !== false && !isStandard(stage)));
    });
  }

  /**
   * Gives the callback for one more end.
   * @returns {Streams.Callback}
   */
  #expect() {
    this.#unfinished++;
    return error => this.#report(error);
  }

  /**
   * An error, or an early close, is reported besides the end that it causes. So after a failure the callback may come
   * before every stream has closed, as in Node, and a source that cannot be interrupted does not hold it back.
   * @type {Streams.Callback}
   */
  #report(error) {
    this.#unfinished--;
    this.#stop(error);
  }

  /** @type {Streams.Callback} */
  #stop(error) {
    // A stream closes early because of another's error, which says more.
    if (error && (!this.#error || isPremature(this.#error))) this.#error = error;
    if (!this.#error && this.#unfinished > 0) return;
    for (const destroy of this.#destroyers.splice(0)) destroy(this.#error);
    this.#release();
    this.#controller?.abort();
    if (this.#unfinished !== 0) return;
    this.#unfinished = -1;
    if (!this.#error) for (const remove of this.#listenersOnLast) remove();
    nextTick(this.#callback, this.#error, this.#value);
  }

  /**
   * Joins a stage to the one before, and returns its output.
   * @type {(stage: unknown, index: number, isLast: boolean, ends: boolean) => unknown}
   */
  #add(stage, index, isLast, ends) {
    if (typeof stage === "function") return this.#call(stage, index, isLast);
    if (index === 0 && isIterable(stage) && !isStream(stage) && !isWebReadable(stage)) return stage;
    if (isStream(stage) && index > 0 && stage._writableState?.destroyed && !isStandard(stage)) {
      throw codedError(Error, "ERR_STREAM_UNABLE_TO_PIPE", "Cannot pipe to a closed or destroyed stream");
    }
    const stream = asStream(stage);
    this.#own(stream, index, isLast, ends);
    if (index === 0) return stream;
    const source = this.last, destination = /** @type {Streams.Writable} */ (stream);
    if (isStream(source) && hasInput(source)) this.#pipe(source, destination, isLast, ends);
    else this.#pump(asIterable(source), destination, ends);
    return stream;
  }

  /** @type {(stream: Streams.Any, index: number, isLast: boolean, ends: boolean) => void} */
  #own(stream, index, isLast, ends) {
    /** @type {Streams.Callback} */
    const failed = error => {
      if (error && error.name !== "AbortError" && !isPremature(error)) this.#report(error);
    };
    if (ends) {
      let isOver = false;
      const stop = watch(stream, { readable: !isLast, writable: index > 0 }, error => void (isOver = !error));
      stream.on("close", () => (isOver = true));
      this.#destroyers.push(error =>
        isOver || destroyAny(stream, error || streamError("ERR_STREAM_DESTROYED", "pipe")));
      if (isLast && isReadable(stream)) this.#listenersOnLast.push(stop);
    }
    stream.on("error", failed);
    if (isLast && (isReadable(stream) || !ends)) {
      this.#listenersOnLast.push(() => stream.removeListener("error", failed));
    }
  }

  /** @type {(source: Streams.Any, destination: Streams.Writable, isLast: boolean, ends: boolean) => void} */
  #pipe(source, destination, isLast, ends) {
    const sourceDone = this.#expect(), destinationDone = this.#expect();
    let hasEnded = false;
    const closed = () => hasEnded || destinationDone(streamError("ERR_STREAM_PREMATURE_CLOSE"));
    const ended = () => {
      hasEnded = true;
      if (ends) destination.end();
    };
    destination.on("close", closed);
    source.pipe(destination, { end: false });
    if (source._readableState?.endEmitted) nextTick(ended);
    else source.once("end", ended);
    watch(source, { readable: true, writable: false }, error => {
      const state = source._readableState;
      // Some streams close when their input has ended, while its last chunks are still to be read.
      if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted && !state.destroyed) {
        source.once("end", sourceDone).once("error", sourceDone);
        return;
      }
      // One that is destroyed just before its end never emits that, and may have dropped its last chunks.
      const isCutOff = !error && state?.closeEmitted && !state.endEmitted;
      sourceDone(isCutOff ? streamError("ERR_STREAM_PREMATURE_CLOSE") : error);
      if (!ends) destinationDone();
    });
    if (!ends) this.#destroyers.push(() => source.unpipe?.(destination));
    const stop = watch(destination, { readable: false, writable: true }, destinationDone);
    if (isLast && (isReadable(destination) || !ends)) {
      this.#listenersOnLast.push(stop, () => destination.removeListener("close", closed));
    }
  }

  /** @type {(source: AsyncIterable<unknown>, destination: Streams.Writable, ends: boolean) => Promise<void>} */
  async #pump(source, destination, ends) {
    const done = this.#expect();
    /** @type {Streams.Failure | null | undefined} It is null when the destination has finished. */
    let outcome;
    let wake = () => {};
    const drained = () => wake();
    const awaitDestination = async () => {
      if (outcome === undefined) await new Promise(resolve => void (wake = () => resolve(undefined)));
      if (outcome) throw outcome;
    };
    destination.on("drain", drained);
    const stop = watch(destination, { readable: false }, error => {
      outcome = error ?? null;
      wake();
    });
    try {
      if (destination.writableNeedDrain) await awaitDestination();
      for await (const chunk of source) {
        if (outcome === null) throw streamError("ERR_STREAM_PREMATURE_CLOSE");
        if (!destination.write(chunk)) await awaitDestination();
      }
      if (ends) destination.end();
      while (ends && outcome !== null) await awaitDestination();
      done();
    } catch (error) {
      done(/** @type {Error} */ (error) || streamError("ERR_STREAM_PREMATURE_CLOSE"));
    } finally {
      stop();
      destination.removeListener("drain", drained);
    }
  }

  /** @type {(stage: Function, index: number, isLast: boolean) => unknown} */
  #call(stage, index, isLast) {
    const { signal } = (this.#controller ??= new (require("internal/abort_controller").AbortController)());
    const result = index === 0 ? stage({ signal }) : stage(asIterable(this.last), { signal });
    if (!isLast) {
      if (isIterable(result)) return result;
      throw index === 0 ? wrongResult("Iterable, AsyncIterable or Stream", "source", result)
        : wrongResult("AsyncIterable", `transform[${index - 1}]`, result);
    }
    // The caller gets a stream in any case.
    const output = new (require("internal/stream_duplex").PassThrough)({ objectMode: true });
    this.#destroyers.push(error => error && output.on("error", () => {}).destroy(error));
    if (typeof result?.then === "function") {
      const done = this.#expect();
      result.then((/** @type {unknown} */ value) => {
        this.#value = value;
        if (!output.destroyed) output.end(value);
        done();
      }, (/** @type {Error} */ error) => done(error || streamError("ERR_STREAM_PREMATURE_CLOSE")));
    } else if (isIterable(result)) {
      this.#pump(result, output, true);
    } else {
      throw wrongResult("AsyncIterable or Promise", "destination", result);
    }
    return output;
  }
}

/**
 * Joins the stages, which may also be given as one array, and returns the last.
 * @type {(stages: unknown[], options: Options, callback: Callback) => unknown}
 */
function runPipeline(stages, options, callback) {
  const list = stages.length === 1 && Array.isArray(stages[0]) ? stages[0] : stages;
  if (list.length < 2) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  return new Pipeline(list, options, callback).last;
}

module.exports = { runPipeline, wrongResult };
