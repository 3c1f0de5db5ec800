const cp = require("child_process"), { promisify } = require("util");
const pick = (o, ...names) => JSON.stringify(names.map(name => (name === "error" ? o.error?.message : Buffer.isBuffer(o[name]) ? `<${o[name]}>` : o[name])));
for (const args of [
  ["echo", ["$HOME", "a b"]], ["sh", ["-c", "echo no >&2; exit 3"], { encoding: "utf8" }], ["cat", { input: "é" }], ["sh", ["-c", "kill -TERM $$"]],
  ["no-such-program"], ["pwd", [], { cwd: "/" }], ["pwd", [], { cwd: "/none" }], ["echo $A$HOME", { shell: true, env: { A: 1, B: undefined } }],
  ["echo", ["hidden"], { stdio: "ignore" }], ["echo", ["shown"], { stdio: ["ignore", "inherit", "pipe"] }],
]) console.log(pick(cp.spawnSync(...args), "status", "signal", "stdout", "stderr", "error"));
console.log(pick(cp.spawnSync("sleep", ["100"], { timeout: 30 }), "status", "signal", "error"), pick(cp.spawnSync("echo", ["long"], { maxBuffer: 2 }), "error"));
process.env.LATE = "set";
console.log(cp.execSync("echo $LATE | tr a-z A-Z"), cp.execFileSync("printf", ["%s", "x"], { encoding: "hex" }));
for (const failing of [() => cp.execSync("echo out; echo err >&2; exit 2", { stdio: "pipe" }), () => cp.execFileSync("false"), () => cp.execFileSync("nope")]) {
  try { failing(); } catch (e) { console.log(pick(e, "message", "status", "signal", "code", "stdout", "stderr")); }
}
cp.exec("echo a; echo b >&2", async (...outcome) => {
  console.log(outcome);
  await new Promise(done => cp.execFile("sh", ["-c", "echo x; exit 4"], (e, out) => done(console.log(pick(e, "message", "code", "killed", "signal", "cmd"), out))));
  await new Promise(done => cp.execFile("nope", e => done(console.log(pick(e, "message", "code", "path")))));
  console.log(await Promise.all([promisify(cp.exec)("echo 1"), promisify(cp.execFile)("echo", ["2"])]));
  await promisify(cp.exec)("echo partial; exit 1").catch(e => console.log(pick(e, "code", "stdout")));
  await promisify(cp.execFile)("sleep", ["100"], { timeout: 30 }).catch(e => console.log(pick(e, "killed", "signal")));
});
console.log("started");
