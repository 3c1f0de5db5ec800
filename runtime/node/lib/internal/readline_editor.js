// Edits a line on a terminal in raw mode. All text is shown through the interface, so a script can hide a password.

const { width } = require("native/util");
const { promisify } = require("util");
const { stripVTControlCharacters } = require("internal/styles");
const { sequences } = require("internal/readline_cursor");
const { pastedTabs } = require("internal/readline_keys");

/** @typedef {import("./readline_interface").Interface} Interface */
/** @typedef {import("./readline_keys").Key} Key */

/**
 * Says where the cursor stands after the prompt and some text.
 * @type {(owner: Interface, text: string) => {cols: number, rows: number}}
 */
function positionAfter(owner, text) {
  const columns = owner.output?.columns || Infinity;
  let cols = 0, rows = -1;
  for (const line of stripVTControlCharacters(owner.getPrompt() + text).split("\n")) {
    const [first, ...afterTabs] = line.split("\t");
    let length = width(first);
    for (const part of afterTabs) length += owner.tabSize - (length % owner.tabSize) + width(part);
    rows += 1 + Math.floor(length / columns);
    cols = length % columns;
  }
  return { cols, rows };
}

/** @type {Record<string, string | undefined>} The keys that do the same as another. */
const aliases = {
  "ctrl+a": "home", "ctrl+e": "end", "ctrl+b": "left", "ctrl+f": "right", "ctrl+p": "up", "ctrl+n": "down",
  "ctrl+h": "backspace", "meta+b": "ctrl+left", "meta+f": "ctrl+right", "meta+backspace": "ctrl+w", "ctrl+d": "delete",
};

/** @type {(pattern: RegExp, text: string) => number} */
const lengthOf = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;

/** @param {string} text */
const reversed = text => Array.from(text).reverse().join("");

/** @type {Record<string, ((before: string, after: string) => number) | undefined>} How far each key moves. */
const moves = {
  home: before => -before.length,
  end: (_, after) => after.length,
  left: before => -lengthOf(/[^]$/u, before.slice(-2)),
  right: (_, after) => lengthOf(/^[^]/u, after),
  "ctrl+left": before => -lengthOf(/^\s*(?:[^\w\s]+|\w+)?/, reversed(before)),
  "ctrl+right": (_, after) => lengthOf(/^(?:\s+|[^\w\s]+|\w+)\s*/, after),
};

/** @type {Record<string, string | undefined>} Each of these keys deletes what another would move over. */
const deletions = {
  backspace: "left", delete: "right", "ctrl+u": "home", "ctrl+k": "end", "ctrl+w": "ctrl+left", "meta+d": "ctrl+right",
};

class Editor {
  #owner;
  #give;
  #interrupt;
  /** The row of the cursor, counted from the prompt's first. */
  #row = 0;
  #historyIndex = -1;
  #lastKey = "";
  /** What Ctrl+U or Ctrl+K deleted last, which Ctrl+Y puts back. */
  #cut = "";

  /** @param {Interface} owner @param {(line: string) => void} give @param {(key: string) => void} interrupt */
  constructor(owner, give, interrupt) {
    this.#owner = owner;
    this.#give = give;
    this.#interrupt = interrupt;
  }

  /** @param {string} sequence */
  #control(sequence) {
    if (sequence) this.#owner.output?.write?.(sequence);
  }

  redraw() {
    const owner = this.#owner, end = positionAfter(owner, owner.line), cursor = owner.getCursorPos();
    this.#control(sequences.moveCursor(0, -this.#row) + sequences.cursorTo(0) + sequences.clearScreenDown());
    owner._writeToOutput(owner.getPrompt() + owner.line);
    // A terminal leaves its cursor on a full row until more comes.
    if (end.cols === 0 && end.rows > 0) owner._writeToOutput(" ");
    this.#control(sequences.cursorTo(cursor.cols) + sequences.moveCursor(0, cursor.rows - end.rows));
    this.#row = cursor.rows;
  }

  /** Leaves the line on the screen, and begins an empty one below. */
  finishLine() {
    this.#move(this.#owner.line.length - this.#owner.cursor);
    this.#owner._writeToOutput("\r\n");
    Object.assign(this.#owner, { line: "", cursor: 0 });
    this.#row = 0;
  }

  /** @param {number} distance */
  #move(distance) {
    if (distance === 0) return;
    const from = this.#owner.getCursorPos();
    this.#owner.cursor += distance;
    const to = this.#owner.getCursorPos();
    if (to.rows === from.rows) this.#control(sequences.moveCursor(to.cols - from.cols, 0));
    else this.redraw();
  }

  /** @type {(start: number, end: number, text: string) => void} */
  #replace(start, end, text) {
    const owner = this.#owner, isAtEnd = start === owner.line.length;
    if (start === end && text === "") return;
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    if (isAtEnd && owner.getCursorPos().rows === this.#row) owner._writeToOutput(text);
    else this.redraw();
  }

  #enter() {
    const owner = this.#owner, { line, history } = owner;
    this.#historyIndex = -1;
    if (line.trim() !== "" && owner.historySize > 0) {
      const earlier = history.indexOf(line);
      if (earlier === 0 || (earlier > 0 && owner.removeHistoryDuplicates)) history.splice(earlier, 1);
      history.unshift(line);
      history.length = Math.min(history.length, owner.historySize);
      owner.emit("history", history);
    }
    this.finishLine();
    this.#give(line);
  }

  /** @param {number} change */
  #recall(change) {
    const { history, line } = this.#owner, index = this.#historyIndex + change;
    if (index < -1 || index >= history.length) return;
    this.#historyIndex = index;
    this.#replace(0, line.length, history[index] ?? "");
  }

  /** @type {(completer: Function, listsAll: boolean) => Promise<void>} */
  async #complete(completer, listsAll) {
    const owner = this.#owner, before = owner.line.slice(0, owner.cursor);
    /** @type {[string[], string]} */
    const [all, typed] = await (completer.length < 2 ? completer : promisify(Object(completer)))(before);
    const found = all.filter(Boolean);
    let shared = found[0] ?? "";
    while (!found.every(each => each.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared.length > typed.length) {
      this.#replace(Math.max(owner.cursor - typed.length, 0), owner.cursor, shared);
    } else if (listsAll && found.length > 0) {
      owner._writeToOutput(`\r\n${found.join("  ")}\r\n`);
      this.#row = 0;
      this.redraw();
    }
  }

  /** @type {(text: string | undefined, key?: Key) => void} */
  press(text, key) {
    const owner = this.#owner, { line, cursor } = owner, last = this.#lastKey;
    const pressed = (key?.ctrl ? "ctrl+" : key?.meta ? "meta+" : "") + key?.name, name = aliases[pressed] ?? pressed;
    const completer = key && pastedTabs.has(key) ? undefined : owner.completer;
    const measure = moves[deletions[name] ?? name];
    const distance = measure?.(line.slice(0, cursor), line.slice(cursor)) ?? 0;
    this.#lastKey = name;
    if (name === "ctrl+u" || name === "ctrl+k") this.#cut = line.substring(cursor, cursor + distance);
    if (name === "ctrl+c" && owner.listenerCount("SIGINT") > 0) owner.emit("SIGINT");
    else if (name === "ctrl+c") this.#interrupt("Ctrl+C");
    else if (pressed === "ctrl+d" && line === "") this.#interrupt("Ctrl+D");
    else if (name === "ctrl+y") this.#replace(cursor, cursor, this.#cut);
    else if (name === "ctrl+z") owner.emit("SIGTSTP");
    else if (deletions[name]) this.#replace(cursor + Math.min(distance, 0), cursor + Math.max(distance, 0), "");
    else if (measure) this.#move(distance);
    else if (name === "up" || name === "down") this.#recall(name === "up" ? 1 : -1);
    else if (name === "tab" && completer) void this.#complete(completer, last === "tab");
    else if (text && !key?.ctrl && !key?.meta && !(name === "enter" && last === "return")) this.#type(text);
    else if (name === "return" || (name === "enter" && last !== "return")) this.#enter();
  }

  /** @param {string} text */
  #type(text) {
    text.split(/\r\n|\r|\n/).forEach((part, index) => {
      if (index > 0) this.#enter();
      this.#replace(this.#owner.cursor, this.#owner.cursor, part);
    });
  }
}

module.exports = { Editor, positionAfter };
