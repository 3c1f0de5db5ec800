// https://dom.spec.whatwg.org/#aborting-ongoing-activities

const { DOMException } = require("internal/dom_exception");
const { invalidArgType, outOfRange } = require("internal/errors");
const { Event, EventTarget, state } = require("internal/event_target");
const { checkInternal, defineInterface, internal } = require("internal/webidl");
const { intrinsic } = require("native/util");

const abort = Symbol("abort");

class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {((event: InstanceType<typeof Event>) => unknown) | null | undefined} */
  #onabort;
  /** @type {Set<AbortSignal> | undefined} The signals that AbortSignal.any made this one follow. */
  #sources;
  /** @type {Set<AbortSignal>} */
  #followers = new Set();

  /** @param {unknown} key */
  constructor(key) {
    checkInternal(key);
    super();
  }

  get aborted() { return this.#aborted; }
  get reason() { return this.#reason; }
  throwIfAborted() { if (this.#aborted) throw this.#reason; }

  get onabort() { return this.#onabort ?? null; }
  set onabort(handler) {
    if (this.#onabort === undefined) this.addEventListener("abort", event => this.#onabort?.(event));
    this.#onabort = typeof handler === "function" ? handler : null;
  }

  /** @param {unknown} reason */
  [abort](reason = new DOMException("This operation was aborted", "AbortError")) {
    if (this.#aborted) return;
    const signals = [this, ...this.#followers];
    for (const signal of signals) {
      signal.#aborted = true;
      signal.#reason = reason;
      for (const source of signal.#sources ?? []) source.#followers.delete(signal);
    }
    for (const signal of signals) {
      const event = new Event("abort");
      event[state].trusted = true;
      signal.dispatchEvent(event);
    }
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal(internal);
    signal[abort](reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    if (typeof delay !== "number") throw invalidArgType("delay", "number", delay);
    if (!Number.isInteger(delay)) throw outOfRange("delay", "an integer", delay);
    if (delay < 0 || delay >= 2 ** 32) throw outOfRange("delay", ">= 0 && <= 4294967295", delay);
    const signal = new AbortSignal(internal);
    const expire = () => signal[abort](new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    intrinsic("setTimeout")(expire, delay).unref();
    return signal;
  }

  /** @param {AbortSignal[]} signals */
  static any(signals) {
    if (!Array.isArray(signals)) throw invalidArgType("signals", "an instance of Array", signals);
    signals.forEach((each, i) => {
      if (!(each instanceof AbortSignal)) throw invalidArgType(`signals[${i}]`, "an instance of AbortSignal", each);
    });
    const aborted = signals.find(each => each.#aborted);
    if (aborted) return AbortSignal.abort(aborted.#reason);
    const signal = new AbortSignal(internal);
    signal.#sources = new Set(signals.flatMap(each => [...each.#sources ?? [each]]));
    for (const source of signal.#sources) source.#followers.add(signal);
    return signal;
  }
}
defineInterface(AbortSignal, ["aborted"]);

class AbortController {
  #signal = new AbortSignal(internal);

  get signal() { return this.#signal; }

  /** @param {unknown} [reason] */
  abort(reason) { this.#signal[abort](reason); }
}
defineInterface(AbortController, ["signal"]);

module.exports = { AbortController, AbortSignal };
