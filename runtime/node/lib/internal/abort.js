const { codedError, invalidArgType } = require("internal/errors");

/**
 * The part of an AbortSignal that is used here. A package may supply its own class.
 * @typedef {object} Signal
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {(name: "abort", listener: () => void, options?: object) => void} addEventListener
 * @property {(name: "abort", listener: () => void) => void} removeEventListener
 */

/** goja lacks Symbol.dispose, and esbuild compiles `using` to fall back on this symbol. */
const dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");

/** @param {string} name @param {Signal} signal */
function checkSignal(name, signal) {
  if (typeof signal?.aborted !== "boolean") throw invalidArgType(name, "an instance of AbortSignal", signal);
}

/** @param {{reason: unknown}} signal */
function abortError(signal) {
  const error = codedError(Error, "ABORT_ERR", "The operation was aborted");
  return Object.assign(error, { name: "AbortError", cause: signal.reason });
}

/**
 * Passes an AbortError to fail when the signal fires, and throws one if it already has.
 * @param {Signal | undefined} signal
 * @param {(error: Error) => unknown} fail
 * @returns {() => void} a function that stops listening
 */
exports.onAbort = (signal, fail) => {
  if (signal === undefined) return () => {};
  checkSignal("options.signal", signal);
  if (signal.aborted) throw abortError(signal);
  return require("internal/event_target").listenForAbort(signal, () => void fail(abortError(signal)));
};

/** @param {Signal} signal @param {() => void} listener */
exports.addAbortListener = (signal, listener) => {
  checkSignal("signal", signal);
  if (typeof listener !== "function") throw invalidArgType("listener", "function", listener);
  if (!signal.aborted) return { [dispose]: require("internal/event_target").listenForAbort(signal, listener) };
  void Promise.resolve().then(() => listener());
  return { [dispose]() {} };
};

/** @param {Signal} signal @param {object} resource */
exports.aborted = async (signal, resource) => {
  checkSignal("signal", signal);
  if (Object(resource) !== resource) throw invalidArgType("resource", "object", resource);
  if (!signal.aborted) await new Promise(resolve => exports.addAbortListener(signal, () => resolve(undefined)));
};

exports.abortError = abortError;
exports.checkSignal = checkSignal;
