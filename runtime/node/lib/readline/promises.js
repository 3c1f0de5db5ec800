const { invalidArgType } = require("internal/errors");
const { sequences } = require("internal/readline_cursor");
const { Interface: Base } = require("internal/readline_interface");

class Interface extends Base {
  /** @type {(query: string, options?: {signal?: Streams.Signal}) => Promise<string>} */
  question(query, options) {
    return new Promise((resolve, reject) => Base.ask(this, query, options?.signal, resolve, reject));
  }
}

/** Collects moves of the cursor, and writes them together. */
class Readline {
  #stream;
  #commitsEach;
  #pending = "";

  /** @param {Streams.Writable} stream @param {{autoCommit?: boolean}} [options] */
  constructor(stream, options) {
    if (typeof stream?.write !== "function") throw invalidArgType("stream", "an instance of Writable", stream);
    this.#stream = stream;
    this.#commitsEach = options?.autoCommit;
  }

  /** @param {string} sequence */
  #add(sequence) {
    this.#pending += sequence;
    if (this.#commitsEach) void this.commit();
    return this;
  }

  /** @type {(x: number, y?: number) => this} */
  cursorTo(x, y) { return this.#add(sequences.cursorTo(x, y)); }

  /** @type {(dx: number, dy: number) => this} */
  moveCursor(dx, dy) { return this.#add(sequences.moveCursor(dx, dy)); }

  /** @param {number} direction */
  clearLine(direction) { return this.#add(sequences.clearLine(direction)); }

  clearScreenDown() { return this.#add(sequences.clearScreenDown()); }

  commit() {
    const text = this.#pending;
    this.#pending = "";
    return new Promise(resolve => void this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = "";
    return this;
  }
}

module.exports = {
  Interface, Readline,
  /** @param {ConstructorParameters<typeof Base>} args */
  createInterface: (...args) => new Interface(...args),
};
