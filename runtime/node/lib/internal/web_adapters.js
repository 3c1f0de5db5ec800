// Converts between Node's streams and web streams. Each passes on back-pressure, the end, and a failure both ways.

const { abortError } = require("internal/abort");
const { invalidArgType, optionsOf } = require("internal/errors");
const { nullError } = require("internal/stream_base");
const { ignore } = require("internal/web_queue");
const { ReadableStream } = require("internal/web_readable");
const { WritableStream } = require("internal/web_writable");
const { finished, Readable, Writable } = require("stream");

/** @typedef {Streams.Callback} Callback */

/** @param {unknown} reason which may be anything, while a stream takes nothing for success */
const asFailure = reason => /** @type {Streams.Failure} */ (reason || abortError({ reason }));

/** @param {Streams.Any} stream @param {object} sides @param {Callback} callback */
function whenFinished(stream, sides, callback) {
  stream.on("error", ignore); // the web stream reports it
  finished(stream, sides, error =>
    callback(error?.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError({ reason: error }) : error));
}

/** @param {Promise<unknown>} work @param {Callback} callback */
function callBack(work, callback) {
  // A tick is outside the promise, so what a listener throws is an uncaught error and not a rejection.
  const { nextTick } = require("native/util").intrinsic("process");
  work.then(() => nextTick(callback), error => nextTick(callback, asFailure(error)));
}

/** @param {unknown} given @param {Streams.Options} [options] */
exports.readableFromWeb = (given, options) => {
  const web = /** @type {InstanceType<typeof ReadableStream>} */ (given);
  if (typeof web?.getReader !== "function") {
    throw invalidArgType("readableStream", "an instance of ReadableStream", web);
  }
  const { highWaterMark, encoding, objectMode, signal } = optionsOf(options), reader = web.getReader();
  /** @type {Streams.Readable} */
  const stream = new Readable({
    highWaterMark, encoding, objectMode, signal,
    read() {
      // A chunk that is null would pass for the end.
      reader.read().then(({ done, value }) => (value === null ? fail(nullError()) : stream.push(done ? null : value)))
        .catch(fail);
    },
    destroy: (error, callback) => callBack(reader.cancel(error).catch(ignore), () => callback(error)),
  });
  /** @param {unknown} error */
  const fail = error => void stream.destroy(asFailure(error));
  reader.closed.catch(fail);
  return stream;
};

/** @param {Streams.Readable} stream @param {{strategy?: import("./web_queue").Strategy}} [options] */
exports.readableToWeb = (stream, options) => {
  if (typeof stream?.resume !== "function") {
    throw invalidArgType("streamReadable", "an instance of stream.Readable", stream);
  }
  const ofObjects = stream.readableObjectMode;
  const size = ofObjects ? undefined : (/** @type {unknown} */ chunk) => Object(chunk).length;
  let canceled = false;
  return new ReadableStream({
    start(controller) {
      stream.pause();
      whenFinished(stream, { writable: false }, error => {
        if (error) controller.error(error);
        else if (!canceled) controller.close();
      });
      stream.on("data", chunk => {
        if (canceled) return;
        controller.enqueue(!ofObjects && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
        if (Number(controller.desiredSize) <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    cancel(reason) {
      canceled = true;
      stream.destroy(asFailure(reason));
    },
  }, optionsOf(options).strategy ?? { highWaterMark: stream.readableHighWaterMark, size });
};

/** @param {unknown} given @param {Streams.Options} [options] */
exports.writableFromWeb = (given, options) => {
  const web = /** @type {InstanceType<typeof WritableStream>} */ (given);
  if (typeof web?.getWriter !== "function") {
    throw invalidArgType("writableStream", "an instance of WritableStream", web);
  }
  const { highWaterMark, decodeStrings, objectMode, signal } = optionsOf(options), writer = web.getWriter();
  /** @type {Streams.Writable} */
  const stream = new Writable({
    highWaterMark, decodeStrings, objectMode, signal,
    write: (chunk, _encoding, callback) => callBack(writer.write(chunk), callback),
    final: callback => callBack(writer.close(), callback),
    // Node closes the writer if there is no error, so that a stream which is cut off would seem whole.
    destroy: (error, callback) => callBack(writer.abort(asFailure(error)).catch(ignore), () => callback(error)),
  });
  writer.closed.catch(error => stream.destroy(asFailure(error)));
  return stream;
};

/** @param {Streams.Writable} stream */
exports.writableToWeb = stream => {
  if (typeof stream?.write !== "function") {
    throw invalidArgType("streamWritable", "an instance of stream.Writable", stream);
  }
  /** @type {PromiseWithResolvers<void>} */
  const ended = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void> | undefined} */
  let drained;
  ended.promise.catch(ignore);
  stream.on("drain", () => drained?.resolve());
  const size = stream.writableObjectMode ? undefined : (/** @type {unknown} */ chunk) => Object(chunk).length ?? 1;
  return new WritableStream({
    start(controller) {
      whenFinished(stream, { readable: false }, error => {
        if (error) ended.reject(error);
        else ended.resolve();
        drained?.resolve(ended.promise);
        controller.error(asFailure(error)); // without an error, it counts only if close was not called
      });
    },
    write(chunk) {
      if (stream.write(chunk)) return undefined;
      drained = Promise.withResolvers();
      return drained.promise;
    },
    close() {
      stream.end();
      return ended.promise;
    },
    abort: reason => void stream.destroy(asFailure(reason)),
  }, { highWaterMark: stream.writableHighWaterMark, size });
};
