// The arguments of child_process, checked as Node checks them.

const { codeOf } = require("native/errno");
const system = require("native/system");
const { routesOf } = require("internal/child_stdio");
const { invalidArgType, invalidArgValue, outOfRange, notAvailable } = require("internal/errors");
const { pathOf, checkObject, booleanOf } = require("internal/fs_arguments");
const { numberOf } = require("internal/signals");
const { bareError, explain } = require("internal/system_errors");

/** @typedef {string | Uint8Array | null} Output */
/** @typedef {import("./child_stdio.js").Route} Route */
/**
 * @typedef {object} Program
 * @property {string[]} words
 * @property {string} line The command, as errors show it.
 * @property {Options} options
 * @property {unknown} callback
 * @property {Route[]} routes
 * @property {import("native/proc").Start} request
 */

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
 * @property {import("./abort.js").Signal | null} [signal]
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
  if (has("signal") && typeof options.signal?.aborted !== "boolean") {
    throw invalidArgType("options.signal", "an instance of AbortSignal", options.signal);
  }
  if (options.windowsVerbatimArguments && system.platform === "win32" && !shell) {
    throw refuse("windowsVerbatimArguments");
  }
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
 * @param {unknown} shell
 * @param {string} line
 */
function shellWords(shell, line) {
  const onWindows = system.platform === "win32";
  const program = typeof shell === "string" ? textOf(shell, "options.shell") : onWindows ? "cmd.exe" : "/bin/sh";
  return onWindows && /(^|\\)cmd(\.exe)?$/i.test(program) ? [program, "/d", "/s", "/c", line] : [program, "-c", line];
}

/**
 * @param {Options} options
 * @param {Route[]} routes
 * @returns {import("native/proc").Start}
 */
function requestOf({ cwd, env, argv0, killSignal, windowsHide, detached }, routes) {
  const signal = killSignal ?? "SIGTERM";
  if (typeof signal !== "string" && typeof signal !== "number") {
    throw invalidArgType("options.killSignal", "one of type string or number", signal);
  }
  return {
    cwd: pathOf(cwd ?? "", "options.cwd") || undefined,
    env: variablesOf(env || process.env),
    clearEnv: system.trusted || Boolean(env),
    redirects: routes.map(route => (route.use === "redirect" ? route.to : {})),
    discardStdout: routes[1].use === "ignore",
    discardStderr: routes[2].use === "ignore",
    name: argv0 === undefined || argv0 === null ? undefined : textOf(argv0, "options.argv0"),
    hideWindow: Boolean(windowsHide),
    detached: Boolean(detached),
    signal: numberOf(signal),
  };
}

/**
 * Reads the arguments of one of child_process's functions.
 * @param {"spawn" | "exec" | "execFile" | "spawnSync" | "execSync" | "execFileSync"} form
 * @param {unknown} file
 * @param {unknown[]} rest The arguments, the options and the callback, each of which may be left out.
 * @returns {Program}
 */
function programOf(form, file, rest) {
  const isCommand = form === "exec" || form === "execSync";
  const name = textOf(file, isCommand ? "command" : "file");
  if (name === "") throw invalidArgValue("file", file, "cannot be empty");
  const { args, options, callback } = sortArguments(isCommand ? [[], ...rest] : rest);
  if (isCommand && typeof options.shell !== "string") options.shell = true;
  // Node's spawn has neither of these, and packages pass it their own options of the same names.
  if (form === "spawn") options.maxBuffer = options.input = undefined;
  if (form === "exec" || form === "execFile") options.stdio = undefined; // the output is for the callback
  checkOptions(options);
  const line = [name, ...args].join(" ");
  const words = options.shell ? shellWords(options.shell, line) : [name, ...args];
  const routes = routesOf(options.stdio || "pipe", Boolean(options.input));
  const request = requestOf(options, routes);
  // The command knows by its name that it was started as process.execPath.
  if (request.name !== undefined && system.trusted && words[0] === system.executable()) words.splice(1, 0, "--js");
  return { words, line, options, callback, routes, request };
}

/**
 * Starts a program with a function of native/proc. As execvp does, this leaves a script with no "#!" line to the shell.
 * @param {typeof import("native/proc").run} call
 * @param {string[]} words
 * @param {import("native/proc").Start} request
 */
function launch(call, words, request) {
  try {
    return call(words, request);
  } catch (thrown) {
    if (codeOf(thrown) !== "ENOEXEC" || !system.trusted || system.platform !== "linux") throw thrown;
    return call(["/bin/sh", "-c", 'exec "$0" "$@"', ...words], { ...request, name: undefined });
  }
}

/**
 * @param {string} code
 * @param {string} call
 * @param {string[]} words
 */
const errorOf = (code, call, [path, ...spawnargs]) =>
  Object.assign(bareError(code, `${call} ${path}`), { path, spawnargs });

/**
 * Gives Node's error for a program that could not start, and throws anything else again.
 * @param {unknown} thrown
 * @param {string} call
 * @param {string[]} words
 */
function failureOf(thrown, call, words) {
  const code = codeOf(thrown);
  if (!code) throw thrown;
  // Go reports a folder before it asks the system, which would give EACCES.
  return explain(errorOf(code === "EISDIR" ? "EACCES" : code, call, words), thrown);
}

module.exports = { programOf, inputOf, launch, errorOf, failureOf };
