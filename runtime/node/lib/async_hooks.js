const { invalidArgType } = require("internal/errors");

let lastId = 1;

class AsyncResource {
  #id = ++lastId;

  /** @param {string} type */
  constructor(type) {
    if (typeof type !== "string") throw invalidArgType("type", "string", type);
  }

  /** @type {(callback: Function, self?: unknown, ...args: unknown[]) => unknown} */
  runInAsyncScope(callback, self, ...args) {
    return Reflect.apply(callback, self, args);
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

exports.AsyncResource = AsyncResource;
