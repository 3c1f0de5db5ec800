// A host's call may return with its immediates waiting, and one that fails drops them. A file's WriteStream would then
// lose what it has queued, or stall for good. So its steps are owed: those that are left run as the call ends.

const { intrinsic } = require("native/util");
const native = require("native/async");

/** @type {(step: () => void) => () => void} Gives a function that runs the step unless it has run. */
function owe(step) {
  const id = native.owe(step);
  return () => void (native.takeOwed(id) && step());
}

/** @type {(step: () => void) => void} */
const owedTick = step => intrinsic("process").nextTick(owe(step));

/** @type {(step: () => void) => void} */
function owedImmediate(step) {
  const immediate = setImmediate(owe(() => {
    clearImmediate(immediate);
    step();
  }));
}

module.exports = { owedTick, owedImmediate };
