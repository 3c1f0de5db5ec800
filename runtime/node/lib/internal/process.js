// Adds Node's members to the process object that every script has.

const system = require("native/system");
const { absent, invalidArgType, outOfRange } = require("internal/errors");
const { lazily } = require("internal/lazy_members");

/** The version of Node whose modules these follow. Packages choose their code by it. */
const followedVersion = "20.20.0";

/** @param {[number, number]} [since] */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw invalidArgType("time", "an instance of Array", since);
  if (since.length !== 2) throw outOfRange("time", "2", since.length);
  const elapsed = system.nanoseconds() - since[0] * 1e9 - since[1];
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(system.nanoseconds());

const usage = () => require("internal/process_usage");

/** @type {(pid: number, signal?: string | number) => boolean} */
const kill = (pid, signal) => require("internal/process_signals").kill(pid, signal);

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
  Object.assign(own, {
    title: "sennit", argv0: "sennit", execArgv: [], version: "v" + followedVersion, versions: { node: followedVersion },
    release: { name: "sennit" }, platform: system.platform, arch: system.arch,
    features: { inspector: false, tls: false, ipv6: false, debug: false }, config: { variables: {} },
    cwd, chdir, hrtime, kill, uptime: () => system.nanoseconds() / 1e9,
  });
  if (system.uid >= 0) Object.assign(own, { getuid: () => system.uid, getgid: () => system.gid });
  Object.defineProperty(own, Symbol.toStringTag, { value: "process", configurable: true, writable: true });
  lazily(own, "execPath", () => (system.trusted ? system.executable() : "sennit"));
  lazily(own, "pid", () => usage().identity().pid);
  lazily(own, "ppid", () => usage().identity().parent);
  lazily(own, "memoryUsage", () => Object.assign(usage().memoryUsage, { rss: () => usage().memoryUsage().rss }));
  lazily(own, "cpuUsage", () => usage().cpuUsage);
  lazily(own, "umask", () => usage().umask);
  absent(own, "process", ["abort", "resourceUsage", "binding", "dlopen"]);
  require("internal/process_stdio").addStreams(own);
  return require("internal/process_events")(own);
};
