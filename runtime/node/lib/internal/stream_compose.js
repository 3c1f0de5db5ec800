// Duplex.from, compose and duplexPair, which each make one duplex stream out of other things.

const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");
const { abandoned, destroyAny, nextTick } = require("internal/stream_base");
const { Readable } = require("internal/stream_readable");
const { runPipeline, wrongResult } = require("internal/stream_pipeline");
const { Duplex, PassThrough } = require("internal/stream_duplex");
const {
  hasInput, hasOutput, isStream, isWebReadable, isWebWritable, isIterable, watch,
} = require("internal/stream_finished");

/**
 * Makes a stream that writes to one stream and reads from another. Either may be left out.
 * @param {Streams.Any | undefined} writable
 * @param {Streams.Any | undefined} readable
 * @param {Promise<unknown>} [work] What must succeed before the stream counts as finished.
 */
function join(writable, readable, work) {
  const duplex = new Duplex({
    writable: Boolean(writable), readable: Boolean(readable), decodeStrings: false,
    writableObjectMode: writable?.writableObjectMode, readableObjectMode: readable?.readableObjectMode,
    destroy(error, done) {
      const cause = error ?? (this.readableAborted || this.writableAborted ? abandoned() : null);
      if (cause) for (const side of [writable, readable]) if (side) destroyAny(side, cause);
      done(cause);
    },
  });
  /** @param {unknown} error */
  const fail = error => void (error && duplex.destroy(error));
  work?.catch(error => nextTick(fail, error || abandoned()));
  if (writable) {
    const finished = new Promise(resolve => {
      watch(writable, { readable: false }, error => (error ? fail(error) : resolve(null)));
    });
    duplex._write = (chunk, encoding, done) =>
      void (writable.write?.(chunk, encoding) ? done() : writable.once("drain", done));
    duplex._final = done => {
      writable.end?.();
      Promise.all([finished, work]).then(() => nextTick(done), fail);
    };
  }
  if (readable) {
    watch(readable, { writable: false }, error => {
      // A loop that reads to the end destroys the stream, which must have heard by then that its input has finished.
      const isFinishing = writable?.writableFinished && duplex.writableEnded && !duplex.writableFinished;
      if (error) fail(error);
      else if (isFinishing) duplex.once("finish", () => duplex.push(null));
      else duplex.push(null);
    });
    readable.pause?.();
    readable.on("data", chunk => duplex.push(chunk) || readable.pause?.());
    duplex._read = () => void readable.resume?.();
  }
  return duplex;
}

/**
 * Makes a stream of a function that is given what is written, and returns an async iterable or a promise.
 * @param {Function} consume
 */
function fromFunction(consume) {
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const controller = new (require("internal/abort_controller").AbortController)();
  const result = consume(input[Symbol.asyncIterator](), { signal: controller.signal });
  if (!isIterable(result) && typeof result?.then !== "function") {
    throw wrongResult("Iterable, AsyncIterable or AsyncFunction", "body", result);
  }
  const output = isIterable(result) ? Readable.from(result) : undefined;
  const duplex = join(input, output, output ? undefined : Promise.resolve(result));
  const over = output ? new Promise(resolve => void output.on("close", resolve)) : Promise.allSettled([result]);
  // A function that throws in its loop abandons the input first, and that must not hide the function's own error.
  input._destroy = (error, done) => void (duplex.destroyed ? done(error) : over.then(() => nextTick(done, error)));
  return duplex.on("close", () => controller.abort());
}

/**
 * @param {unknown} source
 * @returns {Streams.Duplex}
 */
function duplexFrom(source) {
  if (source instanceof Duplex) return source;
  if (isStream(source)) return join(hasOutput(source) ? source : undefined, hasInput(source) ? source : undefined);
  if (typeof source === "function") return fromFunction(source);
  if (isWebReadable(source)) return join(undefined, require("stream").Readable.fromWeb(source));
  if (isWebWritable(source)) return join(require("stream").Writable.fromWeb(source), undefined);
  const { readable, writable, then, stream } = Object(source);
  if (typeof stream === "function") return duplexFrom(stream.call(source)); // a Blob
  if (isIterable(source)) return join(undefined, Readable.from(source));
  if (typeof readable === "object" || typeof writable === "object") {
    /** @param {unknown} side */
    const asStream = side => (!side ? undefined : isStream(side) ? side : duplexFrom(side));
    return join(asStream(writable), asStream(readable));
  }
  if (typeof then !== "function") {
    throw invalidArgType("body", "a stream, an iterable, a function, a promise or a pair of streams", source);
  }
  const single = new PassThrough({ objectMode: true });
  Promise.resolve(source).then(value => single.end(value), error => single.destroy(error));
  return join(undefined, single);
}

/** @param {unknown[]} stages */
function compose(...stages) {
  if (stages.length === 0) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  if (stages.length === 1) return duplexFrom(stages[0]);
  const streams = stages.map((stage, index) => {
    const stream = isStream(stage) ? stage : duplexFrom(stage);
    const name = `streams[${index}]`;
    if (index < stages.length - 1 && !hasInput(stream)) throw invalidArgValue(name, stage, "must be readable");
    if (index > 0 && !hasOutput(stream)) throw invalidArgValue(name, stage, "must be writable");
    return stream;
  });
  const first = streams[0], last = streams[streams.length - 1];
  const work = new Promise((resolve, reject) => {
    runPipeline(streams, {}, error => (error ? reject(error) : resolve(null)));
  });
  if (!hasOutput(first) && !hasInput(last)) work.then(() => composed.destroy(), () => {});
  const composed = join(hasOutput(first) ? first : undefined, hasInput(last) ? last : undefined, work);
  return composed;
}

/** @param {Streams.Options} [options] */
function duplexPair(options) {
  const sides = [new Duplex(options), new Duplex(options)];
  sides.forEach((side, index) => {
    const other = sides[1 - index];
    /** @type {Streams.Callback | undefined} */
    let held;
    side._write = (chunk, _encoding, done) => {
      if (chunk.length === 0) return nextTick(done);
      held = done;
      return void other.push(chunk);
    };
    other._read = () => {
      const done = held;
      held = undefined;
      done?.();
    };
    side._final = done => void other.on("end", done).push(null);
  });
  return sides;
}

module.exports = { duplexFrom, compose, duplexPair };
