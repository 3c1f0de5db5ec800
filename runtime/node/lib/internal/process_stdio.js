// Adds the standard streams to process.

const { absent, notAvailable } = require("internal/errors");
const { lazily, makeEmitter } = require("internal/lazy_members");

/** @param {typeof process} own */
module.exports = own => {
  lazily(own, "stdin", () => {
    const stdin = { fd: 0, isTTY: require("tty").isatty(0) || undefined };
    absent(stdin, "process.stdin", ["on", "once", "read", "resume", "pause", "pipe", "setEncoding", "setRawMode"]);
    return Object.assign(stdin, { [Symbol.asyncIterator ?? Symbol.for("Symbol.asyncIterator")]() { throw notAvailable("iterating process.stdin"); } });
  });
  [own.stdout, own.stderr].forEach((stream, i) => {
    makeEmitter(Object.assign(stream, { fd: i + 1 }), () => {});
    lazily(stream, "isTTY", () => require("tty").isatty(i + 1) || undefined);
  });
};
