// Writable. Packages depend on the tick in which each callback and event comes, so the tests compare that with Node.

const { Buffer } = require("buffer");
const { requireEncoding } = require("internal/encodings");
const {
  Stream, nextTick, streamError, nullError, wrongChunk, defineClass, newState, setUpStream, keepFirstError, fail,
  destroyable,
} = require("internal/stream_base");

/** @type {Streams.Callback} */
const ignore = () => {};

/** @type {(stream: Streams.Writable, options: Streams.Options, isDuplex: boolean) => Streams.WritableState} */
function writableState(stream, options, isDuplex) {
  return Object.assign(newState(options, "writable", isDuplex), {
    buffered: [], bufferProcessing: false, decodeStrings: options.decodeStrings !== false, corked: 0,
    writing: false, writelen: 0, writecb: null, pendingcb: 0, completed: null, needDrain: false,
    ending: false, finalCalled: false, prefinished: false, finished: false, endCallbacks: [],
    /** @type {Streams.Callback} */
    onwrite: error => written(stream, error),
  });
}

/**
 * Begins or queues a write. It gives whether there is room for more, or the error of a stream that takes no more.
 * @type {(stream: Streams.Writable, chunk: Streams.Chunk, encoding: unknown, done?: unknown) => boolean | Error}
 */
function accept(stream, given, givenEncoding, done) {
  const state = stream._writableState;
  const last = typeof givenEncoding === "function" ? givenEncoding : done;
  const callback = typeof last === "function" ? /** @type {Streams.Callback} */ (last) : ignore;
  let chunk = given;
  let encoding = givenEncoding && givenEncoding !== last ? String(givenEncoding) : state.defaultEncoding;
  if (chunk === null) throw nullError();
  if (!state.objectMode) {
    if (encoding !== "utf8" && encoding !== "buffer") requireEncoding(encoding);
    if (typeof chunk !== "string" && !(chunk instanceof Buffer)) {
      if (!ArrayBuffer.isView(chunk)) throw wrongChunk(chunk);
      chunk = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    }
    if (typeof chunk === "string" && state.decodeStrings) chunk = Buffer.from(chunk, encoding);
    if (typeof chunk !== "string") encoding = "buffer";
  }
  if (state.ending || state.destroyed) {
    const error = streamError(state.ending ? "ERR_STREAM_WRITE_AFTER_END" : "ERR_STREAM_DESTROYED", "write");
    nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  const size = state.objectMode ? 1 : chunk.length;
  state.pendingcb++;
  state.length += size;
  if (state.writing || state.corked || state.errored || !state.constructed) {
    state.buffered.push({ chunk, encoding, callback });
  } else {
    begin(state, size, callback);
    stream._write(chunk, encoding, state.onwrite);
    state.sync = false;
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

/** @type {(state: Streams.WritableState, size: number, callback: Streams.Callback) => void} */
function begin(state, size, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
}

/** @type {(stream: Streams.Writable, error: unknown) => void} */
function written(stream, error) {
  const state = stream._writableState;
  const { sync, writecb: callback } = state;
  if (!callback) {
    fail(stream, streamError("ERR_MULTIPLE_CALLBACK"));
    return;
  }
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  if (error) {
    keepFirstError(stream, error);
    if (sync) nextTick(reportFailure, stream, error, callback);
    else reportFailure(stream, error, callback);
    return;
  }
  if (state.buffered.length > 0) writeQueued(stream);
  if (sync) reportLater(stream, state, callback);
  else report(stream, 1, callback);
}

/**
 * Many writes that finish at once share a tick, so that a loop of them holds no memory. One that nothing waits for
 * needs none.
 * @type {(stream: Streams.Writable, state: Streams.WritableState, callback: Streams.Callback) => void}
 */
function reportLater(stream, state, callback) {
  if (callback === ignore && !state.objectMode && !state.destroyed && !(state.needDrain && state.length === 0)) {
    state.pendingcb--;
    finishIfDone(stream, true);
    return;
  } else if (state.completed?.callback === callback) {
    state.completed.count++;
    return;
  }
  const completed = { count: 1, callback };
  state.completed = completed;
  nextTick(() => {
    state.completed = null;
    report(stream, completed.count, callback);
  });
}

/** @type {(stream: Streams.Writable, count: number, callback: Streams.Callback) => void} */
function report(stream, count, callback) {
  const state = stream._writableState;
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (let i = 0; i < count; i++) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) failQueued(state);
  if (state.ending) finishIfDone(stream, true);
}

/** @type {(stream: Streams.Writable, error: unknown, callback: Streams.Callback) => void} */
function reportFailure(stream, error, callback) {
  stream._writableState.pendingcb--;
  callback(/** @type {Error} */ (error));
  failQueued(stream._writableState);
  fail(stream, error);
}

/** @param {Streams.WritableState} state */
function failQueued(state) {
  if (state.writing) return;
  for (const { chunk, callback } of state.buffered.splice(0)) {
    state.length -= state.objectMode ? 1 : chunk.length;
    if (callback !== ignore) callback(state.errored ?? streamError("ERR_STREAM_DESTROYED", "write"));
  }
  for (const callback of state.endCallbacks.splice(0)) {
    callback(state.errored ?? streamError("ERR_STREAM_DESTROYED", "end"));
  }
}

/** @param {Streams.Writable} stream */
function writeQueued(stream) {
  const state = stream._writableState;
  const count = state.buffered.length;
  if (count === 0 || state.corked || state.bufferProcessing || state.destroyed || !state.constructed) return;
  state.bufferProcessing = true;
  if (count > 1 && stream._writev) {
    const writes = state.buffered.splice(0), waiting = writes.filter(write => write.callback !== ignore);
    state.pendingcb -= count - 1;
    begin(state, state.length, waiting.length > 0 ? error => waiting.forEach(write => write.callback(error)) : ignore);
    stream._writev(writes, state.onwrite);
    state.sync = false;
  } else {
    do {
      const { chunk, encoding, callback } = /** @type {Streams.Write} */ (state.buffered.shift());
      begin(state, state.objectMode ? 1 : chunk.length, callback);
      if (state.destroyed) state.onwrite(streamError("ERR_STREAM_DESTROYED", "write"));
      else stream._write(chunk, encoding, state.onwrite);
      state.sync = false;
    } while (state.buffered.length > 0 && !state.writing);
  }
  state.bufferProcessing = false;
}

/** @param {Streams.WritableState} state */
const isDone = state => state.ending && state.constructed && state.length === 0 && state.buffered.length === 0 &&
  !(state.writing || state.finished || state.destroyed || state.errored || state.errorEmitted || state.closeEmitted);

/** @type {(stream: Streams.Writable, later: boolean) => void} */
function finishIfDone(stream, later) {
  const state = stream._writableState;
  if (!isDone(state)) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === "function") runFinal(stream, state);
    else prefinish(stream);
  }
  if (state.pendingcb > 0 || (!later && !isDone(state))) return;
  state.pendingcb++;
  if (later) nextTick(finishIfStillDone, stream);
  else finish(stream);
}

/** @param {Streams.Writable} stream */
function finishIfStillDone(stream) {
  if (isDone(stream._writableState)) finish(stream);
  else stream._writableState.pendingcb--;
}

/** @param {Streams.Writable} stream */
function prefinish(stream) {
  stream._writableState.prefinished = true;
  stream.emit("prefinish");
}

/** @type {(stream: Streams.Writable, state: Streams.WritableState) => void} */
function runFinal(stream, state) {
  let called = false;
  /** @param {unknown} error */
  const done = error => {
    if (called) {
      fail(stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
      return;
    }
    called = true;
    state.pendingcb--;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(/** @type {Error} */ (error));
      fail(stream, error, state.sync);
    } else if (isDone(state)) {
      prefinish(stream);
      state.pendingcb++;
      nextTick(finish, stream);
    }
  };
  state.finalCalled = state.sync = true;
  state.pendingcb++;
  try {
    stream._final?.(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

/** @param {Streams.Writable} stream */
function finish(stream) {
  const { _writableState: state, _readableState: input } = stream;
  state.pendingcb--;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit("finish");
  if (state.autoDestroy && (!input || (input.autoDestroy && (input.endEmitted || input.readable === false)))) {
    stream.destroy();
  }
}

/** @type {Streams.Members<Streams.Writable>} */
const writableMembers = {
  _write(chunk, encoding, done) {
    if (!this._writev) throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_write()");
    this._writev([{ chunk, encoding, callback: ignore }], done);
  },
  write(chunk, encoding, done) { return accept(this, chunk, encoding, done) === true; },

  end(...args) {
    const state = this._writableState;
    const place = args.slice(0, 3).findIndex(arg => typeof arg === "function");
    const callback = /** @type {Streams.Callback | undefined} */ (args[place]);
    const [chunk, encoding] = place < 0 ? args : args.slice(0, place);
    const accepted = chunk === undefined || chunk === null || accept(this, chunk, encoding);
    let error = typeof accepted === "boolean" ? null : accepted;
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.errored && !state.ending) {
      state.ending = true;
      finishIfDone(this, true);
      state.ended = true;
    } else if (!error && (state.finished || state.destroyed)) {
      error = streamError(state.finished ? "ERR_STREAM_ALREADY_FINISHED" : "ERR_STREAM_DESTROYED", "end");
    }
    if (callback && (error || state.errored || state.finished)) nextTick(callback, error ?? state.errored);
    else if (callback) state.endCallbacks.push(callback);
    return this;
  },

  destroy(error, done) {
    const state = this._writableState;
    if (!state.destroyed && (state.buffered.length > 0 || state.endCallbacks.length > 0)) nextTick(failQueued, state);
    destroyable.destroy?.call(this, error, done);
    return this;
  },
  cork() { this._writableState.corked++; },
  uncork() {
    const state = this._writableState;
    if (!state.corked) return;
    state.corked--;
    if (!state.writing) writeQueued(this);
  },
  setDefaultEncoding(encoding) {
    requireEncoding(encoding ?? null);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },

  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) { if (this._writableState) this._writableState.writable = Boolean(value); },
  get writableAborted() {
    const state = this._writableState;
    return state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state) && state.needDrain && !state.destroyed && !state.ending;
  },
  get writableEnded() { return this._writableState?.ending ?? false; },
  get writableFinished() { return this._writableState?.finished ?? false; },
  get writableCorked() { return this._writableState?.corked ?? 0; },
  get writableLength() { return this._writableState?.length; },
  get writableBuffer() { return this._writableState?.buffered; },
  get writableHighWaterMark() { return this._writableState?.highWaterMark; },
  get writableObjectMode() { return this._writableState?.objectMode ?? false; },
};

/** @param {Streams.Writable} stream */
function startWriting(stream) {
  if (!stream._writableState.writing) writeQueued(stream);
  finishIfDone(stream, false);
}

/** @type {typeof Streams.Writable} */
const Writable = defineClass("Writable", Stream, (self, options) => {
  self._writableState = writableState(self, options, Boolean(self._readableState));
  setUpStream(self, options, ["write", "writev", "final"], () => startWriting(self));
}, destroyable, writableMembers, {
  /** @this {Streams.Writable} */
  pipe() { fail(this, streamError("ERR_STREAM_CANNOT_PIPE")); },
});

// A duplex stream is writable too, though it inherits from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @type {(this: Function, value: Streams.Stream) => boolean} */
  value(value) {
    return Function.prototype[Symbol.hasInstance].call(this, value) ||
      (this === Writable && value instanceof Stream && value._writableState?.endCallbacks !== undefined);
  },
});

module.exports = { Writable, writableState, writableMembers, startWriting };
