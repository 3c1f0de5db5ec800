const proc = require("native/proc");
const system = require("native/system");
const { codeOf } = require("native/errno");
const { Buffer } = require("buffer");
const { absent, codedError, invalidArgValue, notAvailable } = require("internal/errors");
const { codes, explain } = require("internal/system_errors");
const { textOf, sortArguments, checkOptions, streamsOf, requestOf } = require("internal/child_options");

/** @typedef {import("./internal/child_options.js").Options} Options */
/** @typedef {string | Uint8Array | null} Output */
/** @typedef {{status: number | null, signal: string | null, stdout: Output, stderr: Output, error?: Error}} Outcome */
/** @typedef {(error: Error | null, stdout: Output, stderr: Output) => void} Callback */

/** One run of a program, from Node's arguments to Node's result. */
class Run {
  /**
   * @param {"spawn" | "spawnSync"} syscall
   * @param {unknown} file
   * @param {unknown[]} rest The arguments, the options and the callback, each of which may be left out.
   * @param {boolean} isCommand Whether file is a line for the shell, whatever the options say.
   */
  constructor(syscall, file, rest, isCommand) {
    const program = textOf(file, isCommand ? "command" : "file");
    if (program === "") throw invalidArgValue("file", file, "cannot be empty");
    const { args, options, callback } = sortArguments(isCommand ? [[], ...rest] : rest);
    if (isCommand && typeof options.shell !== "string") options.shell = true;
    this.waits = syscall === "spawnSync";
    if (!this.waits) {
      // Output always goes to the callback, as text unless the encoding is set to something that is not an encoding.
      options.stdio = undefined;
      if (!("encoding" in options)) options.encoding = "utf8";
      if (!Buffer.isEncoding(options.encoding)) options.encoding = null;
    }
    checkOptions(options);
    if (this.waits && options.maxBuffer === 0) options.maxBuffer = Infinity; // as in Node
    this.options = options;
    this.callback = /** @type {Callback | undefined} */ (callback);
    this.words = [program, ...args];
    this.line = this.words.join(" ");
    if (options.shell) this.words = shellWords(options.shell, this.line);
    this.syscall = `${syscall} ${this.words[0]}`;
    this.streams = streamsOf(options.stdio || "pipe");
    this.request = requestOf(options, this.streams);
  }

  /**
   * @param {import("native/proc").Ran} ended
   * @returns {Outcome}
   */
  outcome(ended) {
    const { encoding } = this.options;
    const limit = this.options.maxBuffer ?? Infinity;
    const sizes = [ended.stdout, ended.stderr].map((bytes, i) => (this.streams[i + 1] === "pipe" ? bytes.length : 0));
    const [stdout, stderr] = [ended.stdout, ended.stderr].map((bytes, i) => {
      const use = this.streams[i + 1];
      if (use === "inherit" && bytes.length > 0) (i === 0 ? process.stdout : process.stderr).write(bytes);
      const kept = this.waits ? bytes.length : Math.min(bytes.length, Math.floor(limit));
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, kept);
      return use !== "pipe" ? null : encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
    });
    const signal = ended.signal ? system.signalName(ended.signal) || `SIG${ended.signal}` : null;
    const outcome = { status: signal ? null : ended.status, signal, stdout, stderr };
    if (ended.cutOff === "timeout") return { ...outcome, error: this.error("ETIMEDOUT") };
    // Node's blocking forms count both outputs together.
    if (this.waits) return sizes[0] + sizes[1] > limit ? { ...outcome, error: this.error("ENOBUFS") } : outcome;
    const full = ["stdout", "stderr"].find((_, i) => sizes[i] > limit);
    if (!full) return outcome;
    const error = codedError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${full} maxBuffer length exceeded`);
    return { ...outcome, error };
  }

  /**
   * @param {unknown} thrown
   * @returns {Outcome}
   */
  failedToRun(thrown) {
    const code = codeOf(thrown);
    if (!code) throw thrown;
    const error = explain(this.error(code), thrown);
    // A missing grant is thrown, since in a result it could pass unseen.
    if (thrown instanceof Error && "code" in thrown && thrown.code === "denied") throw error;
    return { status: null, signal: null, stdout: null, stderr: null, error };
  }

  /** @param {string} code */
  error(code) {
    const [path, ...spawnargs] = this.words;
    const details = { errno: -codes[code][0], code, syscall: this.syscall, path, spawnargs };
    return Object.assign(new Error(`${this.syscall} ${code}`), details);
  }

  wait() {
    /** @type {Outcome} */
    let outcome = { status: null, signal: null, stdout: null, stderr: null };
    try {
      // Only the forms with a callback treat an empty cwd as not given.
      if (this.options.cwd === "") outcome.error = this.error("ENOENT");
      else outcome = this.outcome(proc.run(this.words, this.request));
    } catch (thrown) {
      outcome = this.failedToRun(thrown);
    }
    return { ...outcome, output: [null, outcome.stdout, outcome.stderr] };
  }

  /** Gives the output, or throws for any failure. */
  waitChecked() {
    const { error, ...outcome } = this.wait();
    if (outcome.stderr?.length && !this.options.stdio) process.stderr.write(outcome.stderr);
    if (error || outcome.status !== 0) {
      const said = outcome.stderr?.length ? "\n" + outcome.stderr : "";
      throw Object.assign(error ?? new Error(`Command failed: ${this.line}${said}`), outcome);
    }
    return outcome.stdout;
  }

  /** Starts the program, and gives a stand-in for the ChildProcess. */
  start() {
    const ended = proc.start(this.words, this.request)
      .then(result => this.outcome(result), thrown => this.failedToRun(thrown));
    ended.then(({ status, signal, stdout, stderr, error }) => {
      const timedOut = error !== undefined && "code" in error && error.code === "ETIMEDOUT";
      let failure = timedOut ? null : error ?? null; // a program that handles the signal may still succeed
      if (!failure && status !== 0) {
        const details = { code: status, killed: timedOut, signal };
        failure = Object.assign(new Error(`Command failed: ${this.line}\n${stderr ?? ""}`), details);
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
 * @param {unknown} shell
 * @param {string} line
 */
function shellWords(shell, line) {
  const onWindows = system.platform === "win32";
  const program = typeof shell === "string" ? textOf(shell, "options.shell") : onWindows ? "cmd.exe" : "/bin/sh";
  return onWindows && /(^|\\)cmd(\.exe)?$/i.test(program) ? [program, "/d", "/s", "/c", line] : [program, "-c", line];
}

/** @param {boolean} isCommand */
function starter(isCommand) {
  /** @type {(file: string, ...rest: unknown[]) => object} */
  const start = (file, ...rest) => new Run("spawn", file, rest, isCommand).start();
  /** @type {(file: string, ...rest: unknown[]) => Promise<{stdout: Output, stderr: Output}>} */
  const promised = (file, ...rest) => new Promise((resolve, reject) => {
    /** @type {Callback} */
    const settle = (error, stdout, stderr) =>
      (error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }));
    start(file, ...rest, settle);
  });
  return Object.assign(start, { [Symbol.for("nodejs.util.promisify.custom")]: promised });
}

module.exports = {
  exec: starter(true),
  execFile: starter(false),
  /** @type {(command: string, options?: Options) => Output} */
  execSync: (command, options) => new Run("spawnSync", command, [options], true).waitChecked(),
  /** @type {(file: string, ...rest: unknown[]) => Output} */
  execFileSync: (file, ...rest) => new Run("spawnSync", file, rest, false).waitChecked(),
  /** @type {(file: string, ...rest: unknown[]) => Outcome} */
  spawnSync: (file, ...rest) => new Run("spawnSync", file, rest, false).wait(),
};
absent(module.exports, "child_process", ["spawn", "fork", "ChildProcess"]);
