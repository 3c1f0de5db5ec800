const { lazily } = require("internal/lazy_members");

exports.isatty = require("native/tty").isatty;
lazily(exports, "ReadStream", () => require("internal/tty_streams").ReadStream, true);
lazily(exports, "WriteStream", () => require("internal/tty_streams").WriteStream, true);
