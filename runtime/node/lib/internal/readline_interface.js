// What the interfaces of readline and readline/promises share: cutting the input into lines, and asking questions.

const EventEmitter = require("events");
const { StringDecoder } = require("string_decoder");
const { emitEach } = require("native/iteration");
const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");

/**
 * @typedef {Streams.Any & {isTTY?: boolean, columns?: number, setRawMode?(on: boolean): unknown}} Terminal
 * @typedef {object} Options
 * @property {Terminal} input
 * @property {Terminal | null} [output]
 * @property {Function} [completer]
 * @property {boolean} [terminal]
 * @property {string[]} [history]
 * @property {number} [historySize]
 * @property {boolean} [removeHistoryDuplicates]
 * @property {string} [prompt]
 * @property {number} [crlfDelay]
 * @property {number} [escapeCodeTimeout]
 * @property {number} [tabSize]
 * @property {Streams.Signal} [signal]
 * @typedef {import("./readline_keys").Key} Key
 */

/** How many lines an iterator holds before it pauses the input, as in Node. */
const backlog = 1024;

const useAfterClose = () => codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");

/** @param {Options} options */
function checkOptions({ input, completer, history = [], historySize = 0, escapeCodeTimeout = 0, tabSize = 8 }) {
  if (typeof input?.on !== "function") throw invalidArgType("input", "an instance of Readable", input);
  if (completer !== undefined && typeof completer !== "function") throw invalidArgValue("completer", completer);
  if (!Array.isArray(history)) throw invalidArgType("history", "an instance of Array", history);
  if (!(historySize >= 0)) throw invalidArgValue("historySize", historySize);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidArgValue("input.escapeCodeTimeout", escapeCodeTimeout);
  if (!Number.isInteger(tabSize) || tabSize < 1) throw invalidArgValue("tabSize", tabSize);
}

class Interface extends /** @type {typeof Streams.Stream} */ (/** @type {unknown} */ (EventEmitter)) {
  #decoder = new StringDecoder("utf8");
  /**
   * The pieces of a line that has not ended. Adding each to one string would take quadratic time.
   * @type {string[]}
   */
  #pieces = [];
  /** When a carriage return last ended the input so far, or 0. A line feed that follows soon belongs to it. */
  #returnedAt = 0;
  /** @type {{question: {answer(line: string): void, fail(error: Error): void, oldPrompt: string} | undefined}} */
  #mode = { question: undefined };
  /** @type {import("./readline_editor").Editor | undefined} */
  #editor;
  /** @type {ReturnType<typeof import("./async_queue").asyncQueue> | undefined} */
  #iterator;
  /** @type {(() => void)[]} */
  #releases = [];

  /**
   * @param {Options | Terminal} first The options, or the input followed by three more of them.
   * @param {Terminal} [output]
   * @param {Function} [completer]
   * @param {boolean} [terminal]
   */
  constructor(first, output, completer, terminal) {
    super();
    /** @type {Options} */
    const options = Object(first).input ? Object(first) : { input: first, output, completer, terminal };
    checkOptions(options);
    this.input = options.input;
    this.output = options.output;
    this.completer = options.completer;
    this.terminal = Boolean(options.terminal ?? options.output?.isTTY);
    this.history = options.history ?? [];
    this.historySize = options.historySize ?? 30;
    this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
    this.crlfDelay = Math.max(options.crlfDelay || 0, 100);
    this.escapeCodeTimeout = options.escapeCodeTimeout ?? 500;
    this.tabSize = options.tabSize ?? 8;
    this._prompt = options.prompt ?? "> ";
    this.line = "";
    this.cursor = 0;
    this.paused = false;
    this.closed = false;
    this.#listen("error", error => this.emit("error", error));
    if (this.terminal) this.#startEditing();
    else this.#listen("data", chunk => this.#take(chunk));
    this.#listen("end", () => {
      const rest = this.terminal ? this.line : this.#pieces.splice(0).join("") + this.#decoder.end();
      if (rest) this.emit("line", rest);
      this.close();
    });
    if (options.signal !== undefined) {
      this.#releases.push(require("internal/stream_finished").whenAborted(options.signal, () => this.close()));
    }
    this.input.resume?.();
  }

  /** @type {(name: string, listener: Streams.Listener) => void} */
  #listen(name, listener) {
    this.input.on(name, listener);
    this.#releases.push(() => this.input.removeListener(name, listener));
  }

  #startEditing() {
    const editor = new (require("internal/readline_editor").Editor)(this, line => this.#give(line), key => {
      const question = this.#endQuestion();
      this.close();
      question?.fail(Object.assign(codedError(Error, "ABORT_ERR", `Aborted with ${key}`), { name: "AbortError" }));
    });
    this.#editor = editor;
    require("internal/readline_keys").emitKeypressEvents(this.input, this);
    this.#listen("keypress", (text, key) => editor.press(text, key));
    this.input.setRawMode?.(true);
    this.#releases.push(() => this.input.setRawMode?.(false));
  }

  /** @param {string | Uint8Array} chunk */
  #take(chunk) {
    let text = this.#decoder.write(chunk);
    if (text === "") return;
    if (this.#returnedAt && text[0] === "\n" && Date.now() - this.#returnedAt <= this.crlfDelay) text = text.slice(1);
    this.#returnedAt = text.endsWith("\r") ? Date.now() : 0;
    const lines = (text.includes("\r") ? text.replaceAll("\r\n", "\n").replaceAll("\r", "\n") : text).split("\n");
    const rest = lines.pop();
    if (lines.length > 0 && this.#pieces.length > 0) lines[0] = this.#pieces.splice(0).join("") + lines[0];
    if (rest) this.#pieces.push(rest);
    if (this.#iterator && this._events.line === this.#iterator.push && !this.#mode.question) {
      this.#iterator.pushAll(lines);
      return;
    }
    const emitsPlainly = this.emit === EventEmitter.prototype.emit;
    for (let i = 0; i < lines.length; i++) {
      if (emitsPlainly) i = emitEach(this, "line", lines, i, this.#mode);
      if (i < lines.length) this.#give(lines[i]);
    }
  }

  /** @param {string} line */
  #give(line) {
    const question = this.#endQuestion();
    if (question) question.answer(line);
    else this.emit("line", line);
  }

  #endQuestion() {
    const question = this.#mode.question;
    this.#mode.question = undefined;
    if (question) this.setPrompt(question.oldPrompt);
    return question;
  }

  /**
   * Shows a query, and passes the next line to a callback. A signal, Ctrl+C or Ctrl+D calls fail in its place.
   * @type {(self: Interface, query: string, signal: Streams.Signal | undefined, answer: (line: string) => void,
   *   fail: (error: Error) => void) => void}
   */
  static ask = (self, query, signal, answer, fail) => {
    if (self.closed) throw useAfterClose();
    if (!self.#mode.question) {
      const release = require("internal/abort").onAbort(signal, error => {
        self.#endQuestion();
        self.#editor?.finishLine();
        fail(error);
      });
      self.#mode.question = {
        oldPrompt: self._prompt,
        answer(line) {
          release();
          answer(line);
        },
        fail(error) {
          release();
          fail(error);
        },
      };
      self.setPrompt(query);
    }
    self.prompt();
  };

  /** @param {string} prompt */
  setPrompt(prompt) { this._prompt = prompt; }

  getPrompt() { return this._prompt; }

  /**
   * Scripts replace this method to hide a password as it is typed.
   * @param {string} text
   */
  _writeToOutput(text) { this.output?.write?.(text); }

  /** @param {boolean} [keepsCursor] */
  prompt(keepsCursor) {
    this.resume();
    if (!keepsCursor) this.cursor = 0;
    if (this.#editor) this.#editor.redraw();
    else this._writeToOutput(this._prompt);
  }

  /** @type {(text: string | Uint8Array | null, key?: Key) => void} */
  write(text, key) {
    this.resume();
    if (this.#editor) this.#editor.press(text === null || text === undefined ? undefined : String(text), key);
    else if (text !== undefined && text !== null) this.#take(text);
  }

  getCursorPos() { return require("internal/readline_editor").positionAfter(this, this.line.slice(0, this.cursor)); }

  clearLine() { this.#editor?.finishLine(); }

  pause() {
    if (this.paused) return this;
    this.input.pause?.();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume() {
    if (!this.paused) return this;
    this.input.resume?.();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    for (const release of this.#releases.splice(0)) release();
    this.emit("close");
  }

  [Symbol.asyncIterator]() {
    if (this.#iterator) return this.#iterator.iterator;
    // The lines have gone by, and a loop over none would pass for one over an empty input.
    if (this.closed) throw useAfterClose();
    let holdsBack = false;
    // In Node, a loop whose input is destroyed before its end waits for ever, and the script exits in silence.
    const checkEnd = () => {
      const { streamError } = require("internal/stream_base"), { readableAborted, errored } = this.input;
      if (readableAborted) queue.fail(errored ?? streamError("ERR_STREAM_PREMATURE_CLOSE"));
    };
    const queue = require("internal/async_queue").asyncQueue(() => {
      this.off("line", queue.push).off("close", queue.end).off("error", queue.fail);
      this.input.removeListener("close", checkEnd);
    }, count => {
      if (this.closed || holdsBack === (holdsBack ? count > 0 : count > backlog)) return;
      holdsBack = !holdsBack;
      this[holdsBack ? "pause" : "resume"]();
    });
    this.on("line", queue.push).on("close", queue.end).on("error", queue.fail);
    this.input.on("close", checkEnd);
    if (this.input._readableState?.closeEmitted) checkEnd();
    this.#iterator = queue;
    return queue.iterator;
  }
}

exports.Interface = Interface;
