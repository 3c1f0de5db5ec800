// https://dom.spec.whatwg.org/#events. As in Node, targets form no tree, so nothing bubbles.

const { codedError, invalidArgType, optionsOf } = require("internal/errors");
const { defineConstants, defineInterface, requireArguments } = require("internal/webidl");
const { intrinsic, now } = require("native/util");

/** @typedef {((event: Event) => unknown) | {handleEvent?: (event: Event) => unknown}} Callback */
/** @typedef {import("./abort").Signal} Signal */
/** @typedef {{capture?: boolean, once?: boolean, passive?: boolean, signal?: Signal}} Options */
/**
 * @typedef {object} Registration
 * @property {Callback} callback
 * @property {object} key
 * @property {boolean} once
 * @property {boolean} insistent whether stopImmediatePropagation leaves it to be called
 * @property {boolean} removed
 * @property {() => void} [release]
 */
/**
 * @typedef {object} TargetState
 * @property {Map<string, Map<object, Registration>>} listeners by type and keyOf, as thousands may share one signal
 * @property {number} [maxListeners]
 * @property {boolean} [warned]
 */

const state = Symbol("state");
/** An option of addEventListener for our own clean-up, which no other listener may prevent. */
const insistent = Symbol("insistent");

class Event {
  /** @param {string} type @param {{bubbles?: boolean, cancelable?: boolean, composed?: boolean}} [options] */
  constructor(type, options) {
    requireArguments(arguments.length, "type");
    const { bubbles, cancelable, composed } = optionsOf(options);
    this[state] = {
      type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable, composed: !!composed, timeStamp: now(),
      target: /** @type {EventTarget | null} */ (null),
      dispatching: false, prevented: false, stopped: false, silenced: false, trusted: false,
    };
  }

  get type() { return this[state].type; }
  get bubbles() { return this[state].bubbles; }
  get cancelable() { return this[state].cancelable; }
  get composed() { return this[state].composed; }
  get timeStamp() { return this[state].timeStamp; }
  get isTrusted() { return this[state].trusted; }
  get target() { return this[state].target; }
  get srcElement() { return this[state].target; }
  get currentTarget() { return this[state].dispatching ? this[state].target : null; }
  get eventPhase() { return this[state].dispatching ? 2 : 0; }
  get defaultPrevented() { return this[state].cancelable && this[state].prevented; }
  get returnValue() { return !this.defaultPrevented; }
  get cancelBubble() { return this[state].stopped; }
  set cancelBubble(stop) { if (stop) this.stopPropagation(); }
  composedPath() { return this[state].dispatching ? [this[state].target] : []; }
  preventDefault() { this[state].prevented = true; }
  stopPropagation() { this[state].stopped = true; }
  stopImmediatePropagation() { this[state].stopped = this[state].silenced = true; }
}
defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
defineConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  /** @param {string} type @param {ConstructorParameters<typeof Event>[1] & {detail?: unknown}} [options] */
  constructor(type, options) {
    requireArguments(arguments.length, "type");
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() { return this.#detail; }
}
defineInterface(CustomEvent);

/** @param {unknown} error */
const throwLater = error => intrinsic("process").nextTick(() => { throw error; });

/** @param {EventTarget} target @param {Callback} callback @param {Event} event */
function call(target, callback, event) {
  try {
    const result = typeof callback === "function" ? callback.call(target, event) : callback.handleEvent?.(event);
    if (result instanceof Promise) result.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

/** @type {WeakMap<Callback, object>} */
const captureKeys = new WeakMap();

/**
 * One callback can be added twice, if it is to capture only once.
 * @param {Callback} callback
 * @param {boolean} capture
 */
function keyOf(callback, capture) {
  if (capture && !captureKeys.has(callback)) captureKeys.set(callback, {});
  return capture && captureKeys.get(callback) || callback;
}

/** @param {TargetState} own @param {string} type @param {Registration} registration */
function remove(own, type, registration) {
  registration.removed = true;
  registration.release?.();
  const list = own.listeners.get(type);
  list?.delete(registration.key);
  if (list?.size === 0) own.listeners.delete(type);
}

/** @param {EventTarget} target @param {string} type @param {Map<object, Registration>} list */
function warnOfLeak(target, type, list) {
  const own = target[state], limit = own.maxListeners ?? Number(Reflect.get(require("events"), "defaultMaxListeners"));
  if (own.warned || limit === 0 || list.size <= limit) return;
  const count = [...list.values()].filter(each => !each.insistent).length;
  if (count <= limit) return;
  own.warned = true;
  const message = `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ` +
    `[${target.constructor.name}]. MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`;
  const details = { name: "MaxListenersExceededWarning", target, type, count };
  intrinsic("process").emitWarning(Object.assign(new Error(message), details));
}

class EventTarget {
  constructor() {
    /** @type {TargetState} */
    this[state] = { listeners: new Map() };
    Object.defineProperty(this, state, { enumerable: false });
  }

  /** @param {string} type @param {Callback | null} callback @param {boolean | Options} [given] */
  addEventListener(type, callback, given) {
    requireArguments(arguments.length, "type", "listener");
    const options = typeof given === "boolean" ? { capture: given } : optionsOf(given), { signal } = options;
    if (signal !== undefined && typeof signal?.aborted !== "boolean") {
      throw invalidArgType("options.signal", "an instance of AbortSignal", signal);
    }
    if (callback === null || callback === undefined || signal?.aborted) return;
    if (Object(callback) !== callback) throw invalidArgType("listener", "an instance of EventListener", callback);
    const own = this[state], name = `${type}`, key = keyOf(callback, !!options.capture);
    const list = own.listeners.get(name) ?? new Map();
    if (list.has(key)) return;
    /** @type {Registration} */
    const added = { callback, key, once: !!options.once, insistent: insistent in options, removed: false };
    if (signal) added.release = listenForAbort(signal, () => remove(own, name, added));
    own.listeners.set(name, list.set(key, added));
    if (list.size > 1 && !added.insistent) warnOfLeak(this, name, list);
  }

  /** @param {string} type @param {Callback | null} callback @param {boolean | Options} [options] */
  removeEventListener(type, callback, options) {
    requireArguments(arguments.length, "type", "listener");
    const capture = typeof options === "boolean" ? options : !!options?.capture;
    if (!callback || Object(callback) !== callback) return;
    const found = this[state].listeners.get(`${type}`)?.get(keyOf(callback, capture));
    if (found) remove(this[state], `${type}`, found);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    requireArguments(arguments.length, "event");
    if (!(event instanceof Event)) throw invalidArgType("event", "an instance of Event", event);
    const flags = event[state];
    if (flags.dispatching) {
      throw codedError(Error, "ERR_EVENT_RECURSION", `The event "${event.type}" is already being dispatched`);
    }
    flags.target = this;
    flags.dispatching = true;
    for (const each of Array.from(this[state].listeners.get(flags.type)?.values() ?? [])) {
      if (each.removed || flags.silenced && !each.insistent) continue;
      if (each.once) remove(this[state], flags.type, each);
      call(this, each.callback, event);
    }
    flags.dispatching = false;
    return !event.defaultPrevented;
  }
}
defineInterface(EventTarget, []);

/**
 * @param {Signal} signal which a package may have made
 * @param {() => void} listener
 * @returns {() => void} a function that stops listening
 */
function listenForAbort(signal, listener) {
  signal.addEventListener("abort", listener, { once: true, [insistent]: true });
  return () => signal.removeEventListener("abort", listener);
}

module.exports = { Event, CustomEvent, EventTarget, listenForAbort, state };
