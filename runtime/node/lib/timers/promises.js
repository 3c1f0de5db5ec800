const { onAbort } = require("internal/abort");
const { invalidArgType } = require("internal/errors");
const { intrinsic } = require("native/util");

/** @typedef {{signal?: import("../internal/abort").Signal, ref?: boolean}} Options */

/**
 * @param {() => TimerHandle} start
 * @param {Options} options
 * @param {(error: Error) => void} fail
 * @returns {() => void} a function that stops the timer
 */
function run(start, options, fail) {
  if (typeof options !== "object" || options === null) throw invalidArgType("options", "object", options);
  const { signal, ref = true } = options;
  if (typeof ref !== "boolean") throw invalidArgType("options.ref", "boolean", ref);
  const release = onAbort(signal, error => {
    stop();
    fail(error);
  });
  const timer = start();
  if (!ref) timer.unref();
  function stop() {
    release();
    intrinsic("clearTimeout")(timer);
  }
  return stop;
}

/** @param {(fire: () => void) => TimerHandle} start @param {unknown} value @param {Options} options */
function after(start, value, options) {
  return new Promise((resolve, reject) => {
    const stop = run(() => start(() => {
      stop();
      resolve(value);
    }), options, reject);
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, options = {}) {
  return after(fire => intrinsic("setTimeout")(fire, delay), value, options);
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, options = {}) {
  return after(intrinsic("setImmediate"), value, options);
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setInterval(delay, value, options = {}) {
  /** @type {(() => void) | undefined} */
  let stop;
  const { iterator, push, fail } = require("internal/async_queue").asyncQueue(() => stop?.());
  // As in a generator, nothing starts until the first value is asked for.
  const next = iterator.next;
  iterator.next = async () => {
    stop ??= run(() => intrinsic("setInterval")(() => push(value), delay), options, fail);
    return next();
  };
  return iterator;
}

const scheduler = {
  /** @param {number} delay @param {Options} [options] */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
