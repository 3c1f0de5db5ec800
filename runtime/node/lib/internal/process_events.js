// The events of process: which of them can be listened for, and how the machine raises one.

const system = require("native/system");
const { notAvailable } = require("internal/errors");
const { listening, makeEmitter } = require("internal/lazy_members");

const hasSignals = system.trusted && system.inCommand;

/**
 * Refuses a script's listener that would never be called. Packages add such listeners as a precaution when they load,
 * so theirs are accepted. A signal or an uncaught error then still ends the script with a failure.
 * @param {string} event
 */
function refuse(event) {
  if (!require("native/util").isCalledByPackage()) throw notAvailable(`the event ${event} of process`);
}

/**
 * @param {typeof process & Record<string, unknown>} own
 * @returns {(event: string, ...args: unknown[]) => boolean} what the machine calls to raise an event
 */
module.exports = own => {
  const { exit } = own;
  /** @type {Set<unknown>} */
  const awaited = new Set();
  let printsWarnings = true;
  makeEmitter(own, (method, [event]) => {
    // In Node a listener prints the warnings, and scripts remove it to be rid of them.
    if (method === "removeAllListeners" && (event ?? "warning") === "warning") printsWarnings = false;
    if (typeof event !== "string" || !listening.includes(method)) return;
    if (/^SIG[A-Z0-9]+$/.test(event) && !(hasSignals && require("internal/process_signals").listen(event))) {
      refuse(event);
    }
    if (event === "rejectionHandled" || event === "multipleResolves") refuse(event);
    if (!exit && /^uncaughtException(Monitor)?$/.test(event)) refuse(event);
    awaited.add(event);
  });

  // Packages such as signal-exit replace process.emit, and so hear an event without a listener.
  const ownEmit = own.emit;
  let emitAtExit = ownEmit;
  /** A listener of exit may call process.exit itself, and is not called again for that. */
  function takeExit() {
    const wanted = awaited.delete("exit") || own.emit !== emitAtExit;
    emitAtExit = own.emit;
    return wanted;
  }
  /** @type {(event: string, ...args: unknown[]) => boolean} */
  function raise(event, ...args) {
    const wanted = event === "exit" ? takeExit() : awaited.has(event) || own.emit !== ownEmit;
    return wanted && Reflect.apply(/** @type {Function} */ (own.emit), own, [event, ...args]);
  }

  own.emitWarning = (/** @type {unknown[]} */ ...args) =>
    require("internal/warnings").warn(args, printsWarnings, warning => raise("warning", warning));
  if (exit) {
    own.reallyExit = (/** @type {number} */ status) => {
      takeExit();
      exit(status);
    };
  }
  return raise;
};
