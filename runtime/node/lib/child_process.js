const proc = require("sennit/proc");
const system = require("native/system");
const signals = require("internal/signals");
const { codeOf } = require("native/errno");
const { Buffer } = require("buffer");
const { absent, invalidArgType, notAvailable } = require("internal/errors");
const { codes, explain } = require("internal/system_errors");
const { pathOf } = require("internal/fs_arguments");

/**
 * @typedef {object} Options
 * @property {import("./internal/fs_arguments.js").PathLike} [cwd]
 * @property {Record<string, unknown>} [env]
 * @property {string | Uint8Array} [input]
 * @property {string | null} [encoding]
 * @property {boolean | string} [shell]
 * @property {number} [timeout]
 * @property {number} [maxBuffer]
 * @property {string | unknown[]} [stdio]
 */

/** @typedef {string | Uint8Array | null} Output */
/** @typedef {{status: number | null, signal: string | null, stdout: Output, stderr: Output, error?: Error}} Outcome */
/** @typedef {(error: Error | null, stdout: Output, stderr: Output) => void} Callback */

/** One run of a program, from Node's arguments to Node's result. */
class Run {
  /**
   * @param {string} syscall
   * @param {unknown} file
   * @param {unknown[]} rest The arguments, the options and the callback, each of which may be left out.
   * @param {Options} defaults
   */
  constructor(syscall, file, rest, defaults) {
    if (typeof file !== "string") throw invalidArgType("file", "string", file);
    const [first] = rest;
    this.options = { ...defaults, .../** @type {Options} */ (rest.find(part => typeof part === "object" && part && !Array.isArray(part))) };
    this.callback = /** @type {Callback | undefined} */ (rest.find(part => typeof part === "function"));
    this.words = [file, ...(Array.isArray(first) ? first.map(String) : [])];
    this.line = this.words.join(" ");
    const shell = this.options.shell || defaults.shell;
    if (shell && system.platform === "win32") this.words = [typeof shell === "string" ? shell : "cmd.exe", "/d", "/s", "/c", this.line];
    else if (shell) this.words = [typeof shell === "string" ? shell : "/bin/sh", "-c", this.line];
    this.syscall = `${syscall} ${this.words[0]}`;
    this.streams = [0, 1, 2].map(i => streamUse(this.options.stdio, i));
    for (const name of ["uid", "gid", "signal", "detached"]) {
      if (Reflect.get(this.options, name)) throw notAvailable(`the option ${name} of child_process`);
    }
  }

  /** The options for Sennit's proc module. */
  request() {
    const { cwd, env, input, timeout } = this.options;
    const variables = Object.entries(env ?? process.env).filter(([, value]) => value !== undefined);
    const names = /** @type {const} */ (["stdin", "stdout", "stderr"]);
    return {
      cwd: cwd ? pathOf(cwd, "options.cwd") : undefined,
      env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
      clearEnv: system.trusted || Boolean(env),
      input,
      timeout: timeout ? timeout / 1000 : undefined,
      inherit: names.filter((_, i) => system.sharesStreams && this.streams[i] === "inherit" && (i > 0 || input === undefined)),
      check: false,
      encoding: /** @type {const} */ ("binary"),
    };
  }

  /**
   * @param {{status: number, signal?: number | null, stdout: Uint8Array, stderr: Uint8Array}} ended
   * @returns {Outcome}
   */
  outcome(ended) {
    const { encoding, maxBuffer = Infinity } = this.options;
    const [stdout, stderr] = [ended.stdout, ended.stderr].map((bytes, i) => {
      if (this.streams[i + 1] === "inherit" && bytes.length > 0) (i === 0 ? process.stdout : process.stderr).write(bytes);
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
      return this.streams[i + 1] !== "pipe" ? null : encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
    });
    const signal = ended.signal ? (Object.keys(signals).find(name => signals[name] === ended.signal) ?? `SIG${ended.signal}`) : null;
    const outcome = { status: signal ? null : ended.status, signal, stdout, stderr };
    return Math.max(ended.stdout.length, ended.stderr.length) > maxBuffer ? { ...outcome, error: this.error("ENOBUFS") } : outcome;
  }

  /**
   * @param {unknown} thrown
   * @returns {Outcome}
   */
  failedToRun(thrown) {
    const code = codeOf(thrown);
    if (!code) throw thrown;
    const error = explain(this.error(code), thrown);
    if (thrown instanceof Error && "code" in thrown && thrown.code === "denied") throw error; // a result would let this pass unseen
    return { status: null, signal: code === "ETIMEDOUT" ? "SIGTERM" : null, stdout: null, stderr: null, error };
  }

  /** @param {string} code */
  error(code) {
    const [path, ...spawnargs] = this.words;
    return Object.assign(new Error(`${this.syscall} ${code}`), { errno: -codes[code][0], code, syscall: this.syscall, path, spawnargs });
  }

  wait() {
    let outcome;
    try {
      outcome = this.outcome(proc.run(this.words, this.request()));
    } catch (thrown) {
      outcome = this.failedToRun(thrown);
    }
    return { ...outcome, output: [null, outcome.stdout, outcome.stderr] };
  }

  /** Gives the output, or throws for any failure. */
  waitChecked() {
    const { error, ...outcome } = this.wait();
    if (outcome.stderr?.length && this.options.stdio === undefined) process.stderr.write(outcome.stderr);
    if (error || outcome.status !== 0) {
      throw Object.assign(error ?? new Error(`Command failed: ${this.line}${outcome.stderr?.length ? "\n" + outcome.stderr : ""}`), outcome);
    }
    return outcome.stdout;
  }

  /** Starts it, and gives what stands for the child. */
  start() {
    const ended = proc.start(this.words, this.request()).then(result => this.outcome(result), thrown => this.failedToRun(thrown));
    ended.then(({ status, signal, stdout, stderr, error }) => {
      const timedOut = error !== undefined && "code" in error && error.code === "ETIMEDOUT";
      let failure = error ?? null;
      if (timedOut || (!error && status !== 0)) {
        failure = Object.assign(new Error(`Command failed: ${this.line}\n${stderr ?? ""}`), { code: status, killed: timedOut, signal });
      }
      this.callback?.(failure && Object.assign(failure, { cmd: this.line }), stdout ?? "", stderr ?? "");
    }, denied => {
      if (!this.callback) throw denied;
      this.callback(denied, "", "");
    });
    const child = {};
    for (const name of ["pid", "stdin", "stdout", "stderr", "kill", "on", "once"]) {
      Object.defineProperty(child, name, { get() { throw notAvailable(`ChildProcess.${name}`); } });
    }
    return child;
  }
}

/**
 * @param {Options["stdio"]} stdio
 * @param {number} descriptor
 */
function streamUse(stdio, descriptor) {
  const given = (Array.isArray(stdio) ? stdio[descriptor] : stdio) ?? "pipe";
  if (given === "pipe" || given === "ignore" || given === "inherit") return given;
  if (given === descriptor || (typeof given === "object" && "fd" in given && given.fd === descriptor)) return "inherit";
  throw notAvailable(`the value ${String(given)} in the option stdio of child_process`);
}

/** @param {Options} defaults */
function starter(defaults) {
  /** @type {(file: string, ...rest: unknown[]) => object} */
  const start = (file, ...rest) => new Run("spawn", file, rest, defaults).start();
  /** @type {(file: string, ...rest: unknown[]) => Promise<{stdout: Output, stderr: Output}>} */
  const promised = (file, ...rest) => new Promise((resolve, reject) => {
    /** @type {Callback} */
    const settle = (error, stdout, stderr) => (error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }));
    start(file, ...rest, settle);
  });
  return Object.assign(start, { [Symbol.for("nodejs.util.promisify.custom")]: promised });
}

module.exports = {
  exec: starter({ shell: true, encoding: "utf8" }),
  execFile: starter({ encoding: "utf8" }),
  /** @type {(command: string, options?: Options) => Output} */
  execSync: (command, options) => new Run("spawnSync", command, [options], { shell: true }).waitChecked(),
  /** @type {(file: string, ...rest: unknown[]) => Output} */
  execFileSync: (file, ...rest) => new Run("spawnSync", file, rest, {}).waitChecked(),
  /** @type {(file: string, ...rest: unknown[]) => Outcome} */
  spawnSync: (file, ...rest) => new Run("spawnSync", file, rest, {}).wait(),
};
absent(module.exports, "child_process", ["spawn", "fork", "ChildProcess"]);
