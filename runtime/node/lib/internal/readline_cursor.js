// The control sequences of ECMA-48 that move a terminal's cursor and erase its text.

const { intrinsic } = require("native/util");
const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");

/** @type {(count: number, forward: string, backward: string) => string} */
const step = (count, forward, backward) =>
  (count > 0 ? `\x1b[${count}${forward}` : count < 0 ? `\x1b[${-count}${backward}` : "");

const sequences = {
  /** @type {(x?: number, y?: number) => string} */
  cursorTo(x, y) {
    if (Number.isNaN(x) || Number.isNaN(y)) throw invalidArgValue(Number.isNaN(x) ? "x" : "y", NaN);
    if (typeof x === "number") return typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
    if (typeof y !== "number") return "";
    throw codedError(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
  },
  /** @type {(dx?: number, dy?: number) => string} */
  moveCursor: (dx = 0, dy = 0) => step(dx, "C", "D") + step(dy, "B", "A"),
  clearLine: (direction = 0) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => "\x1b[0J",
};

/** @typedef {{write(text: string, done?: () => void): boolean} | null | undefined} Output */

/**
 * Makes the function that writes a sequence to a stream. Its last argument may be a callback.
 * @type {(sequence: (...args: number[]) => string, count: number) => (stream: Output, ...args: unknown[]) => boolean}
 */
const writer = (sequence, count) => (stream, ...args) => {
  const done = args.find(arg => typeof arg === "function") ?? args[count];
  if (done !== undefined && typeof done !== "function") throw invalidArgType("callback", "function", done);
  const text = sequence(.../** @type {number[]} */ (args.filter(arg => typeof arg !== "function")));
  if (stream && text) return stream.write(text, /** @type {(() => void) | undefined} */ (done));
  if (done) intrinsic("process").nextTick(() => done(null));
  return true;
};

module.exports = {
  sequences,
  writers: {
    cursorTo: writer(sequences.cursorTo, 2), moveCursor: writer(sequences.moveCursor, 2),
    clearLine: writer(sequences.clearLine, 1), clearScreenDown: writer(sequences.clearScreenDown, 0),
  },
};
