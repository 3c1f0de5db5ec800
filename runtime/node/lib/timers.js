const { intrinsic } = require("native/util");

module.exports = {
  setTimeout: intrinsic("setTimeout"),
  clearTimeout: intrinsic("clearTimeout"),
  setImmediate: intrinsic("setImmediate"),
  clearImmediate: intrinsic("clearImmediate"),
  setInterval: intrinsic("setInterval"),
  clearInterval: intrinsic("clearInterval"),
  get promises() { return require("timers/promises"); },
};
