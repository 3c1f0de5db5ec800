const { codedError, invalidArgType, optionsOf, outOfRange } = require("internal/errors");
const { inspect, intrinsic } = require("native/util");

/** @typedef {string | symbol} EventName */
/** @typedef {((...args: unknown[]) => unknown) & {listener?: Listener}} Listener */
/** @typedef {Listener[] & {warned?: boolean}} Listeners */
/**
 * Packages read and write these fields, so they have the same form as in Node: a lone listener has no array around it.
 * @typedef {object} State
 * @property {Record<EventName, Listener | Listeners | undefined> | undefined} _events
 * @property {number} _eventsCount
 * @property {number | undefined} _maxListeners
 */
/**
 * @typedef {object} Calls
 * @property {(name: EventName, ...args: unknown[]) => boolean} emit
 * @property {(name: EventName, listener: Listener) => unknown} on
 * @property {(name: EventName, listener: Listener) => unknown} prependListener
 * @property {(name: EventName, listener: Listener) => unknown} removeListener
 * @property {(name: EventName) => Listener[]} listeners
 * @property {() => number} getMaxListeners
 * @property {(limit: number) => unknown} setMaxListeners
 */
/** @typedef {State & Calls & Record<symbol, unknown>} Emitter */
/** @typedef {import("./internal/abort").Signal} Signal */

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const captures = Symbol("kCapture");
let defaultMaxListeners = 10;

/**
 * This is a function and not a class, since older packages inherit with EventEmitter.call(this).
 * @this {Emitter}
 * @param {{captureRejections?: boolean}} [options]
 */
function EventEmitter(options) {
  const self = this;
  if (self._events === undefined || self._events === Object.getPrototypeOf(self)._events) {
    self._events = Object.create(null);
    self._eventsCount = 0;
  }
  self._maxListeners = self._maxListeners || undefined;
  self[captures] = checkFlag("options.captureRejections", options?.captureRejections || prototype[captures]);
}

/** @param {string} name @param {unknown} flag */
function checkFlag(name, flag) {
  if (typeof flag !== "boolean") throw invalidArgType(name, "boolean", flag);
  return flag;
}

/** @param {unknown} listener */
function checkListener(listener) {
  if (typeof listener !== "function") throw invalidArgType("listener", "function", listener);
}

/** @param {string} name @param {unknown} limit */
function checkLimit(name, limit) {
  if (typeof limit !== "number") throw invalidArgType(name, "number", limit);
  if (!(limit >= 0)) throw outOfRange(name, ">= 0", limit);
  return limit;
}

/** @param {State} emitter @param {EventName} name @returns {Listeners} */
function listenersOf(emitter, name) {
  const stored = emitter._events?.[name];
  return typeof stored === "function" ? [stored] : stored ?? [];
}

/** @param {State} emitter @param {EventName} name @param {Listeners} list */
function store(emitter, name, list) {
  if (emitter._events === undefined) {
    emitter._events = /** @type {{}} */ (Object.create(null));
    emitter._eventsCount = 0;
  }
  emitter._eventsCount += Number(list.length > 0) - Number(emitter._events[name] !== undefined);
  if (list.length === 0) delete emitter._events[name];
  else emitter._events[name] = list.length === 1 ? list[0] : list;
}

/** @param {Emitter} emitter @param {EventName} name @param {Listener} listener @param {boolean} first */
function add(emitter, name, listener, first) {
  checkListener(listener);
  if (emitter._events?.newListener) emitter.emit("newListener", name, listener.listener ?? listener);
  const list = listenersOf(emitter, name);
  if (first) list.unshift(listener);
  else list.push(listener);
  store(emitter, name, list);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && list.length > Math.max(limit, 1) && !list.warned) {
    list.warned = true;
    const message = `Possible EventEmitter memory leak detected. ${list.length} ${String(name)} listeners added to ` +
      `[${emitter.constructor?.name}]. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
    const details = { name: "MaxListenersExceededWarning", emitter, type: name, count: list.length };
    intrinsic("process").emitWarning(Object.assign(new Error(message), details));
  }
  return emitter;
}

/** @param {Emitter} emitter @param {EventName} name @param {Listener} listener */
function onlyOnce(emitter, name, listener) {
  checkListener(listener);
  let fired = false;
  /** @type {Listener} */
  const wrapper = (...args) => {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return Reflect.apply(listener, emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

/** @param {unknown} error */
function unhandled(error) {
  if (error instanceof Error) return error;
  const message = `Unhandled error. (${inspect(error)})`;
  return Object.assign(codedError(Error, "ERR_UNHANDLED_ERROR", message), { context: error });
}

/** @param {Emitter} emitter @param {unknown} result @param {EventName} name @param {unknown[]} args */
function captureRejection(emitter, result, name, args) {
  const promise = /** @type {PromiseLike<unknown> | undefined} */ (result);
  if (typeof promise?.then !== "function") return;
  promise.then(undefined, error => intrinsic("process").nextTick(() => {
    const handler = emitter[captureRejectionSymbol];
    if (typeof handler === "function") {
      handler.call(emitter, error, name, ...args);
      return;
    }
    emitter[captures] = false; // an error listener that rejects must not be called again for it
    try {
      emitter.emit("error", error);
    } finally {
      emitter[captures] = true;
    }
  }));
}

const methods = {
  /** @this {Emitter} @param {number} limit @returns {unknown} */
  setMaxListeners(limit) {
    this._maxListeners = checkLimit("setMaxListeners", limit);
    return this;
  },
  /** @this {State} */
  getMaxListeners() { return this._maxListeners ?? defaultMaxListeners; },
  /** @this {Emitter} @param {EventName} name @param {unknown[]} args @returns {boolean} */
  emit(name, ...args) {
    if (name === "error" && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const stored = this._events?.[name];
    // Streams emit for every chunk and line, mostly to one listener.
    if (typeof stored === "function") {
      const result = stored.apply(this, args);
      if (result !== undefined && this[captures]) captureRejection(this, result, name, args);
      return true;
    }
    if (stored === undefined) {
      if (name === "error") throw unhandled(args[0]);
      return false;
    }
    const list = stored.slice();
    for (let i = 0; i < list.length; i++) {
      const result = Reflect.apply(list[i], this, args);
      if (result !== undefined && this[captures]) captureRejection(this, result, name, args);
    }
    return true;
  },
  /** @this {Emitter} @param {EventName} name @param {Listener} listener @returns {unknown} */
  on(name, listener) { return add(this, name, listener, false); },
  /** @this {Emitter} @param {EventName} name @param {Listener} listener @returns {unknown} */
  prependListener(name, listener) { return add(this, name, listener, true); },
  /** @this {Emitter} @param {EventName} name @param {Listener} listener @returns {unknown} */
  once(name, listener) {
    this.on(name, onlyOnce(this, name, listener));
    return this;
  },
  /** @this {Emitter} @param {EventName} name @param {Listener} listener @returns {unknown} */
  prependOnceListener(name, listener) {
    this.prependListener(name, onlyOnce(this, name, listener));
    return this;
  },
  /** @this {Emitter} @param {EventName} name @param {Listener} listener @returns {unknown} */
  removeListener(name, listener) {
    checkListener(listener);
    const list = listenersOf(this, name);
    const index = list.findLastIndex(each => each === listener || each.listener === listener);
    if (index < 0) return this;
    const [removed] = list.splice(index, 1);
    store(this, name, list);
    if (this._events?.removeListener) this.emit("removeListener", name, removed.listener ?? listener);
    return this;
  },
  /** @this {Emitter} @param {EventName[]} chosen @returns {unknown} */
  removeAllListeners(...chosen) {
    // The listeners of removeListener go last, so that they hear of all the others.
    const names = chosen.length > 0 ? [chosen[0]]
      : [...Reflect.ownKeys(this._events ?? {}).filter(name => name !== "removeListener"), "removeListener"];
    for (const name of names) {
      if (!this._events?.removeListener) store(this, name, []);
      for (const listener of listenersOf(this, name).toReversed()) this.removeListener(name, listener);
    }
    return this;
  },
  /** @this {State} @param {EventName} name */
  listeners(name) { return listenersOf(this, name).map(each => each.listener ?? each); },
  /** @this {State} @param {EventName} name */
  rawListeners(name) { return listenersOf(this, name).slice(); },
  /** @this {State} @param {EventName} name @param {Listener} [listener] */
  listenerCount(name, listener) {
    const list = listenersOf(this, name);
    return (listener ? list.filter(each => each === listener || each.listener === listener) : list).length;
  },
  /** @this {State} */
  eventNames() { return Reflect.ownKeys(this._events ?? {}); },
};

/** @type {Emitter} */
const prototype = Object.assign(EventEmitter.prototype, {
  _events: undefined, _eventsCount: 0, _maxListeners: undefined,
  ...methods, addListener: methods.on, off: methods.removeListener,
});
Object.defineProperty(prototype, captures, { value: false, writable: true });

/**
 * Gives the listeners and the limit of an EventTarget, or undefined for anything else.
 * @param {object} target
 * @returns {import("./internal/event_target").TargetState | undefined}
 */
const targetState = target =>
  ("addEventListener" in Object(target) ? Reflect.get(target, require("internal/event_target").state) : undefined);

/**
 * Listens until the returned function is called. An error event or an aborted signal goes to fail.
 * @param {Emitter} emitter
 * @param {[EventName, Listener][]} listeners
 * @param {Signal | undefined} signal
 * @param {Listener} fail
 */
function subscribe(emitter, listeners, signal, fail) {
  const isEmitter = typeof emitter?.on === "function", source = Object(emitter);
  if (!isEmitter && typeof source.addEventListener !== "function") {
    throw invalidArgType("emitter", "an instance of EventEmitter", emitter);
  }
  const release = signal === undefined ? undefined : require("internal/abort").onAbort(signal, fail);
  if (isEmitter && listeners[0][0] !== "error") listeners.push(["error", fail]);
  for (const [name, listener] of listeners) source[isEmitter ? "on" : "addEventListener"](name, listener);
  return () => {
    release?.();
    const remove = isEmitter ? "removeListener" : "removeEventListener";
    for (const [name, listener] of listeners) source[remove](name, listener);
  };
}

/** @param {Emitter} emitter @param {EventName} name @param {{signal?: Signal}} [options] */
function once(emitter, name, options) {
  return new Promise((resolve, reject) => {
    /** @type {Listener} */
    const succeed = (...args) => {
      stop();
      resolve(args);
    };
    const stop = subscribe(emitter, [[name, succeed]], optionsOf(options).signal, error => {
      stop();
      reject(error);
    });
  });
}

/** @param {string} name @param {unknown} mark */
function checkMark(name, mark) {
  if (typeof mark !== "number") throw invalidArgType(name, "number", mark);
  if (!Number.isSafeInteger(mark) || mark < 1) throw outOfRange(name, "an integer >= 1", mark);
  return mark;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {{signal?: Signal, close?: EventName[], highWaterMark?: number, lowWaterMark?: number,
 *   highWatermark?: number, lowWatermark?: number}} [given] The last two are older spellings.
 */
function on(emitter, name, given) {
  const options = optionsOf(given);
  const high = checkMark("options.highWaterMark", options.highWaterMark ?? options.highWatermark ?? 2 ** 53 - 1);
  const low = checkMark("options.lowWaterMark", options.lowWaterMark ?? options.lowWatermark ?? 1);
  let paused = false;
  const queue = require("internal/async_queue").asyncQueue(() => stop(), count => {
    if (paused ? count >= low : count <= high) return;
    paused = !paused;
    Object(emitter)[paused ? "pause" : "resume"]();
  }, low);
  /** @type {[EventName, Listener][]} */
  const listeners = [[name, (...args) => queue.push(args)]];
  for (const closing of options.close ?? []) listeners.push([closing, queue.end]);
  const stop = subscribe(emitter, listeners, options.signal, queue.fail);
  return queue.iterator;
}

module.exports = Object.assign(EventEmitter, {
  EventEmitter, once, on, errorMonitor, captureRejectionSymbol, usingDomains: false, init: EventEmitter,
  /** @param {Emitter} emitter @param {EventName} name */
  getEventListeners: (emitter, name) => {
    if (typeof emitter?.listeners === "function") return emitter.listeners(name);
    const target = targetState(emitter);
    if (!target) throw invalidArgType("emitter", "an instance of EventEmitter or EventTarget", emitter);
    return Array.from(target.listeners.get(String(name))?.values() ?? [], each => each.callback);
  },
  /** @param {Signal} signal @param {() => void} listener */
  addAbortListener: (signal, listener) => require("internal/abort").addAbortListener(signal, listener),
  /** @param {Emitter} emitter */
  getMaxListeners: emitter => {
    const target = targetState(emitter);
    return target ? target.maxListeners ?? defaultMaxListeners : emitter.getMaxListeners();
  },
  /** @param {Emitter} emitter @param {EventName} name */
  listenerCount: (emitter, name) => listenersOf(emitter, name).length,
  /** @param {Emitter[]} emitters */
  setMaxListeners(limit = defaultMaxListeners, ...emitters) {
    checkLimit("setMaxListeners", limit);
    if (emitters.length === 0) defaultMaxListeners = limit;
    for (const emitter of emitters) {
      const target = targetState(emitter);
      if (target) target.maxListeners = limit;
      else if (typeof emitter?.setMaxListeners === "function") emitter.setMaxListeners(limit);
      else throw invalidArgType("eventTargets", "an instance of EventEmitter or EventTarget", emitter);
    }
  },
});
Object.defineProperties(EventEmitter, {
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) { defaultMaxListeners = checkLimit("defaultMaxListeners", limit); },
  },
  captureRejections: {
    enumerable: true,
    get: () => prototype[captures],
    set(flag) { prototype[captures] = checkFlag("EventEmitter.captureRejections", flag); },
  },
});
