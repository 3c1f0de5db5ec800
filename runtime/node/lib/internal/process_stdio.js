// Adds the standard streams to process.

const { lazily } = require("internal/lazy_members");

/**
 * The machine's own write for each descriptor, whatever a script has put in its place.
 * @type {((bytes: Uint8Array) => unknown)[]}
 */
const writers = [];

/** @param {number} fd */
const isTerminal = fd => require("native/tty").isatty(fd);

/** Scripts look for these to learn whether they have a terminal, which must not load a module if they have none. */
const terminalMembers = ["columns", "rows", "getColorDepth", "hasColors"];

/**
 * Leaves the machine's object, whose write is in Go, as it is until the script looks for a member that it lacks. Only
 * then is the module stream loaded, and the object made a Writable.
 * @param {object} stream
 * @param {number} fd
 */
function becomeWritableOnUse(stream, fd) {
  /** @type {object | undefined} */
  let prototype;
  function become() {
    if (prototype) return prototype;
    const { StandardOutput } = require("internal/stdio_streams");
    prototype = (isTerminal(fd) ? require("internal/tty_streams").WriteStream : StandardOutput).prototype;
    Reflect.apply(require("internal/stream_writable").Writable, Object.setPrototypeOf(stream, prototype), []);
    return prototype;
  }
  Object.setPrototypeOf(stream, new Proxy({}, {
    get(_, name, receiver) {
      if (name === "isTTY") return isTerminal(fd) || undefined;
      if (terminalMembers.includes(String(name)) && !isTerminal(fd)) return undefined;
      return Reflect.get(become(), name, receiver);
    },
    has: (_, name) => name in become(),
    getPrototypeOf: become,
  }));
}

/** @param {typeof process} own */
exports.addStreams = own => {
  lazily(own, "stdin", () => (isTerminal(0)
    ? new (require("internal/tty_streams").ReadStream)(0) : new (require("internal/stdio_streams").StandardInput)()));
  [own.stdout, own.stderr].forEach((stream, i) => {
    writers[i + 1] = stream.write;
    becomeWritableOnUse(Object.assign(stream, { fd: i + 1, _isStdio: true }), i + 1);
  });
};

/** @param {number} fd is 1 or 2 */
exports.writerOf = fd => {
  require("native/util").intrinsic("process"); // which is made, and its streams added, when it is first read
  return writers[fd];
};
