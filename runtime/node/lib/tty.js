const { absent } = require("internal/errors");

exports.isatty = require("native/tty");
absent(exports, "tty", ["ReadStream", "WriteStream"]);
