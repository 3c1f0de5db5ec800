const { invalidArgType } = require("internal/errors");
const { writers } = require("internal/readline_cursor");
const { Interface: Base } = require("internal/readline_interface");
const promises = require("readline/promises");

/** @typedef {{signal?: Streams.Signal}} Asking */

class Interface extends Base {
  /** @type {(query: string, options: Asking | ((line: string) => void), callback?: (line: string) => void) => void} */
  question(query, options, callback) {
    const answer = typeof options === "function" ? options : callback, { signal } = Object(options);
    if (typeof answer !== "function") throw invalidArgType("callback", "function", answer);
    if (!signal?.aborted) Base.ask(this, query, signal, answer, () => {});
  }
}

Object.assign(Interface.prototype.question, {
  [Symbol.for("nodejs.util.promisify.custom")]: promises.Interface.prototype.question,
});

module.exports = {
  Interface, promises, ...writers,
  /** @param {ConstructorParameters<typeof Base>} args */
  createInterface: (...args) => new Interface(...args),
  /** @type {typeof import("./internal/readline_keys").emitKeypressEvents} */
  emitKeypressEvents: (stream, options) => require("internal/readline_keys").emitKeypressEvents(stream, options),
};
