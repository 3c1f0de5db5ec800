const { codedError, invalidArgType, optionsOf } = require("internal/errors");
const { kindOf, inspect, detach } = require("native/util");

const errorClasses = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** @param {string} message */
const cloneError = message => new (require("internal/dom_exception").DOMException)(message, "DataCloneError");

/** @param {object} object @param {string} key @param {unknown} value @param {boolean} enumerable */
const define = (object, key, value, enumerable) =>
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

/**
 * Makes the copy of an object without the values that it holds, which may lead back to it.
 * @param {unknown} value
 * @param {Map<unknown, object>} copies
 * @returns {object}
 */
function emptyCopy(value, copies) {
  const source = Object(value);
  switch (kindOf(value)) {
    case "Array":
      return Object.assign([], { length: source.length });
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Date":
      return new Date(source.getTime());
    case "RegExp":
      return new RegExp(source.source, source.flags);
    case "Box":
      return Object(clone(source.valueOf(), copies));
    case "ArrayBuffer":
      return new Uint8Array(source).slice().buffer;
    case "DataView":
      return new DataView(Object(clone(source.buffer, copies)), source.byteOffset, source.byteLength);
    case "TypedArray": {
      const Class = Reflect.get(globalThis, source[Symbol.toStringTag]);
      return new Class(clone(source.buffer, copies), source.byteOffset, source.length);
    }
    case "Error":
      return new (errorClasses.find(Class => Class.name === source.name) ?? Error)();
    case "Object":
      if (/^(Blob|File)$/.test(String(source[Symbol.toStringTag]))) return source.slice(0, source.size, source.type);
      if (!/ Iterator$|^(Generator|WeakRef|FinalizationRegistry)$/.test(String(source[Symbol.toStringTag]))) return {};
  }
  const name = typeof value === "function" ? String(value) : `#<${source.constructor?.name ?? "Object"}>`;
  throw cloneError(`${name} could not be cloned.`);
}

/** @param {unknown} value @param {Map<unknown, object>} copies @returns {unknown} */
function clone(value, copies) {
  if (typeof value === "symbol") throw cloneError(`${inspect(value)} could not be cloned.`);
  const kind = kindOf(value);
  if (kind === "primitive") return value;
  if (copies.has(value)) return copies.get(value);
  const source = Object(value);
  const copy = emptyCopy(value, copies);
  copies.set(value, copy);
  if (copy instanceof Map) {
    for (const [key, item] of Array.from(source)) copy.set(clone(key, copies), clone(item, copies));
  } else if (copy instanceof Set) {
    for (const item of Array.from(source)) copy.add(clone(item, copies));
  } else if (kind === "Error") {
    for (const key of ["stack", "message", "cause"]) {
      if (Object.hasOwn(source, key)) define(copy, key, clone(source[key], copies), false);
    }
  } else if (kind === "Object" || kind === "Array") {
    for (const key of Object.keys(source)) define(copy, key, clone(source[key], copies), true);
  }
  return copy;
}

/** @param {unknown} value @param {{transfer?: Iterable<ArrayBuffer>}} [options] */
exports.structuredClone = function structuredClone(value, options) {
  if (arguments.length === 0) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "value" argument must be specified');
  const { transfer = [] } = optionsOf(options);
  if (typeof transfer !== "object" || !(Symbol.iterator in Object(transfer))) {
    throw invalidArgType("options.transfer", "an instance of Array", transfer);
  }
  const transferred = [...transfer];
  if (transferred.some(buffer => kindOf(buffer) !== "ArrayBuffer")) {
    throw codedError(TypeError, "ERR_INVALID_TRANSFER_OBJECT", "Found invalid object in transferList");
  }
  const copy = clone(value, new Map());
  for (const buffer of transferred) detach(buffer);
  return copy;
};
