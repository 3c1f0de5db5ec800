// What readable and writable streams share: their base class, their options, and the steps from construction to close.

const EventEmitter = require("events");
const { intrinsic } = require("native/util");
const { codedError, invalidArgType, invalidArgValue, outOfRange } = require("internal/errors");
const { deferWith } = require("internal/event_loop");
const { requireEncoding } = require("internal/encodings");

const { nextTick } = intrinsic("process");

const messages = {
  ERR_MULTIPLE_CALLBACK: "Callback called multiple times",
  ERR_STREAM_PREMATURE_CLOSE: "Premature close",
  ERR_STREAM_CANNOT_PIPE: "Cannot pipe, not readable",
  ERR_STREAM_WRITE_AFTER_END: "write after end",
  ERR_STREAM_PUSH_AFTER_EOF: "stream.push() after EOF",
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: "stream.unshift() after end event",
  ERR_STREAM_DESTROYED: "Cannot call % after a stream was destroyed",
  ERR_STREAM_ALREADY_FINISHED: "Cannot call % after a stream was finished",
  ERR_METHOD_NOT_IMPLEMENTED: "The % method is not implemented",
};

/** @type {(code: keyof messages, subject?: string) => Streams.Failure} */
const streamError = (code, subject = "") => codedError(Error, code, messages[code].replace("%", subject));

const nullError = () => codedError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");

/** @param {unknown} chunk */
const wrongChunk = chunk =>
  invalidArgType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);

/** The error of a stream that its reader has left, which has no signal to give a cause. */
const abandoned = () =>
  Object.assign(codedError(Error, "ABORT_ERR", "The operation was aborted"), { name: "AbortError" });

/**
 * Makes a class that can also be called, with or without an object to set up.
 * @template {new (options?: Streams.Options) => object} Class
 * @param {string} name
 * @param {Function} parent
 * @param {(self: InstanceType<Class>, options: Streams.Options) => void} setUp
 * @param {object[]} memberSets
 * @returns {Class}
 */
function defineClass(name, parent, setUp, ...memberSets) {
  /** @type {(this: unknown, options?: Streams.Options) => unknown} */
  const constructor = function (options) {
    if (!(this instanceof constructor)) return Reflect.construct(constructor, [options]);
    setUp(/** @type {InstanceType<Class>} */ (this), options ?? {});
    return undefined;
  };
  Object.defineProperty(constructor, "name", { value: name });
  Object.setPrototypeOf(constructor, parent);
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
  for (const members of memberSets) {
    const descriptors = Object.getOwnPropertyDescriptors(members);
    for (const descriptor of Object.values(descriptors)) descriptor.enumerable = !descriptor.get;
    Object.defineProperties(constructor.prototype, descriptors);
  }
  return /** @type {Class} */ (/** @type {unknown} */ (constructor));
}

/** @type {typeof Streams.Stream} */
const Stream = defineClass("Stream", EventEmitter, (self, options) => Reflect.apply(EventEmitter, self, [options]), {
  /** @type {(this: Streams.Any, destination: Streams.Writable, options?: {end?: boolean}) => unknown} */
  pipe(destination, options) { return require("internal/stream_pipe").pipeEvents(this, destination, options); },
});

const defaultMarks = { bytes: 16 * 1024, objects: 16 };

/** @param {boolean} objectMode */
const getDefaultHighWaterMark = objectMode => defaultMarks[objectMode ? "objects" : "bytes"];

/** @type {(objectMode: boolean, mark: number) => void} */
function setDefaultHighWaterMark(objectMode, mark) {
  if (typeof mark !== "number") throw invalidArgType("value", "number", mark);
  if (!Number.isInteger(mark) || mark < 0) throw outOfRange("value", "an integer >= 0", mark);
  defaultMarks[objectMode ? "objects" : "bytes"] = mark;
}

/**
 * @param {Streams.Options} options
 * @param {"readable" | "writable"} side
 * @param {boolean} isDuplex Only a duplex stream has the options that begin with the name of a side.
 * @returns {Streams.State}
 */
function newState(options, side, isDuplex) {
  const objectMode = Boolean(options.objectMode || (isDuplex && options[`${side}ObjectMode`]));
  const markName = isDuplex && (options.highWaterMark ?? null) === null ? /** @type {const} */ (`${side}HighWaterMark`)
    : "highWaterMark";
  const highWaterMark = options[markName] ?? getDefaultHighWaterMark(objectMode);
  if (!Number.isInteger(highWaterMark) || highWaterMark < 0) {
    throw invalidArgValue(`options.${markName}`, highWaterMark);
  }
  const defaultEncoding = options.defaultEncoding ?? "utf8";
  if (defaultEncoding !== "utf8") requireEncoding(defaultEncoding);
  return {
    objectMode, highWaterMark, defaultEncoding, length: 0, sync: true, ended: false, constructed: true,
    destroyed: false, closed: false, errored: null, errorEmitted: false, closeEmitted: false,
    emitClose: options.emitClose !== false, autoDestroy: options.autoDestroy !== false,
  };
}

/** @type {(stream: Streams.Stream) => Streams.State[]} */
const statesOf = stream => [stream._writableState, stream._readableState].filter(state => state !== undefined);

/**
 * @param {Streams.Stream} stream
 * @param {"constructed" | "destroyed" | "closed" | "errorEmitted" | "closeEmitted"} flag
 */
function mark(stream, flag) {
  for (const state of statesOf(stream)) state[flag] = true;
}

/** @type {(stream: Streams.Stream, error: unknown) => void} */
function keepFirstError(stream, error) {
  if (error) for (const state of statesOf(stream)) state.errored ||= /** @type {Error} */ (error);
}

/** @type {(stream: Streams.Stream, error: unknown) => void} */
function emitErrorOnce(stream, error) {
  if (statesOf(stream).some(state => state.errorEmitted)) return;
  mark(stream, "errorEmitted");
  stream.emit("error", error);
}

/**
 * Takes over the methods that the options give, and runs _construct.
 * @param {Streams.Destroyable} stream
 * @param {Streams.Options} options
 * @param {(keyof Streams.Options)[]} methods
 * @param {() => void} start is called when a stream that has _construct is ready
 */
function setUpStream(stream, options, methods, start) {
  for (const name of [...methods, "destroy", "construct"]) {
    const method = Reflect.get(options, name);
    if (typeof method === "function") Reflect.set(stream, `_${name}`, method);
  }
  Reflect.apply(EventEmitter, stream, [options]);
  if (options.signal) require("internal/stream_finished").addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function") return;
  const states = statesOf(stream);
  for (const state of states) state.constructed = false;
  /** @param {unknown} error */
  const constructed = error => {
    if (states[0].constructed) return fail(stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
    mark(stream, "constructed");
    if (states[0].destroyed) return states[0].destroyLater?.(/** @type {Error} */ (error));
    return error ? fail(stream, error, true) : start();
  };
  (Reflect.get(stream, deferWith) ?? nextTick)(() => {
    try {
      stream._construct?.(error => nextTick(constructed, error));
    } catch (error) {
      nextTick(constructed, error);
    }
  });
}

/**
 * Reports an error of the stream's own, which destroys it unless autoDestroy is off.
 * @param {Streams.Destroyable} stream
 * @param {unknown} error
 * @param {boolean} [later] says that the script's call is still on the stack, so the event must wait
 */
function fail(stream, error, later) {
  const states = statesOf(stream);
  if (states.some(state => state.destroyed)) return;
  if (states.some(state => state.autoDestroy)) {
    stream.destroy(error);
    return;
  }
  keepFirstError(stream, error);
  if (later) nextTick(emitErrorOnce, stream, error);
  else emitErrorOnce(stream, error);
}

/** @type {(stream: Streams.Destroyable, cause: unknown, done?: Streams.Callback) => void} */
function close(stream, cause, done) {
  let called = false;
  /** @param {unknown} error */
  const closed = error => {
    if (called) return;
    called = true;
    keepFirstError(stream, error);
    mark(stream, "closed");
    if (typeof done === "function") done(/** @type {Error} */ (error));
    nextTick(() => {
      if (error) emitErrorOnce(stream, error);
      mark(stream, "closeEmitted");
      if (statesOf(stream).some(state => state.emitClose)) stream.emit("close");
    });
  };
  try {
    stream._destroy(/** @type {Error} */ (cause) || null, closed);
  } catch (error) {
    closed(error);
  }
}

/** @type {Streams.Members<Streams.Destroyable>} */
const destroyable = {
  destroy(error, done) {
    const states = statesOf(this);
    if (states.some(state => state.destroyed)) {
      if (typeof done === "function") done();
      return this;
    }
    keepFirstError(this, error);
    mark(this, "destroyed");
    if (states[0].constructed) close(this, error, done);
    else states[0].destroyLater = failure => close(this, error || failure, done);
    return this;
  },
  _destroy(error, done) { done(error); },
  _undestroy() {
    const { _readableState: input, _writableState: output } = this;
    const open = { constructed: true, destroyed: false, closed: false, errored: null, errorEmitted: false };
    for (const state of statesOf(this)) Object.assign(state, open, { closeEmitted: false, ended: false });
    if (input) Object.assign(input, { reading: false, endEmitted: false });
    if (output) Object.assign(output, { ending: false, finalCalled: false, prefinished: false, finished: false });
  },
  get destroyed() { return (this._readableState ?? this._writableState)?.destroyed ?? false; },
  // Packages that were written before streams had this property assign their own.
  set destroyed(value) { for (const state of statesOf(this)) state.destroyed = value; },
  get closed() { return (this._readableState ?? this._writableState)?.closed ?? false; },
  get errored() { return (this._readableState ?? this._writableState)?.errored ?? null; },
};

Object.assign(destroyable, {
  /** @type {(this: Streams.Destroyable, error: unknown) => void} */
  [EventEmitter.captureRejectionSymbol](error) { this.destroy(error); },
  /** @this {Streams.Any & Streams.Destroyable} */
  [Symbol.for("Symbol.asyncDispose")]() {
    const error = this.destroyed || (this.readableEnded ?? this.writableFinished) ? null : abandoned();
    this.destroy(error);
    return new Promise((resolve, reject) => {
      require("internal/stream_finished")
        .finished(this, failure => (failure && failure !== error ? reject(failure) : resolve(null)));
    });
  },
});

/**
 * Destroys a stream of any age or make.
 * @param {Streams.Any} stream
 * @param {unknown} [error] By default a stream that has not finished is given an AbortError.
 */
function destroyAny(stream, error) {
  if (stream.destroyed) return;
  const unfinished = (stream.readable && !stream.readableEnded) || (stream.writable && !stream.writableFinished);
  const cause = error || (unfinished ? abandoned() : error);
  const { close } = /** @type {{close?: () => void}} */ (stream);
  if (typeof stream.destroy === "function") stream.destroy(cause);
  else if (typeof close === "function") close.call(stream);
  else {
    nextTick(() => {
      if (cause) stream.emit("error", cause);
      stream.emit("close");
    });
  }
}

module.exports = {
  Stream, nextTick, streamError, nullError, wrongChunk, abandoned, defineClass, newState, setUpStream, keepFirstError,
  fail, destroyable, destroyAny, getDefaultHighWaterMark, setDefaultHighWaterMark,
};
