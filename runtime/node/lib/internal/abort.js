const { codedError, invalidArgType } = require("internal/errors");

/**
 * The part of an AbortSignal that is used here. A package has to supply the class.
 * @typedef {object} Signal
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {(name: "abort", listener: () => void) => void} addEventListener
 * @property {(name: "abort", listener: () => void) => void} removeEventListener
 */

/** @param {Signal} signal */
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
  if (typeof signal?.aborted !== "boolean") throw invalidArgType("options.signal", "AbortSignal", signal);
  if (signal.aborted) throw abortError(signal);
  const listener = () => void fail(abortError(signal));
  signal.addEventListener("abort", listener);
  return () => signal.removeEventListener("abort", listener);
};

exports.abortError = abortError;
