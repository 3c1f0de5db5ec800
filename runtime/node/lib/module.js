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
 * @returns {import("native/module").Require}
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

// These two are private in Node, but older packages resolve a request from another folder through them.

/** @param {string} folder */
exports._nodeModulePaths = function _nodeModulePaths(folder) {
  const path = require("path"), paths = [];
  for (let at = path.resolve(folder); ; at = path.dirname(at)) {
    if (path.basename(at) !== "node_modules") paths.push(path.join(at, "node_modules"));
    if (at === path.dirname(at)) return paths;
  }
};

/**
 * @param {string} request
 * @param {{filename?: string, paths?: string[]}} [parent]
 * @param {boolean} [_isMain]
 * @param {object} [options]
 */
exports._resolveFilename = function _resolveFilename(request, parent, _isMain, options) {
  const { resolve } = exports.createRequire(require("path").resolve(parent?.filename ?? "index.js"));
  return resolve(request, options ?? { paths: /^\.\.?([/\\]|$)/.test(request) ? undefined : parent?.paths });
};
