// The methods that join one stream to another.

const { intrinsic } = require("native/util");
const { nextTick, fail } = require("internal/stream_base");

/**
 * Standard output and error are never ended, since the script goes on using them.
 * @param {unknown} stream
 */
const isStandard = stream => stream === intrinsic("process").stdout || stream === intrinsic("process").stderr;

/** @typedef {[Streams.Stream, string, Streams.Listener][]} Subscriptions */

/** @param {Subscriptions} subscriptions */
function unsubscribe(subscriptions) {
  for (const [stream, name, listener] of subscriptions.splice(0)) stream.removeListener(name, listener);
}

/**
 * @template {Streams.Writable} To
 * @param {Streams.Readable} source
 * @param {To} destination
 * @param {{end?: boolean} | undefined} options
 */
function pipe(source, destination, options) {
  const state = source._readableState;
  /** @type {Subscriptions} */
  const subscriptions = [];
  /** @type {(stream: Streams.Stream, name: string, listener: Streams.Listener) => void} */
  const listen = (stream, name, listener) => {
    subscriptions.push([stream, name, listener]);
    stream.on(name, listener);
  };
  let awaitsDrain = false;
  const detach = () => void source.unpipe(destination);
  const drained = () => {
    state.awaitDrainWriters?.delete(destination);
    if (!state.awaitDrainWriters?.size && source.listenerCount("data") > 0) source.resume();
  };
  const holdBack = () => {
    if (subscriptions.length === 0) return;
    (state.awaitDrainWriters ??= new Set()).add(destination);
    source.pause();
    if (!awaitsDrain) listen(destination, "drain", drained);
    awaitsDrain = true;
  };
  /** @param {unknown} error */
  const failed = error => {
    detach();
    destination.removeListener("error", failed);
    if (destination.listenerCount("error") > 0) return;
    if ((destination._writableState ?? destination._readableState)?.errorEmitted === false) fail(destination, error);
    else destination.emit("error", error);
  };

  state.pipes.push(destination);
  const ended = options?.end === false || isStandard(destination) ? detach : () => void destination.end();
  if (state.endEmitted) nextTick(ended);
  else listen(source, "end", ended);
  listen(destination, "unpipe", (from, /** @type {{hasUnpiped: boolean} | undefined} */ notice) => {
    // A stream that is piped twice to one destination is unpiped once at a time.
    if (from !== source || notice?.hasUnpiped !== false) return;
    notice.hasUnpiped = true;
    unsubscribe(subscriptions);
    if (awaitsDrain && state.awaitDrainWriters?.size && destination._writableState?.needDrain !== false) drained();
  });
  listen(source, "data", chunk => {
    if (destination.write(chunk) === false) holdBack();
  });
  subscriptions.push([destination, "error", failed]);
  destination.prependListener("error", failed);
  listen(destination, "close", detach);
  listen(destination, "finish", detach);
  destination.emit("pipe", source);
  if (destination.writableNeedDrain === true) holdBack();
  else if (!state.flowing) source.resume();
  return destination;
}

/** @type {(source: Streams.Readable, destination?: Streams.Writable) => Streams.Readable} */
function unpipe(source, destination) {
  const { pipes } = source._readableState;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (pipes.length === 0 || index < 0) return source;
  const removed = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit("unpipe", source, { hasUnpiped: false });
  return source;
}

/**
 * The method pipe of the base class, whose subclasses only emit data and end.
 * @type {(source: Streams.Any, destination: Streams.Writable, options?: {end?: boolean}) => Streams.Writable}
 */
function pipeEvents(source, destination, options) {
  const ends = options?.end !== false && !isStandard(destination);
  const stop = () => unsubscribe(subscriptions);
  /** @type {(how: "end" | "destroy") => () => void} */
  const passOn = how => () => {
    if (ends && subscriptions.length > 0) destination[how]?.();
    stop();
  };
  /** @type {(this: Streams.Stream, error: unknown) => void} */
  function failed(error) {
    stop();
    if (this.listenerCount("error") === 0) this.emit("error", error);
  }
  /** @type {Subscriptions} */
  const subscriptions = [
    [source, "data", chunk => destination.writable && destination.write(chunk) === false && source.pause?.()],
    [destination, "drain", () => source.readable && source.resume?.()],
    [source, "end", passOn("end")], [source, "close", passOn("destroy")], [destination, "close", stop],
    [source, "error", failed], [destination, "error", failed],
  ];
  for (const [stream, name, listener] of subscriptions) {
    stream[name === "error" ? "prependListener" : "on"](name, listener);
  }
  destination.emit("pipe", source);
  return destination;
}

/**
 * Has a readable stream take its data from the events of another, and its missing methods too.
 * @type {(stream: Streams.Readable, old: Streams.Any) => Streams.Readable}
 */
function wrap(stream, old) {
  let paused = false;
  old.on("data", chunk => {
    if (stream.push(chunk) || !old.pause) return;
    paused = true;
    old.pause();
  });
  old.on("end", () => stream.push(null));
  old.on("error", error => fail(stream, error));
  for (const name of ["close", "destroy"]) old.on(name, () => stream.destroy());
  stream._read = () => {
    if (!paused) return;
    paused = false;
    old.resume?.();
  };
  for (const [name, method] of Object.entries(old)) {
    if (typeof method === "function" && !(name in stream)) Reflect.set(stream, name, method.bind(old));
  }
  return stream;
}

module.exports = { isStandard, pipe, unpipe, pipeEvents, wrap };
