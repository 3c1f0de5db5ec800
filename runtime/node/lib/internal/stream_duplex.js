// Duplex, Transform and PassThrough.

const { nextTick, streamError, defineClass, setUpStream } = require("internal/stream_base");
const { Readable, readableState, startReading } = require("internal/stream_readable");
const { writableState, writableMembers, startWriting } = require("internal/stream_writable");

/** @type {(self: Streams.Duplex, options: Streams.Options, methods: (keyof Streams.Options)[]) => void} */
function setUpDuplex(self, options, methods) {
  self._readableState = readableState(options, true);
  self._writableState = writableState(self, options, true);
  self.allowHalfOpen = options.allowHalfOpen !== false;
  if (options.readable === false) {
    Object.assign(self._readableState, { readable: false, ended: true, endEmitted: true });
  }
  if (options.writable === false) {
    Object.assign(self._writableState, { writable: false, ending: true, ended: true, finished: true });
  }
  setUpStream(self, options, ["read", "write", "writev", "final", ...methods], () => {
    startReading(self);
    startWriting(self);
  });
}

/** @type {typeof Streams.Duplex} */
const Duplex = defineClass("Duplex", Readable, (self, options) => setUpDuplex(self, options, []), writableMembers);

Duplex.from = source => require("internal/stream_compose").duplexFrom(source);

/** The callback of the write that waits for a transform's output to be read. */
const heldWrite = Symbol("heldWrite");

/** @typedef {Streams.Transform & {[heldWrite]?: Streams.Callback | null}} Transforming */

/** @type {(this: Transforming, done?: Streams.Callback) => void} */
function flush(done) {
  /** @type {Streams.Transformed} */
  const flushed = (error, chunk) => {
    if (error) return done ? done(error) : void this.destroy(error);
    if (chunk !== undefined && chunk !== null) this.push(chunk);
    this.push(null);
    return done?.();
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(flushed);
  else flushed();
}

/** @type {(self: Transforming, options: Streams.Options) => void} */
function setUpTransform(self, options) {
  // With no room for output, room for input would hide the back-pressure.
  const isUnbuffered = (options.highWaterMark ?? options.readableHighWaterMark) === 0;
  const marks = {
    highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark: options.writableHighWaterMark || 0,
  };
  setUpDuplex(self, isUnbuffered ? { ...options, ...marks } : options, ["transform", "flush"]);
  self._readableState.sync = false;
  self[heldWrite] = null;
  // A class with a _final of its own still has its output flushed and ended.
  self.on("prefinish", () => self._final !== flush && flush.call(self));
}

/** @type {Streams.Members<Transforming>} */
const transformMembers = {
  _transform() { throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_transform()"); },
  _final: flush,
  _write(chunk, encoding, done) {
    const { _readableState: output, _writableState: input } = this;
    const before = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return done(error);
      if (result !== undefined && result !== null) this.push(result);
      // The output has been ended early, and a source that never waits would keep that from being seen.
      if (output.ended) return nextTick(done);
      if (input.ended || output.length === before || output.length < output.highWaterMark) return done();
      this[heldWrite] = done;
      return undefined;
    });
  },
  _read() {
    const done = this[heldWrite];
    this[heldWrite] = null;
    done?.();
  },
};

/** @type {typeof Streams.Transform} */
const Transform = defineClass("Transform", Duplex, setUpTransform, transformMembers);

/** @type {typeof Streams.Transform} */
const PassThrough = defineClass("PassThrough", Transform, setUpTransform, {
  /** @type {Streams.Transform["_transform"]} */
  _transform(chunk, _encoding, done) { done(null, chunk); },
});

module.exports = { Duplex, Transform, PassThrough };
