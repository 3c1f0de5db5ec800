const { kindOf } = require("native/util");

/** @typedef {(value: unknown) => boolean} Test */

/** @param {ReturnType<typeof kindOf>} kind @returns {Test} */
const ofKind = kind => value => kindOf(value) === kind;

/** @param {string[]} tags @returns {Test} */
const tagged = (...tags) => value => kindOf(value) !== "primitive" && tags.includes(Object(value)[Symbol.toStringTag]);

/**
 * Tells apart the classes of one kind by a method that works on only one of them.
 * @param {ReturnType<typeof kindOf>} kind
 * @param {(value: never) => unknown} method
 * @returns {Test}
 */
const accepting = (kind, method) => value => {
  if (kindOf(value) !== kind) return false;
  try {
    Reflect.apply(method, value, []);
    return true;
  } catch {
    return false;
  }
};

/** @param {unknown} value @returns {string | undefined} */
const typedArrayName = value => Reflect.get(Uint8Array.prototype, Symbol.toStringTag, Object(value));

/**
 * The engine lacks these classes, so no value is an instance of one.
 * @type {Test}
 */
const ofMissingClass = () => false;

/** @type {Record<string, Test>} */
const types = {
  isAnyArrayBuffer: ofKind("ArrayBuffer"),
  isArrayBuffer: ofKind("ArrayBuffer"),
  isArrayBufferView: ArrayBuffer.isView,
  isArgumentsObject: ofKind("Arguments"),
  isBoxedPrimitive: ofKind("Box"),
  isDataView: ofKind("DataView"),
  isDate: ofKind("Date"),
  isMap: ofKind("Map"),
  isNativeError: ofKind("Error"),
  isPromise: ofKind("Promise"),
  isProxy: ofKind("Proxy"),
  isRegExp: ofKind("RegExp"),
  isSet: ofKind("Set"),
  isTypedArray: ofKind("TypedArray"),
  isWeakMap: accepting("Weak", WeakMap.prototype.has),
  isWeakSet: accepting("Weak", WeakSet.prototype.has),
  isAsyncFunction: value =>
    typeof value === "function" && tagged("AsyncFunction", "AsyncGeneratorFunction")(value),
  isGeneratorFunction: value =>
    typeof value === "function" && tagged("GeneratorFunction", "AsyncGeneratorFunction")(value),
  isGeneratorObject: tagged("Generator", "AsyncGenerator"),
  isMapIterator: tagged("Map Iterator"),
  isSetIterator: tagged("Set Iterator"),
  isSharedArrayBuffer: ofMissingClass,
  isExternal: ofMissingClass,
  isKeyObject: (/** @type {unknown} */ value) => require("internal/secret_key").secretOf(value) !== undefined,
  isCryptoKey: ofMissingClass,
};
for (const Class of [Number, String, Boolean, BigInt, Symbol]) {
  types[`is${Class.name}Object`] = accepting("Box", Class.prototype.valueOf);
}
for (const name of "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64".split(" ")) {
  types[`is${name}Array`] = value => kindOf(value) === "TypedArray" && typedArrayName(value) === `${name}Array`;
}
require("internal/errors").absent(types, "util.types", ["isModuleNamespaceObject"]);
module.exports = types;
