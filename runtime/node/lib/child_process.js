// Each form is in a file of its own, so that a script which only waits for its programs loads no streams.

const { programOf } = require("internal/child_options");
const { lazily } = require("internal/lazy_members");

/** @typedef {import("./internal/child_options.js").Output} Output */

/** @param {"exec" | "execFile"} form */
function collecting(form) {
  /** @type {(file: string, ...rest: unknown[]) => object} */
  const start = (file, ...rest) => require("internal/child_exec")(programOf(form, file, rest));
  /** @type {(file: string, ...rest: unknown[]) => Promise<{stdout: Output, stderr: Output}>} */
  const promised = (file, ...rest) => {
    /** @type {import("./internal/child_exec.js").Callback} */
    let settle = () => {};
    const promise = new Promise((resolve, reject) => {
      settle = (error, stdout, stderr) =>
        (error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }));
    });
    return Object.assign(promise, { child: start(file, ...rest, settle) });
  };
  return Object.assign(start, { [Symbol.for("nodejs.util.promisify.custom")]: promised });
}

const blocking = () => require("internal/child_sync");

module.exports = {
  /** @type {(file: string, ...rest: unknown[]) => object} */
  spawn: (file, ...rest) => require("internal/child_spawn").spawn(programOf("spawn", file, rest)),
  exec: collecting("exec"),
  execFile: collecting("execFile"),
  /** @type {(file: string, ...rest: unknown[]) => object} */
  spawnSync: (file, ...rest) => blocking().run(programOf("spawnSync", file, rest)),
  /** @type {(command: string, options?: object) => Output} */
  execSync: (command, options) => blocking().runChecked(programOf("execSync", command, [options])),
  /** @type {(file: string, ...rest: unknown[]) => Output} */
  execFileSync: (file, ...rest) => blocking().runChecked(programOf("execFileSync", file, rest)),
};
lazily(module.exports, "ChildProcess", () => require("internal/child_spawn").ChildProcess);
Object.defineProperty(module.exports, "ChildProcess", { enumerable: true });
