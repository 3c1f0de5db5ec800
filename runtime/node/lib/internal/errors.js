// The errors that Node gives for bad arguments, with its codes and its wording, which packages test for.

/**
 * @template {Error} E
 * @param {new (message: string) => E} Class
 * @param {string} code
 * @param {string} message
 * @returns {E & {code: string}}
 */
function codedError(Class, code, message) {
  return Object.assign(new Class(message), { code });
}

/** @param {unknown} value */
function show(value) {
  if (typeof value === "string") return `'${value.length > 28 ? value.slice(0, 25) + "..." : value}'`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "[Array]" : "[Object]";
  return Object.is(value, -0) ? "-0" : String(value);
}

/** @param {unknown} value */
function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  return `type ${typeof value} (${show(value)})`;
}

/** @param {string} name */
const role = name => (name.includes(".") ? "property" : "argument");

/**
 * @param {string} name
 * @param {string} expected A type such as "string", or a phrase that begins with "of type" or "an instance".
 * @param {unknown} value
 */
function invalidArgType(name, expected, value) {
  const phrase = /^(of type|an instance|one of)/.test(expected) ? expected : `of type ${expected}`;
  const message = `The "${name}" ${role(name)} must be ${phrase}. Received ${describe(value)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 */
function invalidArgValue(name, value, reason = "is invalid") {
  return codedError(TypeError, "ERR_INVALID_ARG_VALUE", `The ${role(name)} '${name}' ${reason}. Received ${show(value)}`);
}

/**
 * @param {string} name
 * @param {string} range
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${show(value)}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/**
 * Gives an argument of options, or an empty one if it was left out.
 * @template {object} Options
 * @param {Options | null | undefined} options
 * @returns {Partial<Options>}
 */
function optionsOf(options) {
  if (options !== undefined && typeof options !== "object") throw invalidArgType("options", "object", options);
  return options ?? {};
}

/** @param {string} what */
function notAvailable(what) {
  return codedError(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not available in Sennit`);
}

/**
 * Adds a stub for each function that Node has and we lack. Calling it throws an error that names it. The loader calls
 * this for a module's own exports, which the table in modules.go lists.
 * @param {object} exports
 * @param {string} moduleName
 * @param {string[]} names
 */
function absent(exports, moduleName, names) {
  for (const name of names) {
    const value = function () {
      throw notAvailable(`${moduleName}.${name}`);
    };
    Object.defineProperty(exports, name, { value, writable: true, configurable: true, enumerable: true });
  }
}

module.exports = { codedError, invalidArgType, invalidArgValue, outOfRange, optionsOf, notAvailable, absent };
