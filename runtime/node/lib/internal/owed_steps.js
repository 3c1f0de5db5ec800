// A host's call may return with its immediates waiting, and one that fails drops them. A file's WriteStream would then
// lose what it has queued, or stall for good. So its steps are owed: those that are left run as the call ends.

const { intrinsic } = require("native/util");
const { onCallEnd } = require("native/async");

/** @type {Set<() => void>} */
const owed = new Set();

function runOwed() {
  try {
    for (const run of Array.from(owed)) run(); // a step may owe another, which is for the next turn
  } finally {
    if (owed.size > 0) onCallEnd(runOwed);
  }
}

/** @type {(step: () => void) => () => void} Gives a function that runs the step unless it has run. */
function owe(step) {
  const run = () => void (owed.delete(run) && step());
  owed.add(run);
  onCallEnd(runOwed);
  return run;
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
