const native = require("native/tty");
const { StandardInput, StandardOutput } = require("internal/stdio_streams");
const { integerOf } = require("internal/fs_arguments");
const { codedError, notAvailable } = require("internal/errors");

/** @typedef {Record<string, string | undefined>} Environment */

/**
 * @param {unknown} fd
 * @param {number[]} allowed
 * @param {string} name
 */
function checkDescriptor(fd, allowed, name) {
  if (typeof fd !== "number" || fd >> 0 !== fd || fd < 0) {
    throw codedError(RangeError, "ERR_INVALID_FD", `"fd" must be a positive integer: ${fd}`);
  }
  if (!allowed.includes(fd)) throw notAvailable(`tty.${name} for the descriptor ${fd}`);
}

class ReadStream extends StandardInput {
  isRaw = false;
  isTTY = native.isatty(0);

  /** @param {number} fd */
  constructor(fd) {
    checkDescriptor(fd, [0], "ReadStream");
    super();
  }

  /** @param {unknown} raw */
  setRawMode(raw) {
    native.setRawMode(Boolean(raw));
    this.isRaw = Boolean(raw);
    return this;
  }
}

/**
 * Gives the bits of color that the environment promises, by the conventions of force-color.org and no-color.org.
 * @param {Environment} env
 */
function colorDepth({ FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM = "", COLORTERM, TMUX, TERM_PROGRAM }) {
  if (FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
  if (NO_COLOR !== undefined || NODE_DISABLE_COLORS !== undefined || TERM === "dumb") return 1;
  if (TMUX || COLORTERM === "truecolor" || COLORTERM === "24bit") return 24;
  if (require("native/system").platform === "win32") return 24;
  if (TERM.startsWith("xterm-256") || TERM_PROGRAM === "Apple_Terminal") return 8;
  return COLORTERM || /ansi|color|linux|cygwin|^(con|rxvt|screen|tmux|vt100|xterm)/i.test(TERM) ? 4 : 1;
}

/** It has no fields, for the reason that StandardOutput gives. */
class WriteStream extends StandardOutput {
  /** @param {number} fd */
  constructor(fd) {
    checkDescriptor(fd, [1, 2], "WriteStream");
    super();
    this.fd = fd;
  }

  getWindowSize() {
    const { columns, rows } = native.size(this.fd);
    return [columns, rows];
  }

  /** @param {Environment} env */
  getColorDepth(env = process.env) { return colorDepth(env); }

  /** @type {(count?: number | Environment, env?: Environment) => boolean} */
  hasColors(count = 16, env = process.env) {
    if (typeof count === "object") return 16 <= 2 ** colorDepth(count);
    return integerOf(count, "count", 2) <= 2 ** colorDepth(env);
  }
}

for (const name of ["cursorTo", "moveCursor", "clearLine", "clearScreenDown"]) {
  /** @type {(this: WriteStream, ...args: unknown[]) => unknown} */
  const value = function (...args) { return Reflect.get(require("readline"), name)(this, ...args); };
  Object.defineProperty(WriteStream.prototype, name, { value, writable: true, configurable: true });
}

// The terminal is asked at each use, since its window can change. A script may still assign a value of its own.
for (const name of /** @type {const} */ (["isTTY", "columns", "rows"])) {
  Object.defineProperty(WriteStream.prototype, name, {
    get() { return name === "isTTY" ? native.isatty(this.fd) : native.size(this.fd)[name]; },
    set(value) { Object.defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true }); },
    configurable: true,
  });
}

module.exports = { ReadStream, WriteStream };
