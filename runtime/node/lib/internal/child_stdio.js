// The option stdio of child_process.

const proc = require("native/proc");
const system = require("native/system");
const { codedError, invalidArgValue, notAvailable } = require("internal/errors");

/**
 * Where one of a program's streams leads. With "relay" it is a pipe, which we join to the stream.
 * @typedef {{use: "pipe" | "ignore"} | {use: "redirect", to: import("native/proc").Redirect} |
 *   {use: "relay", stream: Streams.Duplex}} Route
 */

/**
 * The pipes of the script's programs, each with its program's handle and its number there.
 * @type {WeakMap<object, {handle: number, number: number}>}
 */
const pipes = new WeakMap();

/** @param {unknown} stream @returns {Route} */
const relayTo = stream => ({ use: "relay", stream: /** @type {Streams.Duplex} */ (stream) });

/**
 * @param {number} descriptor
 * @param {number} position
 * @returns {Route}
 */
function routeToDescriptor(descriptor, position) {
  if (descriptor > 2) return { use: "redirect", to: { kind: "file", number: descriptor } };
  if (system.sharesStreams) return { use: "redirect", to: { kind: "standard", number: descriptor } };
  if ((descriptor === 0) !== (position === 0)) throw invalidArgValue("stdio", descriptor, "leads the wrong way");
  if (descriptor > 0) return relayTo(descriptor === 1 ? process.stdout : process.stderr);
  if (!proc.hasInput()) return { use: "ignore" };
  throw codedError(Error, "EACCES", "the option stdio cannot give a program this script's standard input; " +
    'make it ["ignore", "inherit", "inherit"], or "pipe" for input that the script passes on');
}

/**
 * @param {unknown} use
 * @param {number} position
 * @returns {Route}
 */
function routeOf(use, position) {
  if (use === "pipe" || use === "overlapped") return { use: "pipe" };
  if (use === "ignore") return { use };
  if (use === "inherit") return routeToDescriptor(position, position);
  const descriptor = typeof use === "number" ? use : Object(use).fd;
  if (Number.isInteger(descriptor) && descriptor >= 0) return routeToDescriptor(descriptor, position);
  const pipe = pipes.get(Object(use));
  // Another program's output is relayed, since some of it may have been read already.
  if (pipe && pipe.number > 0 && position === 0) return relayTo(use);
  if (pipe?.number === 0 && position > 0) return { use: "redirect", to: { kind: "program", number: pipe.handle } };
  if (typeof use !== "string") throw invalidArgValue("stdio", use);
  throw codedError(TypeError, "ERR_INVALID_SYNC_FORK_INPUT",
    `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: '${use}'`);
}

/**
 * @param {unknown} stdio
 * @param {boolean} hasInput whether the option input takes the place of the first stream
 */
function routesOf(stdio, hasInput) {
  if (!Array.isArray(stdio) && !["pipe", "overlapped", "ignore", "inherit"].includes(/** @type {string} */ (stdio))) {
    throw invalidArgValue("stdio", stdio);
  }
  const uses = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  if (uses.includes("ipc")) throw notAvailable("the value ipc in the option stdio of child_process");
  if (uses.slice(3).some(use => (use ?? "ignore") !== "ignore")) {
    throw notAvailable("a fourth stream in the option stdio of child_process");
  }
  return [0, 1, 2].map(position => routeOf(position === 0 && hasInput ? "pipe" : uses[position] ?? "pipe", position));
}

module.exports = { routesOf, pipes };
