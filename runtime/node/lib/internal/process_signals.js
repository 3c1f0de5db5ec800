// process.kill, and the signals that process emits. Only the sennit command gives a script its signals.

const proc = require("native/proc");
const system = require("native/system");
const { invalidArgType } = require("internal/errors");
const { Waits } = require("internal/event_loop");
const { numbers, numberOf } = require("internal/signals");
const { bareError, asBareError } = require("internal/system_errors");

const own = /** @type {Streams.Stream & {pid: number}} */ (/** @type {unknown} */ (require("process")));
/** @type {Set<string>} */
const listened = new Set();
/** @type {Waits | undefined} */
let waits;

/** @param {number} number */
const namesOf = number => [...listened].filter(name => numbers[name] === number);

/** Gives its default action back to each signal that has lost its last listener. */
function releaseUnheard() {
  for (const name of listened) {
    if (own.listenerCount(name) > 0) continue;
    listened.delete(name);
    if (namesOf(numbers[name]).length === 0) proc.listen({ signal: numbers[name], flag: false });
  }
}

/** Asking for the next signal tells the command that the script has dealt with the last, and is not stuck. */
function awaitSignal() {
  waits?.start(() => proc.nextSignal({}), ({ signal }) => {
    if (!signal) return;
    try {
      const names = namesOf(signal);
      if (names.length === 0) kill(own.pid, signal); // its listener was removed while it was on its way
      for (const name of names) own.emit(name, name, signal);
    } finally {
      releaseUnheard();
      awaitSignal();
    }
  }, () => {}); // the wait fails only once the script has ended
}

function startDelivering() {
  for (const name of /** @type {const} */ (["off", "removeListener", "removeAllListeners"])) {
    const remove = own[name];
    own[name] = (/** @type {unknown[]} */ ...args) => {
      Reflect.apply(remove, own, args);
      releaseUnheard();
      return own;
    };
  }
  waits = new Waits();
  waits.reference(false);
  awaitSignal();
}

/**
 * Prepares for a listener that is about to be added.
 * @param {string} name
 * @returns {boolean} whether it can be called
 */
function listen(name) {
  if (name === "SIGKILL" || name === "SIGSTOP") throw bareError("EINVAL", "uv_signal_start");
  // Go's runtime sends itself these two.
  if (!(name in numbers) || name === "SIGURG" || name === "SIGPROF") return false;
  if (!proc.listen({ signal: numbers[name], flag: true }).flag) return false;
  listened.add(name);
  if (!waits) startDelivering();
  return true;
}

/**
 * @param {number} pid
 * @param {string | number} [signal]
 */
function kill(pid, signal) {
  if (Number(pid) !== (pid | 0) || pid === null) throw invalidArgType("pid", "number", pid);
  const number = Number.isInteger(signal) ? Number(signal) : numberOf(signal || "SIGTERM");
  // An untrusted script's pid is a stand-in, which must not be taken for the process of that number.
  if (!system.trusted && Number(pid) === own.pid && number === 0) return true;
  releaseUnheard();
  try {
    const { flag: stopped } = proc.kill({ pid: Number(pid), signal: number, flag: system.trusted });
    // A script that has ended itself must do nothing more. It could catch an error, but not the coming interrupt.
    if (stopped) for (;;);
  } catch (thrown) {
    throw asBareError(thrown, "kill");
  }
  return true;
}

module.exports = { listen, kill };
