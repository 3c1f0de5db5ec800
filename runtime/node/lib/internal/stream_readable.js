// Readable. Packages depend on the tick in which each event comes, so the tests compare that order with Node's.

const { Buffer } = require("buffer");
const { outOfRange } = require("internal/errors");
const { store, available, take } = require("internal/stream_buffer");
const {
  Stream, nextTick, streamError, wrongChunk, defineClass, newState, setUpStream, fail, destroyable,
} = require("internal/stream_base");

const largestRead = 2 ** 30;

/** @type {(options: Streams.Options, isDuplex: boolean) => Streams.ReadableState} */
function readableState(options, isDuplex) {
  const encoding = options.encoding || null;
  return Object.assign(newState(options, "readable", isDuplex), {
    buffer: [], flowing: null, paused: null, reading: false, readingMore: false, needReadable: false,
    emittedReadable: false, readableListening: false, resumeScheduled: false, dataEmitted: false, endEmitted: false,
    pipes: [], awaitDrainWriters: null, decoder: encoding ? newDecoder(encoding) : null, encoding,
  });
}

/** @param {string} [encoding] */
const newDecoder = encoding => new (require("string_decoder").StringDecoder)(encoding);

/** @type {(stream: Streams.Readable, given: Streams.Chunk, encoding?: string, atFront?: boolean) => boolean} */
function add(stream, given, encoding, atFront = false) {
  const state = stream._readableState;
  if (given === null) {
    state.reading = false;
    endInput(stream, state);
    return false;
  }
  let chunk = given, isDecoded = false;
  if (state.objectMode) {
    isDecoded = Boolean(encoding);
  } else if (typeof chunk === "string") {
    const used = encoding || state.defaultEncoding;
    isDecoded = used === state.encoding;
    if (!isDecoded) chunk = Buffer.from(chunk, used);
    if (!isDecoded && atFront && state.encoding) chunk = chunk.toString(state.encoding);
  } else if (ArrayBuffer.isView(chunk)) {
    if (!(chunk instanceof Buffer)) chunk = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  } else if (chunk !== undefined) {
    fail(stream, wrongChunk(chunk));
    return false;
  }
  if (!state.objectMode && !chunk?.length) {
    if (!atFront) {
      state.reading = false;
      readAhead(stream);
    }
  } else if (atFront ? state.endEmitted : state.ended) {
    fail(stream, streamError(atFront ? "ERR_STREAM_UNSHIFT_AFTER_END_EVENT" : "ERR_STREAM_PUSH_AFTER_EOF"));
    return false;
  } else if (state.destroyed || state.errored) {
    return false;
  } else {
    if (!atFront) state.reading = false;
    if (!atFront && state.decoder && !isDecoded) chunk = state.decoder.write(chunk);
    if (state.objectMode || chunk.length > 0) deliver(stream, state, chunk, atFront);
    readAhead(stream);
  }
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

/** @type {(stream: Streams.Readable, state: Streams.ReadableState, chunk: Streams.Chunk, atFront: boolean) => void} */
function deliver(stream, state, chunk, atFront) {
  if (state.flowing && state.length === 0 && !state.sync && stream._events.data) {
    state.awaitDrainWriters = null;
    state.dataEmitted = true;
    stream.emit("data", chunk);
    return;
  }
  store(state, chunk, atFront);
  if (state.needReadable) announce(stream);
}

/** @type {(stream: Streams.Readable, state: Streams.ReadableState) => void} */
function endInput(stream, state) {
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) store(state, rest, false);
  state.ended = true;
  if (state.sync) {
    announce(stream);
    return;
  }
  state.needReadable = false;
  state.emittedReadable = true;
  emitReadable(stream);
}

/**
 * Has the event readable come in the next tick, once.
 * @param {Streams.Readable} stream
 */
function announce(stream) {
  const state = stream._readableState;
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(emitReadable, stream);
}

/** @param {Streams.Readable} stream */
function emitReadable(stream) {
  const state = stream._readableState;
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  flow(stream);
}

/** @param {Streams.Readable} stream */
function flow(stream) {
  const state = stream._readableState;
  while (state.flowing && stream.read() !== null);
}

/**
 * Fills the buffer in the next tick.
 * @param {Streams.Readable} stream
 */
function readAhead(stream) {
  const state = stream._readableState;
  if (state.readingMore || !state.constructed) return;
  state.readingMore = true;
  nextTick(fillBuffer, stream);
}

/** @param {Streams.Readable} stream */
function fillBuffer(stream) {
  const state = stream._readableState;
  while (!state.ended && !state.reading && (state.length < state.highWaterMark || (state.flowing && !state.length))) {
    const before = state.length;
    stream.read(0);
    if (state.length === before) break;
  }
  state.readingMore = false;
}

/** @param {Streams.Readable} stream */
function endSoon(stream) {
  if (!stream._readableState.endEmitted) nextTick(emitEnd, stream);
}

/** @param {Streams.Readable & Streams.Any} stream */
function emitEnd(stream) {
  const { _readableState: state, _writableState: output } = stream;
  // A chunk may have been put back meanwhile.
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  if (stream.writable && stream.allowHalfOpen === false) {
    nextTick(() => stream.writable && stream.end?.());
  } else if (state.autoDestroy && (!output || (output.autoDestroy && (output.finished || output.writable === false)))) {
    stream.destroy();
  }
}

/** @type {(stream: Streams.Readable, state: Streams.ReadableState) => void} */
function askSource(stream, state) {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

/**
 * Chooses between flowing and waiting, after a listener of readable has gone.
 * @param {Streams.Readable} stream
 */
function chooseMode(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && state.paused === false) state.flowing = true;
  else if (stream.listenerCount("data") > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

/** @param {Streams.Readable} stream */
function startFlowing(stream) {
  const state = stream._readableState;
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit("resume");
  flow(stream);
  if (state.flowing && !state.reading) stream.read(0);
}

/** @type {Streams.Members<Streams.Readable>} */
const members = {
  _read() { throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_read()"); },
  push(chunk, encoding) { return add(this, chunk, encoding); },
  unshift(chunk, encoding) { return add(this, chunk, encoding, true); },

  read(given) {
    const state = this._readableState;
    const wanted = given === undefined ? NaN : Math.trunc(given);
    if (wanted > largestRead) throw outOfRange("size", "<= 1GiB", wanted);
    if (wanted > state.highWaterMark) state.highWaterMark = wanted === 1 ? 1 : 2 ** (32 - Math.clz32(wanted - 1));
    if (wanted !== 0) state.emittedReadable = false;
    const isFull = state.length > 0 && state.length >= state.highWaterMark;
    let size = available(state, wanted);
    if (wanted === 0 && state.needReadable && (isFull || state.ended)) {
      if (state.length === 0) endSoon(this);
      else announce(this);
      return null;
    } else if (size === 0 && state.ended) {
      if (state.length === 0) endSoon(this);
      return null;
    }
    const isLow = state.needReadable || state.length === 0 || state.length - size < state.highWaterMark;
    if (isLow && state.constructed && !(state.ended || state.reading || state.destroyed || state.errored)) {
      askSource(this, state);
      if (!state.reading) size = available(state, wanted);
    }
    if (state.length === 0) size = 0;
    const chunk = size > 0 ? take(state, size) : null;
    if (size > 0) state.awaitDrainWriters = null;
    else if (state.length <= state.highWaterMark) state.needReadable = true;
    if (state.length === 0 && !state.ended) state.needReadable = true;
    if (state.length === 0 && state.ended && wanted !== size) endSoon(this);
    if (size > 0 && !state.errorEmitted && !state.closeEmitted) {
      state.dataEmitted = true;
      this.emit("data", chunk);
    }
    return chunk;
  },

  setEncoding(encoding) {
    const state = this._readableState, decoder = newDecoder(encoding);
    const held = state.buffer.map(chunk => decoder.write(chunk)).join("");
    Object.assign(state, { decoder, encoding: decoder.encoding, buffer: [], length: 0 });
    if (held) store(state, held, false);
    return this;
  },

  on(name, listener) {
    Stream.prototype.on.call(this, name, listener);
    const state = this._readableState;
    if (name === "data") {
      state.readableListening ||= this.listenerCount("readable") > 0;
      if (state.flowing !== false) this.resume();
    } else if (name === "readable" && !state.endEmitted && !state.readableListening) {
      Object.assign(state, { readableListening: true, needReadable: true, flowing: false, emittedReadable: false });
      if (state.length > 0) announce(this);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },
  removeListener(name, listener) {
    Stream.prototype.removeListener.call(this, name, listener);
    if (name === "readable") nextTick(chooseMode, this);
    return this;
  },
  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === "readable" || names[0] === undefined) nextTick(chooseMode, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) nextTick(startFlowing, this);
      state.resumeScheduled = true;
    }
    state.paused = false;
    return this;
  },
  pause() {
    const state = this._readableState;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    state.paused = true;
    return this;
  },
  isPaused() { return this._readableState.paused === true || this._readableState.flowing === false; },

  pipe(destination, options) { return require("internal/stream_pipe").pipe(this, destination, options); },
  unpipe(destination) { return require("internal/stream_pipe").unpipe(this, destination); },
  wrap(old) { return require("internal/stream_pipe").wrap(this, old); },
  iterator(options) { return require("internal/stream_iteration").iterate(this, options); },
  [Symbol.asyncIterator]() { return require("internal/stream_iteration").iterate(this); },

  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) { if (this._readableState) this._readableState.readable = Boolean(value); },
  get readableFlowing() { return this._readableState.flowing; },
  set readableFlowing(value) { if (this._readableState) this._readableState.flowing = value; },
  get readableAborted() {
    const state = this._readableState;
    return state.readable !== false && Boolean(state.destroyed || state.errored) && !state.endEmitted;
  },
  get readableDidRead() { return this._readableState.dataEmitted; },
  get readableEnded() { return this._readableState?.endEmitted ?? false; },
  get readableEncoding() { return this._readableState?.encoding ?? null; },
  get readableLength() { return this._readableState.length; },
  get readableBuffer() { return this._readableState?.buffer; },
  get readableHighWaterMark() { return this._readableState.highWaterMark; },
  get readableObjectMode() { return this._readableState?.objectMode ?? false; },
};

const operators = Object.fromEntries([
  "map", "filter", "flatMap", "drop", "take", "asIndexedPairs", "compose", "forEach", "toArray", "some", "every",
  "find", "reduce",
].map(name => [name, /** @type {(this: unknown, ...args: unknown[]) => unknown} */ (function (...args) {
  return Reflect.get(require("internal/stream_operators"), name)(this, ...args);
})]));

/** @param {Streams.Readable} stream */
function startReading(stream) {
  if (stream._readableState.needReadable) readAhead(stream);
}

/** @type {typeof Streams.Readable} */
const Readable = defineClass("Readable", Stream, (self, options) => {
  self._readableState = readableState(options, Boolean(self._writableState));
  setUpStream(self, options, ["read"], () => startReading(self));
}, destroyable, members, { addListener: members.on, off: members.removeListener }, operators);

Readable.from = (source, options) => require("internal/stream_iteration").readableFrom(Readable, source, options);

module.exports = { Readable, readableState, startReading };
