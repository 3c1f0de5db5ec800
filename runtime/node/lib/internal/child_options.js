// The arguments of child_process, checked as Node checks them.

const proc = require("native/proc");
const system = require("native/system");
const { codedError, invalidArgType, invalidArgValue, outOfRange, notAvailable } = require("internal/errors");
const { pathOf, checkObject, booleanOf } = require("internal/fs_arguments");

/**
 * @typedef {object} Options
 * @property {unknown} [cwd]
 * @property {Record<string, unknown> | null} [env]
 * @property {unknown} [input]
 * @property {string | null} [encoding]
 * @property {unknown} [shell]
 * @property {unknown} [argv0]
 * @property {number | null} [timeout]
 * @property {number | null} [maxBuffer]
 * @property {unknown} [killSignal]
 * @property {unknown} [stdio]
 * @property {unknown} [uid]
 * @property {unknown} [gid]
 * @property {unknown} [signal]
 * @property {unknown} [detached]
 * @property {unknown} [windowsHide]
 * @property {unknown} [windowsVerbatimArguments]
 */

/**
 * @param {unknown} value
 * @param {string} name
 */
function textOf(value, name) {
  if (typeof value !== "string") throw invalidArgType(name, "string", value);
  if (value.includes("\0")) throw invalidArgValue(name, value, "must be a string without null bytes");
  return value;
}

/**
 * Sorts what follows a program's name into its arguments, the options and the callback. Each may be left out.
 * @param {unknown[]} rest
 */
function sortArguments(rest) {
  const [first] = rest;
  const hasArgs = first === undefined || first === null || Array.isArray(first);
  if (!hasArgs && typeof first !== "object" && typeof first !== "function") {
    throw invalidArgType("args", "object", first);
  }
  const later = hasArgs ? rest.slice(1) : rest;
  const [options, callback] = typeof later[0] === "function" ? [undefined, later[0]] : later;
  if (options !== undefined && options !== null) checkObject(options, "options");
  if (callback !== undefined && callback !== null && typeof callback !== "function") {
    throw invalidArgType("callback", "function", callback);
  }
  const args = Array.isArray(first) ? Array.from(first, (word, i) => textOf(String(word), `args[${i}]`)) : [];
  return { args, options: /** @type {Options} */ ({ ...Object(options) }), callback };
}

/**
 * Refuses a value of the wrong type, and an option that cannot be obeyed.
 * @param {Options} options
 */
function checkOptions(options) {
  const { shell, timeout, maxBuffer } = options;
  /** @param {keyof Options} name */
  const has = name => options[name] !== undefined && options[name] !== null;
  /** @param {keyof Options} name */
  const refuse = name => notAvailable(`the option ${name} of child_process`);
  for (const name of /** @type {const} */ (["detached", "windowsHide", "windowsVerbatimArguments"])) {
    if (has(name)) booleanOf(options[name], `options.${name}`);
  }
  for (const name of /** @type {const} */ (["uid", "gid"])) {
    const id = options[name];
    if (has(name) && id !== (Number(id) | 0)) throw invalidArgType(`options.${name}`, "int32", id);
    if (has(name) && (id !== system[name] || system[name] < 0)) throw refuse(name);
  }
  if (has("shell") && typeof shell !== "boolean" && typeof shell !== "string") {
    throw invalidArgType("options.shell", "one of type boolean or string", shell);
  }
  if (has("timeout") && !(Number.isInteger(timeout) && Number(timeout) >= 0)) {
    throw outOfRange("timeout", "an unsigned integer", timeout);
  }
  if (has("maxBuffer") && !(typeof maxBuffer === "number" && maxBuffer >= 0)) {
    throw outOfRange("options.maxBuffer", "a positive number", maxBuffer);
  }
  if (options.signal) throw refuse("signal");
  if (options.detached) throw refuse("detached");
  if (options.windowsVerbatimArguments && system.platform === "win32" && !shell) {
    throw refuse("windowsVerbatimArguments");
  }
}

/** @param {unknown} signal */
function signalOf(signal) {
  if (typeof signal !== "string" && typeof signal !== "number") {
    throw invalidArgType("options.killSignal", "one of type string or number", signal);
  }
  const number = system.signalNumber(typeof signal === "string" ? signal.toUpperCase() : system.signalName(signal));
  if (!number) throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return number;
}

/**
 * Gives "pipe", "ignore" or "inherit" for each of the three standard streams.
 * @param {unknown} stdio
 */
function streamsOf(stdio) {
  if (!Array.isArray(stdio) && !["pipe", "overlapped", "ignore", "inherit"].includes(/** @type {string} */ (stdio))) {
    throw invalidArgValue("stdio", stdio);
  }
  const uses = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  if (uses.slice(3).some(use => (use ?? "ignore") !== "ignore")) {
    throw notAvailable("a fourth stream in the option stdio of child_process");
  }
  return [0, 1, 2].map(descriptor => {
    const use = uses[descriptor] ?? "pipe";
    if (use === "pipe" || use === "overlapped") return "pipe";
    if (use === "ignore" || use === "inherit") return use;
    if (use === descriptor || use.fd === descriptor) return "inherit";
    throw notAvailable(`the value ${String(use)} in the option stdio of child_process`);
  });
}

/**
 * Like Node, this takes inherited properties too.
 * @param {Record<string, unknown>} env
 */
function variablesOf(env) {
  const variables = [];
  for (const name in env) {
    const where = `options.env['${name}']`;
    if (env[name] !== undefined) variables.push([textOf(name, where), textOf(String(env[name]), where)]);
  }
  return Object.fromEntries(variables);
}

/** @param {Options} options */
function inputOf({ input, encoding }) {
  if (!input) return undefined;
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (typeof input !== "string") {
    throw invalidArgType("options.input", "string or an instance of Buffer, TypedArray, or DataView", input);
  }
  return require("buffer").Buffer.from(input, encoding && encoding !== "buffer" ? encoding : undefined);
}

/**
 * Gives the request for native/proc.
 * @param {Options} options
 * @param {string[]} streams
 * @returns {import("native/proc").Request}
 */
function requestOf(options, streams) {
  const { cwd, env, argv0, timeout, maxBuffer, killSignal } = options;
  const input = inputOf(options);
  if (streams[0] === "inherit" && !input && !system.sharesStreams && proc.hasInput()) {
    throw codedError(Error, "EACCES", "the option stdio cannot give a program this script's standard input; " +
      'make it ["ignore", "inherit", "inherit"], and pass any input with the option input');
  }
  // Zero would mean no limit. With a limit of one byte, the caller still sees that there was output.
  const limit = (maxBuffer ?? Infinity) >= 2 ** 31 ? 0 : Math.max(Math.floor(Number(maxBuffer)), 1);
  return {
    cwd: pathOf(cwd ?? "", "options.cwd") || undefined,
    env: variablesOf(env || process.env),
    clearEnv: system.trusted || Boolean(env),
    input,
    inherit: ["stdin", "stdout", "stderr"]
      .filter((_, i) => system.sharesStreams && streams[i] === "inherit" && (i > 0 || !input)),
    discardStdout: streams[1] === "ignore",
    discardStderr: streams[2] === "ignore",
    name: argv0 === undefined || argv0 === null ? undefined : textOf(argv0, "options.argv0"),
    hideWindow: Boolean(options.windowsHide),
    signal: signalOf(killSignal ?? "SIGTERM"),
    timeout: timeout ?? 0,
    maxStdout: streams[1] === "pipe" ? limit : 0,
    maxStderr: streams[2] === "pipe" ? limit : 0,
  };
}

module.exports = { textOf, sortArguments, checkOptions, streamsOf, requestOf };
