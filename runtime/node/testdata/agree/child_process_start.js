// Files that the system cannot start by itself.
const cp = require("child_process");
const fs = require("fs");

fs.mkdirSync("tools");
fs.writeFileSync("tools/plain", 'echo "$#: $1"; exit 3', { mode: 0o755 });
const env = { PATH: `${process.cwd()}/tools` };
(async () => {
  for (const file of process.platform === "linux" ? ["tools/plain", "plain", "./tools"] : ["./tools"]) {
    const { error, status, stdout } = cp.spawnSync(file, ["a $b"], { env, encoding: "utf8" });
    console.log(error?.code, status, stdout);
    const [failure, output] = await new Promise(done => cp.execFile(file, ["a $b"], { env }, (...all) => done(all)));
    console.log(failure.code, failure.cmd, output);
  }
})();
