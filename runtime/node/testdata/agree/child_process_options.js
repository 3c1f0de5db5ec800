// Each option of each call, with right and wrong values.
const cp = require("child_process"),
  fs = require("fs");
const text = value => JSON.stringify(Buffer.isBuffer(value) ? `<${value}>` : value);
const each = (name, values, line = "echo ok") => values.map(value => [line, { [name]: value }]);
const patient = "trap 'exit 7' INT; trap 'exit 0' USR1; echo begun; while :; do sleep 0.01; done 2>/dev/null";
fs.writeFileSync("file", "");
fs.mkdirSync("a/b", { recursive: true });
fs.symlinkSync("a/b", "link");
fs.writeFileSync("a/date", "#!/bin/sh\necho mine", { mode: 0o755 });
const cases = [
  ...each("cwd", ["", null, "link", "link/..", "none", 5], "ls"),
  ["../date", { cwd: "link" }],
  ...each("env", [{ A: null }, Object.create({ A: "inherited" }), { A: "\0" }], "echo $A"),
  ...each("timeout", [null, 0, 50000, -1, 1.5, "100", Infinity]),
  ...each("maxBuffer", [3, Infinity, -1, "9", NaN]),
  ...each("killSignal", [null, "SIGKILL", "sigint", 9, "SIGNONE", 0, 999, true]),
  ...[undefined, 2, "SIGUSR1"].map(killSignal => [patient, { timeout: 400, killSignal }]),
  ...each("shell", [false, null, "/bin/bash", 1], "echo $0"),
  ...each("encoding", ["hex", "buffer", null, undefined]),
  ...each("uid", [null, process.getuid(), "0", 1.5]),
  ...each("gid", [null, process.getgid(), "0"]),
  ...each("windowsHide", [true, false]),
  ...each("windowsVerbatimArguments", [true, false]),
  ["echo \0", {}],
];
const blockingCases = [
  ...each("argv0", ["named", "", 5], 'echo "$0"'),
  ...each("detached", [false, "yes"]),
  ...each("windowsHide", [1]),
  ...each("maxBuffer", [0]),
  ...each("input", ["é", new Uint16Array([0x6968]), new DataView(new Uint8Array([33]).buffer), "", 5, {}], "cat"),
  ["cat", { input: "6869", encoding: "hex" }],
  ...each("stdio", ["ignore", [null, "ignore", null], ["pipe", "pipe", "pipe", "ignore"], "all", 5, {}]),
  ["echo more than that", { stdio: ["ignore", "ignore", "pipe"], maxBuffer: 2 }],
  // With a pipe there, the call would wait for a program that was left in the background.
  ["test /dev/fd/1 -ef /dev/null && test /dev/fd/2 -ef /dev/null", { stdio: "ignore" }],
];
function show(name, options, work) {
  let outcome;
  try {
    outcome = work();
  } catch (e) {
    outcome = ["throws", e.code, e.status, e.signal, text(e.stdout)];
  }
  console.log(name, JSON.stringify(options), ...outcome);
}
for (const [line, options] of [...cases, ...blockingCases]) {
  show("spawnSync", options, () => {
    const { error, status, signal, stdout } = cp.spawnSync(
      "sh",
      ["-c", line],
      "shell" in options ? { ...options, env: {} } : options,
    );
    return [error?.code, status, signal, text(stdout)];
  });
  if (line !== patient) show("execSync", options, () => [text(cp.execSync(line, options))]);
}
for (const args of [
  [""],
  [5],
  ["echo", "word"],
  ["echo", [], "utf8"],
  ["echo", [1, null]],
  ["echo", null, { encoding: "hex" }],
  ["pwd", { cwd: "file" }],
]) {
  show("spawnSync", args, () => [cp.spawnSync(...args)].flatMap(({ error, stdout }) => [error?.code, text(stdout)]));
}
console.log(
  cp.spawnSync("../date", { cwd: "link", encoding: "utf8" }).stdout,
  cp.spawnSync("yes", { maxBuffer: 100 }).error.code,
);
(async () => {
  for (const [line, options] of [
    ...cases,
    ["exec yes", { maxBuffer: 5 }],
    ["exec yes >&2", { maxBuffer: 5 }],
    ["echo x", { stdio: "ignore" }],
  ]) {
    try {
      const [error, stdout] = await new Promise(done => cp.exec(line, options, (...outcome) => done(outcome)));
      console.log("exec", JSON.stringify(options), error?.code, error?.killed, error?.signal, text(stdout));
    } catch (e) {
      console.log("exec", JSON.stringify(options), "throws", e.code);
    }
  }
  show("execFile", "callback", () => [cp.execFile("echo", [], {}, "later")]);
})();
