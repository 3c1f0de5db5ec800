const { codedError, invalidArgType } = require("internal/errors");
const native = require("native/util");

/** @typedef {(this: unknown, ...args: unknown[]) => unknown} Callable */
/** @typedef {(this: unknown, ...args: unknown[]) => void} Procedure */

const customPromisify = Symbol.for("nodejs.util.promisify.custom");

/** @param {string} name @param {unknown} value */
function checkFunction(name, value) {
  if (typeof value !== "function") throw invalidArgType(name, "function", value);
}

/**
 * @param {unknown} value
 * @param {object | boolean} [options] or, in the older form, showHidden
 * @param {number | null} [depth]
 * @param {boolean} [colors]
 */
function inspect(value, options, depth, colors) {
  const named = typeof options === "boolean" ? { showHidden: options } : options;
  return native.inspect(value, { depth, colors, ...named });
}
inspect.custom = Symbol.for("nodejs.util.inspect.custom");
/** @type {Record<string, string | undefined>} */
inspect.styles = {
  special: "cyan", number: "yellow", bigint: "yellow", boolean: "yellow", undefined: "grey", null: "bold",
  string: "green", symbol: "green", date: "magenta", regexp: "red", module: "underline",
};
native.setStylize((text, style) => {
  const { colors } = require("internal/styles");
  const codes = colors[inspect.styles[style] ?? ""];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
});
Object.defineProperties(inspect, {
  colors: { enumerable: true, get: () => require("internal/styles").colors },
  defaultOptions: {
    get: native.defaultOptions,
    set(options) {
      if (typeof options !== "object" || options === null) throw invalidArgType("options", "object", options);
      Object.assign(native.defaultOptions(), options);
    },
  },
});

/** @param {unknown[]} args */
const format = (...args) => native.format(undefined, ...args);

/** @param {object} options @param {unknown[]} args */
function formatWithOptions(options, ...args) {
  if (typeof options !== "object" || options === null) throw invalidArgType("inspectOptions", "object", options);
  return native.format(options, ...args);
}

/** @param {unknown} original */
function promisifiedTimer(original) {
  if (original === native.intrinsic("setTimeout")) return require("timers/promises").setTimeout;
  return original === native.intrinsic("setImmediate") ? require("timers/promises").setImmediate : undefined;
}

/** @param {Callable} original */
function promisify(original) {
  checkFunction("original", original);
  /** @type {Callable} */
  let promised = Reflect.get(original, customPromisify) ?? promisifiedTimer(original);
  if (promised) {
    checkFunction("util.promisify.custom", promised);
  } else {
    promised = function (...args) {
      return new Promise((resolve, reject) => {
        /** @type {Callable} */
        const callback = (error, value) => (error ? reject(error) : resolve(value));
        Reflect.apply(original, this, [...args, callback]);
      });
    };
    Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
    Object.defineProperties(promised, Object.getOwnPropertyDescriptors(original));
  }
  return Object.defineProperty(promised, customPromisify, { value: promised, configurable: true });
}
promisify.custom = customPromisify;

/** @param {(...args: unknown[]) => PromiseLike<unknown>} original */
function callbackify(original) {
  checkFunction("original", original);
  /** @type {Procedure} */
  const callbackified = function (...args) {
    const callback = /** @type {Callable} */ (args.pop());
    checkFunction("last argument", callback);
    /** @param {unknown[]} results */
    const finish = (...results) => native.intrinsic("process").nextTick(() => callback.apply(this, results));
    /** @param {unknown} reason */
    const falsy = reason => Object.assign(
      codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    original.apply(this, args).then(value => finish(null, value), reason => finish(reason || falsy(reason)));
  };
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    name: { value: original.name + "Callbackified", configurable: true },
    length: { value: original.length + 1, configurable: true },
  });
}

/** @param {Callable} child @param {Callable} parent */
function inherits(child, parent) {
  if (child === undefined || child === null) throw invalidArgType("ctor", "function", child);
  if (parent === undefined || parent === null) throw invalidArgType("superCtor", "function", parent);
  if (parent.prototype === undefined) throw invalidArgType("superCtor.prototype", "object", undefined);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** @type {Set<string | symbol>} */
const warned = new Set();

/** @param {Callable} original @param {string} message @param {string} [code] */
function deprecate(original, message, code) {
  if (code !== undefined && typeof code !== "string") throw invalidArgType("code", "string", code);
  const key = code ?? Symbol(message);
  /** @this {unknown} @param {unknown[]} args @returns {unknown} */
  function deprecated(...args) {
    const process = native.intrinsic("process");
    if (!warned.has(key) && !process.noDeprecation) {
      warned.add(key);
      process.emitWarning(message, "DeprecationWarning", code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** @param {string} section @param {(log: Procedure) => void} [onFirstUse] */
function debuglog(section, onFirstUse) {
  const process = native.intrinsic("process");
  const name = section.toUpperCase();
  const patterns = (process.env.NODE_DEBUG ?? "")
    .replace(/[^\w,*]/g, "\\$&").replaceAll("*", ".*").replaceAll(",", "|");
  const enabled = new RegExp(`^(?:${patterns})$`, "i").test(name);
  /** @type {Procedure} */
  const log = (...args) => {
    const notify = onFirstUse;
    onFirstUse = undefined;
    notify?.(log);
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`);
  };
  return Object.assign(log, { enabled });
}

/**
 * These are deprecated, but older packages still call them.
 * @type {Record<string, (value: unknown) => boolean>}
 */
const typeTests = {
  isArray: Array.isArray,
  isBuffer: value => value instanceof Reflect.get(globalThis, "Buffer"),
  isDate: value => native.kindOf(value) === "Date",
  isError: value => native.kindOf(value) === "Error" || value instanceof Error,
  isNull: value => value === null,
  isNullOrUndefined: value => value === null || value === undefined,
  isObject: value => typeof value === "object" && value !== null,
  isPrimitive: value => native.kindOf(value) === "primitive",
  isRegExp: value => native.kindOf(value) === "RegExp",
};
for (const name of ["Boolean", "Function", "Number", "String", "Symbol", "Undefined"]) {
  typeTests["is" + name] = value => typeof value === name.toLowerCase();
}

const util = {
  format, formatWithOptions, inspect, promisify, callbackify, inherits, deprecate, debuglog, debug: debuglog,
  ...typeTests,
  _extend: Object.assign,
  /** @param {unknown} text */
  toUSVString: text => String(text).toWellFormed(),
};

// Most users want one or two of the above, so each of these loads when it is first read.
for (const [name, load] of Object.entries({
  types: () => require("util/types"),
  isDeepStrictEqual: () => require("internal/deep_equal").isDeepStrictEqual,
  parseArgs: () => require("internal/parse_args").parseArgs,
  styleText: () => require("internal/styles").styleText,
  stripVTControlCharacters: () => require("internal/styles").stripVTControlCharacters,
  aborted: () => require("internal/abort").aborted,
  TextEncoder: () => native.intrinsic("TextEncoder"),
  TextDecoder: () => native.intrinsic("TextDecoder"),
})) {
  /** @param {unknown} value */
  const set = value => void Object.defineProperty(util, name, { value, writable: true });
  Object.defineProperty(util, name, { get: load, set, enumerable: true, configurable: true });
}
module.exports = util;
