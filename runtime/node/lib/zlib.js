const native = require("native/zlib");
const { invalidArgType, outOfRange } = require("internal/errors");
const { lazily } = require("internal/lazy_members");
const { codes, constants } = require("internal/zlib_constants");
const { Engine, kinds, bytesOf, later } = require("internal/zlib_engine");

/** @typedef {import("internal/zlib_engine").Options | null} Options */
/** @typedef {(error: unknown, result?: unknown) => void} Callback */

/** @type {(data: unknown, before?: unknown) => number} */
function crc32(data, before = 0) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw invalidArgType("data", "of type string or an instance of Buffer, TypedArray, or DataView", data);
  }
  if (typeof before !== "number") throw invalidArgType("value", "number", before);
  if (before >>> 0 !== before) throw outOfRange("value", ">= 0 && <= 4294967295", before);
  return native.crc32(bytesOf(data), before);
}

const names = Object.fromEntries(Object.entries(codes).map(([name, number]) => [number, name]));

/** @type {Record<string, unknown>} */
const zlib = { crc32, constants, codes: Object.freeze({ ...codes, ...names }) };

for (const [name, kind] of Object.entries(kinds)) {
  const streamClass = () => require("internal/zlib_streams").classes[name];

  /**
   * Checks the arguments at once, and gives the function that does the work.
   * @type {(input: unknown, options?: Options) => () => unknown}
   */
  const prepare = (input, options) => {
    const engine = new Engine(kind, options ?? {}), bytes = bytesOf(input);
    return () => {
      const buffer = engine.convert(bytes);
      return options?.info ? { buffer, engine: new (streamClass())(options, engine) } : buffer;
    };
  };

  /** @type {(input: unknown, options?: Options | Callback, callback?: Callback) => void} */
  const withCallback = (input, options, callback) => {
    if (typeof options === "function") return withCallback(input, undefined, options);
    if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
    const work = prepare(input, options);
    later(() => {
      let result;
      try {
        result = work();
      } catch (error) {
        return callback(error);
      }
      callback(null, result);
    });
  };

  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[verb] = withCallback;
  zlib[`${verb}Sync`] = (/** @type {unknown} */ input, /** @type {Options} */ options) => prepare(input, options)();
  zlib[`create${name}`] = (/** @type {Options} */ options) => new (streamClass())(options);
  lazily(zlib, name, streamClass);
  Object.defineProperty(zlib, name, { enumerable: true });
}

// Older packages read the constants from the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith("BROTLI")) Object.defineProperty(zlib, name, { value });
}

module.exports = zlib;
