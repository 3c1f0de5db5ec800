// exec and execFile, which collect a child's output for a callback.

const system = require("native/system");
const { Buffer } = require("buffer");
const { inputOf } = require("internal/child_options");
const { ChildProcess, limitTime } = require("internal/child_spawn");
const { codedError } = require("internal/errors");

/** @typedef {import("./child_options.js").Output} Output */
/** @typedef {(error: Error | null, stdout: Output, stderr: Output) => void} Callback */

/**
 * Keeps at most limit bytes of a stream, and calls overflow when there are more.
 * @param {Streams.Readable} stream
 * @param {string | undefined} encoding
 * @param {number} limit
 * @param {() => void} overflow
 * @returns {() => Output} a function that gives what has been kept
 */
function collect(stream, encoding, limit, overflow) {
  /** @type {(string | Uint8Array)[]} */
  const chunks = [];
  let room = Math.floor(limit);
  if (encoding) stream.setEncoding(encoding);
  stream.on("data", (/** @type {string | Uint8Array} */ chunk) => {
    if (room < 0) return;
    const size = Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    chunks.push(size > room ? chunk.slice(0, room) : chunk);
    if ((room -= size) < 0) overflow();
  });
  return () => (stream.readableEncoding ? chunks.join("") : Buffer.concat(/** @type {Uint8Array[]} */ (chunks)));
}

/** @param {import("./child_options.js").Program} program */
module.exports = program => {
  const { options, line } = program;
  const callback = /** @type {Callback | undefined} */ (program.callback);
  const asked = "encoding" in options ? options.encoding : "utf8";
  const encoding = asked && Buffer.isEncoding(asked) ? asked : undefined;
  const input = inputOf(options);
  const child = ChildProcess.start(program);
  const streams = /** @type {Streams.Readable[]} */ ([child.stdout, child.stderr]);
  /** @type {Error | null} */
  let failure = null;
  let finished = false;

  function stop() {
    ChildProcess.cutOff(child, program);
    for (const stream of streams) stream.destroy();
  }
  const [stdout, stderr] = ["stdout", "stderr"].map((name, i) =>
    collect(streams[i], encoding, options.maxBuffer ?? system.maxBytes, () => {
      failure ??= codedError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      stop();
    }));
  /** @param {number | null} [code] @param {string | null} [signal] */
  function finish(code, signal) {
    if (finished) return;
    finished = true;
    if (!failure && code !== 0) {
      const details = { code, killed: child.killed, signal };
      failure = Object.assign(new Error(`Command failed: ${line}\n${stderr()}`), details);
    }
    callback?.(failure && Object.assign(failure, { cmd: line }), stdout(), stderr());
  }
  /** @param {Error} error */
  function fail(error) {
    // A missing grant is thrown, since without a callback it would pass unseen.
    if (!callback && "code" in error && error.code === "EACCES") throw error;
    failure ??= error;
    for (const stream of streams) stream.destroy();
    finish();
  }
  child.on("close", finish).on("error", fail);
  for (const stream of streams) stream.on("error", fail);
  limitTime(child, program, "close", stop);
  if (input) child.stdin?.on("error", () => {}).end(input); // a program need not read all of its input
  return child;
};
