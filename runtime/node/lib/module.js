const native = require("native/module");

/** @type {string[]} */
exports.builtinModules = native.names.split(" ");

/**
 * @param {string} name
 * @returns {boolean}
 */
exports.isBuiltin = function isBuiltin(name) {
  return typeof name === "string" && native.isModule(name);
};

/**
 * @param {string | {href: string}} filename
 * @returns {(request: string) => unknown}
 */
exports.createRequire = function createRequire(filename) {
  const text = typeof filename === "string" ? filename : filename?.href;
  const made = typeof text === "string" ? native.requireFrom(text) : undefined;
  if (made === undefined) {
    const message = "The argument 'filename' must be a file URL object, file URL string, or absolute path string.";
    throw Object.assign(new TypeError(`${message} Received ${String(filename)}`), { code: "ERR_INVALID_ARG_VALUE" });
  }
  return made;
};
