const native = require("native/console");
const { codedError, notAvailable } = require("internal/errors");

/** @typedef {{write(text: string): unknown}} Output */
/** @typedef {{stdout: Output, stderr?: Output} & Record<string, unknown>} Options */

/** The values of Node's options that describe the one behaviour here. No color is written, as for a file. */
const fixed = { colorMode: ["auto", false], groupIndentation: [2], inspectOptions: [] };

const inner = Symbol("console");
const methods = Object.keys(native.own);

/** @type {(name: string, stream: Output | undefined) => (text: string) => unknown} */
function writerOf(name, stream) {
  if (typeof stream?.write !== "function") {
    const message = `Console expects a writable stream instance for ${name}`;
    throw codedError(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", message);
  }
  return text => stream.write(text);
}

class Console {
  /**
   * @param {Output | Options} first
   * @param {Output} [second]
   */
  constructor(first, second) {
    const options = /** @type {Options} */ (!first || "write" in first ? { stdout: first, stderr: second } : first);
    for (const [name, allowed] of Object.entries(fixed)) {
      if (![undefined, ...allowed].some(value => value === options[name])) {
        throw notAvailable(`the option ${name} of Console`);
      }
    }
    const { stdout, stderr = stdout } = options;
    const value = native.create(writerOf("stdout", stdout), writerOf("stderr", stderr));
    Object.defineProperty(this, inner, { value });
    // The methods are bound, so that they can be passed as callbacks. A subclass's own come first.
    for (const name of methods) Reflect.set(this, name, Reflect.get(Object(this), name).bind(this));
  }
}

for (const name of methods) {
  Reflect.set(Console.prototype, name, /** @this {object} */ function (/** @type {unknown[]} */ ...args) {
    Reflect.get(this, inner)[name](...args);
  });
}

module.exports = Object.defineProperty(native.own, "Console", { value: Console, writable: true, enumerable: true });
