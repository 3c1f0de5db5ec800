// Node does the work of its asynchronous calls on other threads, and fires timers meanwhile. Ours is done at once.

const native = require("native/util");

/**
 * Lets the timers and tasks that are ready run, so that a loop of asynchronous calls cannot starve them.
 * With none ready it takes only a promise job, so a chain of such calls ends within the host's call that began it.
 * @returns {Promise<void>}
 */
function yieldToEvents() {
  return new Promise(resolve => (native.hasEvents() ? void native.intrinsic("setImmediate")(() => resolve()) : resolve()));
}

module.exports = { yieldToEvents };
