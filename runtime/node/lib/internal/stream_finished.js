// Tells what a stream is and when it is over. It may be ours, a package's copy of an older Node's, or a look-alike.

const { invalidArgType } = require("internal/errors");
const { nextTick, streamError } = require("internal/stream_base");

/** @type {(value: unknown, ...names: string[]) => boolean} */
const hasMethods = (value, ...names) => names.every(name => typeof Object(value)[name] === "function");

/** @param {Streams.Any} stream */
const hasInput = stream => hasMethods(stream, "pipe", "on") &&
  (!stream._writableState || (Boolean(stream._readableState) && stream._readableState?.readable !== false));

/** @param {Streams.Any} stream */
const hasOutput = stream => hasMethods(stream, "write", "on") &&
  (!stream._readableState || stream._writableState?.writable !== false);

/** @type {(value: unknown) => value is Streams.Any} */
const isStream = value => hasMethods(value, "on") && (hasMethods(value, "write") || hasMethods(value, "pipe"));

/** @param {unknown} value */
const isWebReadable = value => hasMethods(value, "getReader", "cancel");

/** @param {unknown} value */
const isWebWritable = value => hasMethods(value, "getWriter", "abort");

/** @param {unknown} value */
const isIterable = value =>
  typeof (Object(value)[Symbol.asyncIterator] ?? Object(value)[Symbol.iterator]) === "function";

/** @param {Streams.Any} stream */
const isDestroyed = stream =>
  (isStream(stream) ? Boolean(stream.destroyed || (stream._readableState ?? stream._writableState)?.destroyed) : null);

/**
 * Some copies of Node's streams keep only a flag in place of the error.
 * @param {Streams.Any} stream
 */
const errorOf = stream =>
  [stream?._writableState?.errored, stream?._readableState?.errored].find(error => error && typeof error !== "boolean");

/** @param {Streams.Any} stream */
function inputIsOver(stream) {
  const state = stream._readableState;
  return state ? !state.errored && (state.endEmitted || (state.ended && state.length === 0)) : stream.readableEnded;
}

/** @param {Streams.Any} stream */
function outputIsOver(stream) {
  const state = stream._writableState;
  return stream.writableFinished ||
    (state && !state.errored && (state.finished || (state.ended && state.length === 0)));
}

/** @param {Streams.Any} stream */
function isReadable(stream) {
  if (typeof stream?.readable !== "boolean") return null;
  return !isDestroyed(stream) && hasInput(stream) && stream.readable && !stream._readableState?.endEmitted;
}

/** @param {Streams.Any} stream */
function isWritable(stream) {
  if (typeof stream?.writable !== "boolean") return null;
  return !isDestroyed(stream) && hasOutput(stream) && stream.writable && !stream._writableState?.ended;
}

/** @typedef {{readable?: boolean, writable?: boolean, error?: boolean, signal?: Streams.Signal}} Watching */

/**
 * Calls back once, when the chosen sides of a stream are over, or it fails, or it closes too early.
 * @param {Streams.Any} stream
 * @param {Watching} options
 * @param {Streams.Callback} callback
 * @returns {() => void} a function that removes the listeners
 */
function watch(stream, options, callback) {
  const { _readableState: input, _writableState: output } = stream, state = output ?? input;
  const readable = options.readable ?? hasInput(stream), writable = options.writable ?? hasOutput(stream);
  // Waiting for close lets a stream release its file first, and report a failure to do so.
  let awaitsClose = Boolean(state?.autoDestroy && state.emitClose) && state?.closed === false &&
    readable === hasInput(stream) && writable === hasOutput(stream);
  let hasEnded = inputIsOver(stream), hasFinished = outputIsOver(stream), answered = false;
  let release = () => {};

  /** @type {Streams.Callback} */
  const answer = (...error) => {
    if (answered) return;
    answered = true;
    release();
    callback.apply(stream, error);
  };
  const answerWithError = () => (errorOf(stream) ? answer(errorOf(stream)) : answer());
  const sideIsOver = () => {
    awaitsClose &&= !stream.destroyed;
    if (!awaitsClose && (!readable || hasEnded) && (!writable || hasFinished)) answer();
  };
  const closed = () => {
    const isCutOff = (readable && !hasEnded && hasMethods(stream, "pause", "resume") && !inputIsOver(stream)) ||
      (writable && !hasFinished && !outputIsOver(stream));
    if (isCutOff && !errorOf(stream)) answer(streamError("ERR_STREAM_PREMATURE_CLOSE"));
    else answerWithError();
  };
  const finished = () => {
    hasFinished = true;
    sideIsOver();
  };
  const ended = () => {
    hasEnded = true;
    sideIsOver();
  };
  // A stream from before the event finish only stops being writable.
  const checkWritable = () => stream.writable || finished();
  /** @type {[string, Streams.Listener][]} */
  const listeners = writable && !output ? [["end", checkWritable], ["close", checkWritable]] : [];
  listeners.push(["end", ended], ["finish", finished], ["close", closed]);
  if (options.error !== false) listeners.push(["error", answer]);
  for (const [name, listener] of listeners) stream.on(name, listener);
  const stop = () => {
    answered = true;
    release();
    for (const [name, listener] of listeners) stream.removeListener(name, listener);
  };

  if (input?.closed || output?.closed || (!state && stream.destroyed)) nextTick(closed);
  else if (input?.errorEmitted || output?.errorEmitted) {
    if (!awaitsClose) nextTick(answerWithError);
  } else if (!readable && (!awaitsClose || isReadable(stream)) && (hasFinished || isWritable(stream) === false) &&
    !output?.pendingcb) {
    nextTick(answerWithError);
  } else if (!writable && (!awaitsClose || isWritable(stream)) && (hasEnded || isReadable(stream) === false)) {
    nextTick(answerWithError);
  }
  if (options.signal !== undefined) release = whenAborted(options.signal, answer);
  return stop;
}

/**
 * Passes an AbortError to a callback when a signal fires, or in the next tick if it already has.
 * @type {(signal: Streams.Signal, callback: Streams.Callback) => () => void}
 */
function whenAborted(signal, callback) {
  const { onAbort, abortError } = require("internal/abort");
  if (!signal?.aborted) return onAbort(signal, callback);
  nextTick(callback, abortError(signal));
  return () => {};
}

/** @type {(stream: unknown, options: Watching | Streams.Callback | null, callback?: Streams.Callback) => () => void} */
function finished(stream, options, callback) {
  if (typeof options === "function") return finished(stream, {}, options);
  if (typeof (options ?? {}) !== "object") throw invalidArgType("options", "object", options);
  if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
  if (isStream(stream)) return watch(stream, options ?? {}, callback);
  throw invalidArgType("stream", "an instance of Stream", stream);
}

/**
 * @template {Streams.Any} Given
 * @param {Streams.Signal} signal
 * @param {Given} stream
 */
function addAbortSignal(signal, stream) {
  const { onAbort, abortError } = require("internal/abort");
  if (typeof signal?.aborted !== "boolean") throw invalidArgType("signal", "an instance of AbortSignal", signal);
  if (!isStream(stream)) throw invalidArgType("stream", "an instance of Stream", stream);
  if (signal.aborted) stream.destroy?.(abortError(signal));
  else watch(stream, {}, onAbort(signal, error => stream.destroy?.(error)));
  return stream;
}

module.exports = {
  hasInput, hasOutput, isStream, isWebReadable, isWebWritable, isIterable, isDestroyed, isReadable, isWritable, errorOf,
  watch, whenAborted, finished, addAbortSignal,
};
