// The mocks of functions and methods in node:test.

const { invalidArgType, invalidArgValue, optionsOf, outOfRange } = require("internal/errors");

/** @typedef {{times?: number, getter?: boolean, setter?: boolean}} Options */

/** @type {(name: string, value: unknown) => asserts value is Function} */
function checkFunction(name, value) {
  if (typeof value !== "function") throw invalidArgType(name, "function", value);
}

/** @type {(name: string, value: unknown, least: number) => void} */
function checkCount(name, value, least) {
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < least) throw outOfRange(name, `>= ${least} && <= ${Number.MAX_SAFE_INTEGER}`, value);
}

/**
 * Makes a proxy of a function, which has some members of its own.
 * @type {<F extends Function>(original: F, members: object, traps: ProxyHandler<F>) => F}
 */
function proxyOf(original, members, traps) {
  // goja's own instanceof refuses a proxy.
  const own = { ...members, [Symbol.hasInstance]: (/** @type {unknown} */ value) => value instanceof original };
  /** @type {typeof original} */
  const proxy = new Proxy(original, {
    ...traps,
    get: (_, key, self) => Reflect.get(self === proxy && Object.hasOwn(own, key) ? own : original, key, self),
  });
  return proxy;
}

/**
 * Makes a proxy of a function that records its calls, and has their record as its member mock.
 * @param {Function} original
 * @param {Function} implementation
 * @param {Options} options
 * @param {() => void} [putBack] restores a method
 */
function makeMock(original, implementation, { times = Infinity }, putBack) {
  if (times !== Infinity) checkCount("options.times", times, 1);
  /** @type {object[]} */
  let calls = [];
  /** @type {Map<number, Function>} */
  const once = new Map();
  const mock = {
    get calls() { return [...calls]; },
    callCount: () => calls.length,
    resetCalls() { calls = []; },
    restore: putBack ?? (() => { implementation = original; }),
    /** @param {unknown} replacement */
    mockImplementation(replacement) {
      checkFunction("implementation", replacement);
      implementation = replacement;
    },
    /** @type {(replacement: unknown, onCall?: number) => void} */
    mockImplementationOnce(replacement, onCall = calls.length) {
      checkFunction("implementation", replacement);
      checkCount("onCall", onCall, calls.length);
      once.set(onCall, replacement);
    },
  };

  /** @type {(args: unknown[], self: unknown, target: Function | undefined, call: (f: Function) => object) => object} */
  function record(args, self, target, call) {
    const chosen = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    if (calls.length + 1 === times) mock.restore();
    let result, error;
    try {
      return (result = call(chosen));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const entry = { arguments: args, error, result, stack: new Error(), target, this: target ? result : self };
      calls.push(Object.setPrototypeOf(entry, null));
    }
  }

  const proxy = proxyOf(original, { mock }, {
    apply: (_, self, args) => record(args, self, undefined, chosen => Reflect.apply(chosen, self, args)),
    construct: (target, args, made) => record(args, undefined, target, chosen => Reflect.construct(chosen, args, made)),
  });
  return { proxy, mock };
}

/** @type {(object: object | null, key: PropertyKey) => PropertyDescriptor | undefined} */
const findMember = (object, key) =>
  (object ? Object.getOwnPropertyDescriptor(object, key) ?? findMember(Object.getPrototypeOf(object), key) : undefined);

/** @type {(value: unknown) => value is Options} */
const isOptions = value => typeof value === "object" && value !== null;

class MockTracker {
  /** @type {{restore(): void}[]} */
  #mocks = [];
  /** @type {{reset(): void} | undefined} */
  #timers;

  get timers() { return (this.#timers ??= new (require("internal/test_mock_timers").MockTimers)()); }

  /** @type {(original?: unknown, implementation?: unknown, options?: Options) => Function} */
  fn(original = function () {}, implementation = original, options = undefined) {
    if (isOptions(original)) return this.fn(undefined, undefined, original);
    if (isOptions(implementation)) return this.fn(original, original, implementation);
    checkFunction("original", original);
    checkFunction("implementation", implementation);
    const { proxy, mock } = makeMock(original, implementation, optionsOf(options));
    this.#mocks.push(mock);
    return proxy;
  }

  /** @type {(object: object, name: PropertyKey, implementation?: unknown, options?: Options) => Function} */
  method(object, name, implementation, options) {
    if (isOptions(implementation)) return this.method(object, name, undefined, implementation);
    if (Object(object) !== object) throw invalidArgType("object", "object", object);
    if (typeof name !== "string" && typeof name !== "symbol") {
      throw invalidArgType("methodName", "one of type string or symbol", name);
    }
    const { getter, setter } = optionsOf(options);
    if (getter && setter) throw invalidArgValue("options.setter", setter, "cannot be used with 'options.getter'");
    if (!getter && !setter && findMember(object, name)?.get) void Reflect.get(object, name); // ours may load lazily
    const member = findMember(object, name), part = getter ? "get" : setter ? "set" : "value";
    const original = member?.[part], own = Object.getOwnPropertyDescriptor(object, name);
    if (typeof original !== "function") throw invalidArgValue("methodName", original, "must be a method");
    const chosen = implementation ?? original;
    checkFunction("implementation", chosen);
    const { proxy, mock } = makeMock(original, chosen, optionsOf(options), () =>
      void (own ? Object.defineProperty(object, name, own) : Reflect.deleteProperty(object, name)));
    Object.defineProperty(object, name, { ...member, configurable: own?.configurable ?? true, [part]: proxy });
    this.#mocks.push(mock);
    return proxy;
  }

  /** @type {MockTracker["method"]} */
  getter(object, name, implementation, options) {
    if (isOptions(implementation)) return this.getter(object, name, undefined, implementation);
    return this.method(object, name, implementation, { ...options, getter: true });
  }

  /** @type {MockTracker["method"]} */
  setter(object, name, implementation, options) {
    if (isOptions(implementation)) return this.setter(object, name, undefined, implementation);
    return this.method(object, name, implementation, { ...options, setter: true });
  }

  // The newest goes first, so that a method which was mocked twice ends as it began.
  restoreAll() { for (const mock of [...this.#mocks].reverse()) mock.restore(); }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker, proxyOf };
