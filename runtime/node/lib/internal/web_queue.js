// What readable and writable web streams share: https://streams.spec.whatwg.org/#other-stuff

const { codedError, invalidArgType, invalidArgValue, optionsOf } = require("internal/errors");
const { defineInterface } = require("internal/webidl");

/** @typedef {{highWaterMark?: number, size?: (chunk: unknown) => number}} Strategy */

/** The key of the state behind a stream, which our other files use. */
const core = Symbol("core");

const ignore = () => {};

/** @param {string} message */
const invalidState = message => codedError(TypeError, "ERR_INVALID_STATE", `Invalid state: ${message}`);

/** A promise of a stream's state, whose rejection need not be handled. */
class Condition {
  #pending = true;
  /** @type {PromiseWithResolvers<void>} */
  #deferred = Promise.withResolvers();

  get promise() { return this.#deferred.promise; }
  get pending() { return this.#pending; }

  resolve() {
    this.#pending = false;
    this.#deferred.resolve();
  }

  /** @param {unknown} error which replaces an earlier outcome */
  reject(error) {
    if (!this.#pending) this.#deferred = Promise.withResolvers();
    this.#pending = false;
    this.promise.catch(ignore);
    this.#deferred.reject(error);
  }
}

/**
 * Gives a method of a source, a sink or a transformer, bound to it.
 * @param {object} owner
 * @param {string} ownerName
 * @param {string} name
 * @returns {((...args: unknown[]) => unknown) | undefined}
 */
function methodOf(owner, ownerName, name) {
  const method = Reflect.get(owner, name);
  if (method !== undefined && typeof method !== "function") {
    throw invalidArgType(`${ownerName}.${name}`, "function", method);
  }
  return method?.bind(owner);
}

/** @param {() => unknown} work @returns {Promise<unknown>} */
const promiseOf = async work => work();

/** The chunks that wait in a stream, with the sizes that its strategy gives them. */
class ChunkQueue {
  /** @type {{chunk: unknown, size: number}[]} */
  items = [];
  #total = 0;
  #mark;
  #size;

  /** @param {Strategy | undefined} strategy @param {number} defaultMark */
  constructor(strategy, defaultMark) {
    const { highWaterMark = defaultMark, size } = optionsOf(strategy);
    if (size !== undefined && typeof size !== "function") throw invalidArgType("strategy.size", "function", size);
    this.#mark = Number(highWaterMark);
    this.#size = size;
    if (!(this.#mark >= 0)) throw badNumber("strategy.highWaterMark", highWaterMark);
  }

  get room() { return this.#mark - this.#total; }

  /** @param {unknown} chunk */
  push(chunk) {
    const size = this.#size ? Number(this.#size.call(undefined, chunk)) : 1;
    if (!(size >= 0 && size < Infinity)) throw badNumber("size", size);
    this.items.push({ chunk, size });
    this.#total += size;
  }

  shift() {
    const first = this.items.shift();
    this.#total = first && this.items.length > 0 ? Math.max(this.#total - first.size, 0) : 0;
    return first?.chunk;
  }

  clear() {
    this.items = [];
    this.#total = 0;
  }
}

/** @param {string} name @param {unknown} value */
function badNumber(name, value) {
  const { code, message } = invalidArgValue(name, value);
  return codedError(RangeError, code, message);
}

/** @param {{highWaterMark: number}} init */
function markOf(init) {
  if (typeof init !== "object" || init === null) throw invalidArgType("init", "object", init);
  if (init.highWaterMark === undefined) {
    throw codedError(TypeError, "ERR_MISSING_OPTION", "init.highWaterMark is required");
  }
  return Number(init.highWaterMark);
}

class CountQueuingStrategy {
  /** @param {{highWaterMark: number}} init */
  constructor(init) { this.highWaterMark = markOf(init); }
  size() { return 1; }
}
defineInterface(CountQueuingStrategy);

class ByteLengthQueuingStrategy {
  /** @param {{highWaterMark: number}} init */
  constructor(init) { this.highWaterMark = markOf(init); }
  /** @param {unknown} chunk @returns {number} */
  size(chunk) { return Object(chunk).byteLength; }
}
defineInterface(ByteLengthQueuingStrategy);

module.exports = {
  core, ignore, invalidState, Condition, methodOf, promiseOf, ChunkQueue, CountQueuingStrategy,
  ByteLengthQueuingStrategy,
};
