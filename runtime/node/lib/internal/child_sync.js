// spawnSync, execSync and execFileSync, which wait for the program in one call of native/proc.

const proc = require("native/proc");
const { Buffer } = require("buffer");
const { inputOf, launch, errorOf, failureOf } = require("internal/child_options");
const { notAvailable } = require("internal/errors");
const { nameOf } = require("internal/signals");

/** @typedef {import("./child_options.js").Program} Program */
/** @typedef {import("./child_options.js").Output} Output */
/**
 * @typedef {{status: number | null, signal: string | null, output: Output[] | null, pid: number, stdout: Output,
 *   stderr: Output, error?: Error}} Outcome
 */

/**
 * @param {Program} program
 * @param {import("native/proc").Result} ended
 * @param {number} limit
 * @returns {Outcome}
 */
function outcomeOf({ words, routes, options: { encoding } }, ended, limit) {
  let size = 0;
  const [stdout, stderr] = [ended.stdout, ended.stderr].map((bytes, i) => {
    const route = routes[i + 1];
    if (route.use === "relay" && bytes.length > 0) route.stream.write(bytes);
    if (route.use !== "pipe") return null;
    size += bytes.length;
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
  });
  const signal = nameOf(ended.signal);
  const status = signal ? null : ended.status;
  const outcome = { status, signal, output: [null, stdout, stderr], pid: ended.pid, stdout, stderr };
  // Node counts both outputs together.
  const code = ended.cutOff === "timeout" ? "ETIMEDOUT" : size > limit && "ENOBUFS";
  return code ? { error: errorOf(code, "spawnSync", words), ...outcome } : outcome;
}

/**
 * @param {Program} program
 * @returns {Outcome}
 */
function run(program) {
  const { words, routes, request, options } = program;
  // No script runs during the call, so a signal that is not aborted yet stays so.
  if (options.signal?.aborted) throw notAvailable("an aborted signal in child_process's Sync forms");
  if (routes[0].use === "relay") throw notAvailable("another program's output in the option stdio of a Sync form");
  const limit = options.maxBuffer || Infinity; // as in Node, 0 is no limit
  const [maxStdout, maxStderr] =
    [1, 2].map(i => (routes[i].use === "pipe" && limit < 2 ** 31 ? Math.max(Math.floor(limit), 1) : 0));
  const whole = { ...request, input: inputOf(options), timeout: options.timeout ?? 0, maxStdout, maxStderr };
  /** @param {Error} error */
  const notRun = error => ({ error, status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null });
  // Only the other forms treat an empty cwd as not given.
  if (options.cwd === "") return notRun(errorOf("ENOENT", "spawnSync", words));
  let ended;
  try {
    ended = launch(proc.run, words, whole);
  } catch (thrown) {
    const error = failureOf(thrown, "spawnSync", words);
    // A missing grant is thrown, since in a result it could pass unseen.
    if (thrown instanceof Error && "code" in thrown && thrown.code === "denied") throw error;
    return notRun(error);
  }
  return outcomeOf(program, ended, limit);
}

/**
 * Gives the output, or throws for any failure.
 * @param {Program} program
 */
function runChecked(program) {
  const { error, ...outcome } = run(program);
  if (outcome.stderr?.length && !program.options.stdio) process.stderr.write(outcome.stderr);
  if (error || outcome.status !== 0) {
    const said = outcome.stderr?.length ? "\n" + outcome.stderr : "";
    throw Object.assign(error ?? new Error(`Command failed: ${program.line}${said}`), outcome);
  }
  return outcome.stdout;
}

module.exports = { run, runChecked };
