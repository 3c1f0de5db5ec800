// The classes are in internal/stream_readable.js, stream_writable.js and stream_duplex.js, over stream_base.js. The
// other stream_ files are loaded when a script first needs them.

const { Buffer } = require("buffer");
const { invalidArgType } = require("internal/errors");
const { Stream, destroyAny, getDefaultHighWaterMark, setDefaultHighWaterMark } = require("internal/stream_base");
const { Readable } = require("internal/stream_readable");
const { Writable } = require("internal/stream_writable");
const { Duplex, Transform, PassThrough } = require("internal/stream_duplex");
const { finished, addAbortSignal, isDestroyed, isReadable, isWritable, errorOf } = require("internal/stream_finished");
const promises = require("stream/promises");

const web = () => require("internal/web_adapters");

/** @param {unknown[]} stages */
function pipeline(...stages) {
  const callback = stages.pop();
  if (typeof callback !== "function") throw invalidArgType("streams[stream.length - 1]", "function", callback);
  return require("internal/stream_pipeline").runPipeline(stages, {}, /** @type {Streams.Callback} */ (callback));
}

const custom = Symbol.for("nodejs.util.promisify.custom");

/** @param {Streams.Any} stream */
const isDisturbed = stream => Boolean(stream?.readableDidRead || stream?.readableAborted);

module.exports = Object.assign(Stream, {
  Stream, Transform, PassThrough, promises, addAbortSignal, isDestroyed, isReadable, isWritable, isDisturbed,
  getDefaultHighWaterMark, setDefaultHighWaterMark, destroy: destroyAny,
  Readable: Object.assign(Readable, {
    isDisturbed,
    /** @type {(stream: unknown, options?: object) => Streams.Readable} */
    fromWeb: (stream, options) => web().readableFromWeb(stream, options),
    /** @type {(stream: Streams.Readable, options?: object) => unknown} */
    toWeb: (stream, options) => web().readableToWeb(stream, options),
    /** @type {(old: Streams.Any, options?: Streams.Options) => Streams.Readable} */
    wrap: (old, options) => new Readable({
      objectMode: old.readableObjectMode ?? true, ...options,
      destroy(error, done) {
        destroyAny(old, error);
        done(error);
      },
    }).wrap(old),
  }),
  Writable: Object.assign(Writable, {
    /** @type {(stream: unknown, options?: object) => Streams.Writable} */
    fromWeb: (stream, options) => web().writableFromWeb(stream, options),
    /** @type {(stream: Streams.Writable) => unknown} */
    toWeb: stream => web().writableToWeb(stream),
  }),
  Duplex: Object.assign(Duplex, {
    /** @type {(pair: {readable: unknown, writable: unknown}, options?: object) => Streams.Duplex} */
    fromWeb: (pair, options) => Duplex.from({
      readable: web().readableFromWeb(pair.readable, options), writable: web().writableFromWeb(pair.writable, options),
    }),
    /** @param {Streams.Duplex} stream */
    toWeb: stream => ({ readable: web().readableToWeb(stream), writable: web().writableToWeb(stream) }),
  }),
  pipeline: Object.assign(pipeline, { [custom]: promises.pipeline }),
  finished: Object.assign(finished, { [custom]: promises.finished }),
  /** @param {unknown[]} stages */
  compose: (...stages) => require("internal/stream_compose").compose(...stages),
  /** @param {Streams.Options} [options] */
  duplexPair: options => require("internal/stream_compose").duplexPair(options),
  /** @param {Streams.Any} stream */
  isErrored: stream => Boolean(errorOf(stream)),
  /** @param {unknown} value */
  _isUint8Array: value => value instanceof Uint8Array,
  _isArrayBufferView: ArrayBuffer.isView,
  /** @param {Uint8Array} bytes */
  _uint8ArrayToBuffer: bytes => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength),
});
