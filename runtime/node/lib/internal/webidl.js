// What the classes of the web's standards have in common: https://webidl.spec.whatwg.org/

const { codedError, invalidArgType } = require("internal/errors");

const custom = Symbol.for("nodejs.util.inspect.custom");

/**
 * Gives a class its tag and enumerable members. Packages recognise these classes by the tag.
 * @param {{name: string, prototype: object}} Class
 * @param {string[]} [shown] the members that util.inspect shows
 */
function defineInterface({ name, prototype }, shown) {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== "constructor") Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (!shown) return;
  /** @type {(this: Record<string, unknown>, depth: number, options: object, inspect: UrlInspect) => string} */
  function value(depth, options, inspect) {
    if (depth < 0) return `[${this.constructor.name}]`;
    const members = Object.fromEntries(shown?.map(key => [key, this[key]]) ?? []);
    return `${this.constructor.name} ${inspect(members, { ...options, depth })}`;
  }
  Object.defineProperty(prototype, custom, { value, writable: true, configurable: true });
}

/**
 * Gives a class of names and values the other ways to iterate, and a form for util.inspect.
 * @param {{name: string, prototype: {entries(): Iterable<[string, unknown]>}}} Class
 */
function defineIterable({ name, prototype }) {
  /** @type {ThisType<typeof prototype> & Record<string | symbol, unknown>} */
  const methods = {
    *keys() { for (const entry of this.entries()) yield entry[0]; },
    *values() { for (const entry of this.entries()) yield entry[1]; },
    /** @param {(value: unknown, key: string, owner: unknown) => void} callback @param {unknown} [self] */
    forEach(callback, self) {
      if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
      for (const [key, value] of this.entries()) callback.call(self, value, key, this);
    },
    [Symbol.iterator]: prototype.entries,
    /** @param {number} depth @param {object} options @param {UrlInspect} inspect */
    [custom](depth, options, inspect) {
      /** @type {Map<string, unknown>} */
      const shown = new Map();
      for (const [key, value] of this.entries()) {
        shown.set(key, shown.has(key) ? [shown.get(key), value].flat() : value);
      }
      return depth < 0 ? `[${name}]` : `${name} ${inspect(Object.fromEntries(shown), { ...options, depth })}`;
    },
  };
  Object.assign(prototype, methods);
}

/** @param {{prototype: object}} Class @param {Record<string, number>} constants */
function defineConstants(Class, constants) {
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, Class.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

/** @param {number} count how many arguments were given @param {string[]} names those that are required */
function requireArguments(count, ...names) {
  if (count >= names.length) return;
  const subject = `"${names.join('" and "')}" argument${names.length > 1 ? "s" : ""}`;
  throw codedError(TypeError, "ERR_MISSING_ARGS", `The ${subject} must be specified`);
}

/** Our own code passes this to a constructor that scripts may not call. */
const internal = Symbol("internal");

/** @param {unknown} key */
function checkInternal(key) {
  if (key !== internal) throw codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

module.exports = { defineInterface, defineIterable, defineConstants, requireArguments, internal, checkInternal };
