// mock.timers of node:test: timers and a Date whose clock moves only when a test says so.

const { onAbort } = require("internal/abort");
const { codedError, invalidArgType, invalidArgValue, notAvailable } = require("internal/errors");
const { proxyOf } = require("internal/test_mock");

/** @typedef {{id: number, due: number, period?: number, run: () => void}} Timer */
/** @typedef {{signal?: import("internal/abort").Signal}} WaitOptions */

const supported = ["setTimeout", "setInterval", "setImmediate", "Date"];

/** @type {(name: string, time: unknown) => number} */
function checkTime(name, time) {
  if (typeof time !== "number") throw invalidArgType(name, "number", time);
  if (!(time >= 0)) throw invalidArgValue(name, time, "must be a positive integer");
  return time;
}

class MockTimers {
  #now = 0;
  #lastId = 0;
  /** @type {Map<number, Timer>} */
  #timers = new Map();
  /**
   * The timers with the next one last. One that was cleared or refreshed stays here until its time.
   * @type {Timer[]}
   */
  #queue = [];
  /**
   * It is undefined unless the mocks are enabled.
   * @type {(() => void)[] | undefined}
   */
  #undo;

  /** @param {{apis?: string[], now?: number | Date} | string[]} [options] a list is the older way to give apis */
  enable(options = {}) {
    if (this.#undo) throw codedError(Error, "ERR_INVALID_STATE", "Invalid state: MockTimers is already enabled!");
    const { apis = supported, now = 0 } = Array.isArray(options) ? { apis: options } : options;
    if (!Array.isArray(apis)) throw invalidArgType("options.apis", "an instance of Array", apis);
    for (const name of apis) {
      if (!supported.includes(name)) throw invalidArgValue("options.apis", name, `option ${name} is not supported`);
    }
    this.#now = checkTime("options.now", now instanceof Date ? now.getTime() : now);
    this.#undo = [];
    for (const name of new Set(apis)) {
      if (name === "Date") this.#replace(globalThis, name, this.#mockDate());
      else this.#mockTimer(name);
    }
  }

  /** @type {(owner: object, name: string, value: unknown) => void} */
  #replace(owner, name, value) {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, value);
    this.#undo?.push(() => Reflect.set(owner, name, original));
  }

  #mockDate() {
    const now = () => this.#now;
    return proxyOf(Date, { now, isMock: true }, {
      apply: Real => new Real(now()).toString(),
      construct: (Real, args, made) => Reflect.construct(Real, args.length > 0 ? args : [now()], made),
    });
  }

  /** @param {string} name */
  #mockTimer(name) {
    /** @type {(callback: Function, ...args: unknown[]) => object} */
    const set = (callback, ...args) => {
      if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
      const delay = name === "setImmediate" ? -1 : Math.max(Number(args.shift()) || 0, 0);
      return this.#start(delay, name === "setInterval", () => callback(...args));
    };
    /** @type {(handle: unknown) => void} */
    const clear = handle => void this.#timers.delete(Number(handle));
    /** @type {(delay: unknown, value: unknown, options?: WaitOptions) => Promise<unknown>} */
    const wait = (delay, value, options) => new Promise((resolve, reject) => {
      const stop = onAbort(options?.signal, error => [clear(handle), reject(error)]);
      const handle = set(() => [stop(), resolve(value)], delay);
    });
    /** @type {Record<string, Function>} */
    const promised = {
      setTimeout: wait,
      setImmediate: (/** @type {unknown} */ value, /** @type {WaitOptions} */ options) => wait(0, value, options),
      setInterval() { throw notAvailable("mocking setInterval of timers/promises"); },
    };
    if (name !== "setInterval") Reflect.set(set, Symbol.for("nodejs.util.promisify.custom"), promised[name]);
    for (const owner of [require("timers"), globalThis]) {
      this.#replace(owner, name, set);
      this.#replace(owner, name.replace("set", "clear"), clear);
    }
    this.#replace(require("timers/promises"), name, promised[name]);
  }

  /** @type {(delay: number, repeats: boolean, run: () => void) => object} */
  #start(delay, repeats, run) {
    const id = ++this.#lastId;
    let isReferenced = true;
    const handle = {
      refresh: () => {
        this.#schedule({ id, due: this.#now + delay, period: repeats ? Math.max(delay, 1) : undefined, run });
        return handle;
      },
      ref: () => ((isReferenced = true), handle),
      unref: () => ((isReferenced = false), handle),
      hasRef: () => isReferenced,
      [Symbol.toPrimitive]: () => id,
    };
    return handle.refresh();
  }

  /** @param {Timer} timer */
  #schedule(timer) {
    let low = 0, high = this.#queue.length;
    while (low < high) {
      const middle = (low + high) >> 1, other = this.#queue[middle];
      if ((other.due - timer.due || other.id - timer.id) > 0) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, timer);
    this.#timers.set(timer.id, timer);
  }

  #checkEnabled() {
    const message = "Invalid state: You should enable MockTimers first by calling the .enable function";
    if (!this.#undo) throw codedError(Error, "ERR_INVALID_STATE", message);
  }

  /** As in Node 20, the clock jumps to its new time before the timers that are due run. */
  tick(time = 1) {
    this.#checkEnabled();
    this.#now += checkTime("time", time);
    for (let next; (next = this.#queue.at(-1)) && next.due <= this.#now;) {
      this.#queue.pop();
      if (this.#timers.get(next.id) !== next) continue;
      if (next.period) this.#schedule({ ...next, due: next.due + next.period });
      else this.#timers.delete(next.id);
      next.run();
    }
  }

  runAll() {
    this.#checkEnabled();
    this.tick([...this.#timers.values()].reduce((last, { due }) => Math.max(last, due), this.#now) - this.#now);
  }

  setTime(time = 0) {
    this.#checkEnabled();
    this.#now = checkTime("time", time);
  }

  reset() {
    for (const step of this.#undo ?? []) step();
    this.#undo = undefined;
    this.#timers.clear();
    this.#queue = [];
  }
}

module.exports = { MockTimers };
