// What process tells a trusted script about the process itself.

const system = require("native/system");
const { invalidArgType, notAvailable } = require("internal/errors");

/** Under the command these are its own numbers, which a worker does not share, since its signals arrive there. */
function identity() {
  const command = system.trusted && system.inCommand ? require("native/proc").identify({}) : undefined;
  return command?.pid ? command : { pid: system.pid, parent: system.ppid };
}

/** @param {{user: number, system: number}} [since] */
function cpuUsage(since = { user: 0, system: 0 }) {
  if (typeof since?.user !== "number" || typeof since.system !== "number") {
    throw invalidArgType("prevValue", "object", since);
  }
  const used = system.cpuTimes();
  return { user: used[0] - since.user, system: used[1] - since.system };
}

/** Go's heap holds every value, so nothing is external to it. */
function memoryUsage() {
  const [rss, heapTotal, heapUsed] = system.memory();
  return { rss, heapTotal, heapUsed, external: 0, arrayBuffers: 0 };
}

/** @param {unknown} [mask] */
function umask(mask) {
  const current = system.umask();
  if (mask === undefined || (typeof mask === "string" ? parseInt(mask, 8) : mask) === current) return current;
  throw notAvailable("changing process.umask");
}

module.exports = { identity, cpuUsage, memoryUsage, umask };
