// Adds Node's members to the process object that every script has.

const system = require("native/system");
const { absent, invalidArgType, notAvailable, outOfRange } = require("internal/errors");

/** The version of Node whose modules these follow. Packages choose their code by it. */
const followedVersion = "20.20.0";

/**
 * Makes a member when it is first read, so that a script which wants only argv pays for nothing else.
 * @param {object} owner
 * @param {string} name
 * @param {() => unknown} make
 */
function lazily(owner, name, make) {
  const set = (/** @type {unknown} */ value) =>
    void Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable: true });
  const get = () => {
    const value = make();
    set(value);
    return value;
  };
  Object.defineProperty(owner, name, { get, set, configurable: true });
}

const listening = ["on", "once", "addListener", "prependListener", "prependOnceListener"];
const emitterMethods = [
  ...listening, "off", "removeListener", "removeAllListeners", "emit", "listeners", "rawListeners", "listenerCount",
  "eventNames", "setMaxListeners", "getMaxListeners",
];

/**
 * Gives an object the methods of an EventEmitter, which is loaded when one is first called.
 * @param {Record<string, unknown>} owner
 * @param {(method: string, args: unknown[]) => void} beforeCall
 */
function makeEmitter(owner, beforeCall) {
  for (const name of emitterMethods) {
    owner[name] = (/** @type {unknown[]} */ ...args) => {
      beforeCall(name, args);
      return Reflect.apply(Reflect.get(require("events").prototype, name), owner, args);
    };
  }
}

/**
 * Refuses a script's listener that would never be called. Packages add such listeners as a precaution when they load,
 * so theirs are accepted. A signal or an uncaught error then still ends the script with a failure.
 * @param {unknown} event
 */
function refuseUndeliverable(event) {
  const undeliverable = /^(SIG[A-Z0-9]+|uncaughtException(Monitor)?|rejectionHandled|multipleResolves)$/;
  if (typeof event === "string" && undeliverable.test(event) && !require("native/util").isCalledByPackage()) {
    throw notAvailable(`the event ${event} of process`);
  }
}

/** @param {[number, number]} [since] */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw invalidArgType("time", "an instance of Array", since);
  if (since.length !== 2) throw outOfRange("time", "2", since.length);
  const elapsed = system.nanoseconds() - since[0] * 1e9 - since[1];
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(system.nanoseconds());

function cwd() {
  try {
    return require("sennit/files").cwd();
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "denied") return require("native/path").sandbox;
    throw error;
  }
}

/** @param {string} folder */
function chdir(folder) {
  require("internal/system_errors").attempt(() => require("sennit/files").chdir(folder), "chdir", cwd(), folder);
}

/**
 * @param {typeof process & Record<string, unknown>} own
 * @returns {(event: string, ...args: unknown[]) => boolean} what the machine calls to raise an event
 */
module.exports = own => {
  /** @type {Set<unknown>} */
  const awaited = new Set();
  /** @type {(event: string, ...args: unknown[]) => boolean} */
  function raise(event, ...args) {
    // A listener of exit may call process.exit itself, and is not called again for that.
    const wanted = event === "exit" ? awaited.delete(event) : awaited.has(event);
    return wanted && Reflect.apply(Reflect.get(require("events").prototype, "emit"), own, [event, ...args]);
  }
  let printsWarnings = true;
  /** @param {unknown[]} args */
  function emitWarning(...args) {
    require("internal/warnings").warn(args, printsWarnings, warning => raise("warning", warning));
  }
  Object.assign(own, {
    title: "sennit", argv0: "sennit", execArgv: [], version: "v" + followedVersion, versions: { node: followedVersion },
    release: { name: "sennit" }, platform: system.platform, arch: system.arch, pid: system.pid,
    cwd, chdir, hrtime, emitWarning, uptime: () => system.nanoseconds() / 1e9,
  });
  if (system.uid >= 0) Object.assign(own, { getuid: () => system.uid, getgid: () => system.gid });
  Object.defineProperty(own, Symbol.toStringTag, { value: "process", configurable: true, writable: true });
  lazily(own, "execPath", () => (system.trusted ? system.executable() : "sennit"));
  lazily(own, "stdin", () => {
    const stdin = { fd: 0, isTTY: require("tty").isatty(0) || undefined };
    absent(stdin, "process.stdin", ["on", "once", "read", "resume", "pause", "pipe", "setEncoding", "setRawMode"]);
    return Object.assign(stdin, { [Symbol.asyncIterator ?? Symbol.for("Symbol.asyncIterator")]() { throw notAvailable("iterating process.stdin"); } });
  });
  absent(own, "process", ["kill", "abort", "umask", "memoryUsage", "cpuUsage", "resourceUsage", "binding", "dlopen"]);
  makeEmitter(own, (method, [event]) => {
    // In Node a listener prints the warnings, and scripts remove it to be rid of them.
    if (method === "removeAllListeners" && (event ?? "warning") === "warning") printsWarnings = false;
    if (!listening.includes(method)) return;
    refuseUndeliverable(event);
    awaited.add(event);
  });
  [own.stdout, own.stderr].forEach((stream, i) => {
    makeEmitter(Object.assign(stream, { fd: i + 1 }), () => {});
    lazily(stream, "isTTY", () => require("tty").isatty(i + 1) || undefined);
  });
  return raise;
};
