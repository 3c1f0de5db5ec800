const { invalidArgType } = require("internal/errors");
const { intrinsic } = require("native/util");

/** @typedef {Error & {code?: unknown, detail?: unknown}} Warning */

/**
 * Reads the arguments of process.emitWarning, where a function may stand in for the type or the code.
 * @param {unknown} warning
 * @param {unknown} type or an object with all of these, and a detail
 * @param {unknown} code
 * @param {unknown} ctor the function above which the stack begins
 * @returns {Warning}
 */
function makeWarning(warning, type, code, ctor) {
  let detail;
  if (typeof type === "object" && type !== null && !Array.isArray(type)) ({ type, code, ctor, detail } = Object(type));
  else if (typeof type === "function") [type, code, ctor] = [undefined, undefined, type];
  if (typeof code === "function") [code, ctor] = [undefined, code];
  if (type !== undefined && typeof type !== "string") throw invalidArgType("type", "string", type);
  if (code !== undefined && typeof code !== "string") throw invalidArgType("code", "string", code);
  if (warning instanceof Error) return warning;
  if (typeof warning !== "string") throw invalidArgType("warning", "of type string or an instance of Error", warning);
  /** @type {Warning} */
  const made = Object.assign(new Error(warning), { name: type || "Warning" });
  if (code !== undefined) made.code = code;
  if (typeof detail === "string") made.detail = detail;
  Reflect.get(Error, "captureStackTrace")(made, ctor ?? intrinsic("process").emitWarning);
  return made;
}

/**
 * @param {unknown[]} args those of process.emitWarning
 * @param {boolean} print
 * @param {(warning: Warning) => unknown} emit
 */
exports.warn = ([text, type, code, ctor], print, emit) => {
  const process = intrinsic("process"), warning = makeWarning(text, type, code, ctor);
  const isDeprecation = warning.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  if (isDeprecation && process.throwDeprecation) {
    process.nextTick(() => {
      throw warning;
    });
    return;
  }
  if (print) {
    const traced = process.traceProcessWarnings || isDeprecation && process.traceDeprecation;
    const lines = [`${warning.code ? `[${warning.code}] ` : ""}${traced ? warning.stack : warning}`];
    if (typeof warning.detail === "string") lines.push(warning.detail);
    process.stderr.write(lines.join("\n") + "\n");
  }
  process.nextTick(() => void emit(warning));
};
