// Node does the work of its asynchronous calls on other threads, and fires timers meanwhile. Ours is done at once.

const native = require("native/util");

/**
 * Lets the timers and tasks that are ready run, so that a loop of asynchronous calls cannot starve them.
 * With none ready it takes only a promise job, so a chain of such calls ends within the host's call that began it.
 * @returns {Promise<void>}
 */
function yieldToEvents() {
  return new Promise(resolve => (native.hasEvents() ? void native.intrinsic("setImmediate")(() => resolve()) : resolve()));
}

/**
 * The async calls that serve one source of events, such as a pipe. They keep the script running until unref is called.
 */
class Waits {
  /** @type {Set<number>} */
  #tasks = new Set();
  #referenced = true;

  /**
   * Runs one async call that is declared in Go. One of the two callbacks is called, unless cancel comes first.
   * @template Result
   * @param {() => Promise<Result>} call
   * @param {(result: Result) => void} succeed
   * @param {(error: unknown) => void} fail
   */
  start(call, succeed, fail) {
    const promise = call();
    const task = native.lastTask();
    this.#tasks.add(task);
    if (!this.#referenced) native.referenceTask(task, false);
    // A tick is outside the promise, so what a callback throws is an uncaught error and not a rejection.
    const { nextTick } = native.intrinsic("process");
    promise.then(
      result => nextTick(() => this.#tasks.delete(task) && succeed(result)),
      error => nextTick(() => this.#tasks.delete(task) && fail(error)));
  }

  /** @param {boolean} referenced */
  reference(referenced) {
    this.#referenced = referenced;
    for (const task of this.#tasks) native.referenceTask(task, referenced);
  }

  cancel() {
    for (const task of this.#tasks) native.cancelTask(task);
    this.#tasks.clear();
  }
}

/** A stream or a callback can have under this key the function that defers its step, in place of the usual one. */
const deferWith = Symbol("deferWith");

module.exports = { yieldToEvents, Waits, deferWith };
