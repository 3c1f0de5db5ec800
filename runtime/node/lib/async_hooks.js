const native = require("native/async");
const { invalidArgType } = require("internal/errors");

let lastId = 1;

/** @type {<Result>(context: AsyncContext, work: () => Result) => Result} */
function runIn(context, work) {
  const outer = native.context();
  native.setContext(context);
  try {
    return work();
  } finally {
    native.setContext(outer);
  }
}

class AsyncResource {
  #id = ++lastId;
  #context = native.context();

  /** @param {string} type */
  constructor(type) {
    if (typeof type !== "string") throw invalidArgType("type", "string", type);
  }

  /** @type {(callback: Function, self?: unknown, ...args: unknown[]) => unknown} */
  runInAsyncScope(callback, self, ...args) {
    return runIn(this.#context, () => Reflect.apply(callback, self, args));
  }

  /** @type {(callback: Function, self?: unknown) => Function} */
  bind(callback, self) {
    if (typeof callback !== "function") throw invalidArgType("fn", "function", callback);
    const run = this.runInAsyncScope.bind(this);
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    const bound = function (...args) { return run(callback, self === undefined ? this : self, ...args); };
    return Object.defineProperty(bound, "length", { value: callback.length });
  }

  /** @type {(callback: Function, type?: string, self?: unknown) => Function} */
  static bind(callback, type, self) { return new AsyncResource(type ?? "bound").bind(callback, self); }

  asyncId() { return this.#id; }

  // There is no createHook, so nothing listens.
  emitDestroy() { return this; }
}

/** @template Store */
class AsyncLocalStorage {
  /** A new key is how disable drops the values that deferred work holds. */
  #key = {};

  /** @param {Store | undefined} store */
  #contextWith(store) { return new Map(native.context()).set(this.#key, store); }

  getStore() { return /** @type {Store | undefined} */ (native.context()?.get(this.#key)); }

  /** @type {<T>(store: Store | undefined, callback: (...args: unknown[]) => T, ...args: unknown[]) => T} */
  run(store, callback, ...args) { return runIn(this.#contextWith(store), () => callback(...args)); }

  /** @type {(callback: (...args: unknown[]) => unknown, ...args: unknown[]) => unknown} */
  exit(callback, ...args) { return this.run(undefined, callback, ...args); }

  /** @param {Store} store */
  enterWith(store) { native.setContext(this.#contextWith(store)); }

  disable() { this.#key = {}; }

  /** @param {Function} callback */
  static bind(callback) { return AsyncResource.bind(callback); }

  static snapshot() {
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    const call = (callback, ...args) => callback(...args);
    return AsyncResource.bind(call);
  }
}

module.exports = { AsyncLocalStorage, AsyncResource };
