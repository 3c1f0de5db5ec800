// spawn, with the order of a child's events. Whether a stream ends before the exit is a race, and is left out.
const cp = require("child_process"), { once } = require("events"), { promisify } = require("util");
const { pipeline } = require("stream/promises"), { Readable } = require("stream");
const { text } = require("stream/consumers");
const sh = (line, options) => cp.spawn("sh", ["-c", line], options);
const state = child => [child.exitCode, child.signalCode, child.killed];
const brief = value => (value instanceof Error ? [value.message, value.code, value.syscall, value.spawnargs] : value);

/** Prints the events of a child until it closes. */
function watch(name, child) {
  const seen = [];
  for (const event of ["spawn", "error", "exit", "close"]) {
    child.on(event, (...args) => seen.push([event, ...args.map(brief)]));
  }
  return new Promise(done => child.on("close", () => done(console.log(name, JSON.stringify([seen, state(child)])))));
}

const steps = {
  async members() {
    const child = cp.spawn("sh", ["-c", 'echo "$0"; exit 3'], { argv0: "named" });
    console.log(child instanceof cp.ChildProcess, child.pid > 0, child.spawnfile, child.spawnargs, state(child));
    console.log(child.stdio.map((stream, i) => stream === [child.stdin, child.stdout, child.stderr][i]));
    console.log(await Promise.all([text(child.stdout), watch("plain", child)]), child.kill(), child.stdin.destroyed);
  },
  async failures() {
    const missing = cp.spawn("no-such-program", ["x"]);
    console.log(missing.pid, typeof missing.stdout.on);
    await watch("missing", missing);
    await watch("no folder", sh("true", { cwd: "none" }));
    for (const wrong of [
      () => sh("true", { stdio: "all" }), () => sh("true", { stdio: ["pipe", {}] }), () => sh("true", { signal: 5 }),
      () => sh("true", { stdio: ["wrong"] }), () => cp.spawn(), () => sh("true", { timeout: -1 }),
      () => missing.kill("SIGNONE"), () => process.kill("a"), () => process.kill(process.pid, "SIGNONE"),
    ]) {
      try { console.log(wrong()); } catch (error) { console.log(error.code); }
    }
  },
  async conversation() {
    const child = cp.spawn("cat");
    for (const word of ["one", "two"]) {
      child.stdin.write(word);
      console.log(String(await once(child.stdout, "data")));
    }
    child.stdin.end();
    await once(child, "close");
  },
  async kills() {
    for (const signal of [undefined, "SIGKILL", 2]) {
      const child = cp.spawn("sleep", ["100"], { stdio: "ignore" });
      console.log(child.stdio, process.kill(child.pid, 0), child.kill(signal));
      await watch("killed", child);
      try { process.kill(child.pid, 0); } catch (error) { console.log(brief(error)); }
    }
    await watch("timeout", cp.spawn("sleep", ["100"], { timeout: 20, killSignal: "SIGHUP" }));
    const controller = new AbortController();
    const aborted = watch("aborted", cp.spawn("sleep", ["100"], { signal: controller.signal }));
    setTimeout(() => controller.abort());
    await aborted;
    await promisify(cp.exec)("exec sleep 100", { signal: AbortSignal.abort() }).catch(error => console.log(error.name));
    const group = sh("sleep 100 & echo begun; wait", { detached: true });
    await once(group.stdout, "data");
    process.kill(-group.pid, "SIGTERM");
    await watch("group", group);
  },
  async exitComesBeforeClose() {
    const child = sh("(while test ! -e go; do sleep 0.01; done; echo late) & echo early");
    child.stdout.setEncoding("utf8").on("data", console.log);
    child.on("exit", () => require("fs").writeFileSync("go", ""));
    await watch("left a child", child);
  },
  async unreadOutput() {
    await watch("unread", sh("head -c 100000 /dev/zero"));
    await watch("inherited", sh("echo shown", { stdio: ["ignore", "inherit", 2] }));
    await watch("redirected", sh("echo moved >&2", { stdio: ["ignore", "ignore", process.stdout] }));
  },
  async backPressure() {
    const child = cp.spawn("wc", ["-c"]);
    const source = Readable.from(Array.from({ length: 40 }, () => Buffer.alloc(100000)));
    console.log((await Promise.all([text(child.stdout), pipeline(source, child.stdin)]))[0].trim());
    const deaf = sh("exec <&-; echo closed; exec sleep 100");
    await once(deaf.stdout, "data");
    deaf.stdin.write("unwanted");
    console.log(brief((await once(deaf.stdin, "error"))[0]));
    deaf.kill();
  },
  async chains() {
    const first = sh("echo b; echo a"), second = cp.spawn("sort", { stdio: [first.stdout, "pipe", "pipe"] });
    console.log(await text(second.stdout));
    const last = cp.spawn("tr", ["a-z", "A-Z"]);
    await once(sh("echo through", { stdio: ["ignore", last.stdin, "ignore"] }), "close");
    last.stdin.end();
    console.log(await text(last.stdout));
  },
  async files() {
    const fs = require("fs"), log = fs.openSync("log", "a");
    const child = sh("echo out; echo error >&2", { stdio: ["ignore", log, log] });
    fs.closeSync(log);
    await once(child, "close");
    const copy = fs.createWriteStream("copy");
    await once(copy, "open");
    console.log(cp.spawnSync("sort", { stdio: [fs.openSync("log"), copy] }).output, fs.readFileSync("copy", "utf8"));
    copy.close();
  },
  async exec() {
    const running = promisify(cp.execFile)("cat");
    running.child.stdin.end("fed");
    console.log(running.child instanceof cp.ChildProcess, await running);
    await promisify(cp.exec)("echo partial; exec sleep 100", { timeout: 500 })
      .catch(error => console.log(error.killed, error.signal, error.stdout));
  },
  async many() {
    const children = Array.from({ length: 200 }, () => cp.spawn("cat"));
    const outputs = children.map(child => text(child.stdout));
    for (const [i, child] of [...children.entries()].reverse()) child.stdin.end(String(i));
    console.log((await Promise.all(outputs)).every((output, i) => output === String(i)));
  },
  unreferenced() {
    const child = cp.spawn("cat", { stdio: ["pipe", "ignore", "ignore"] });
    child.on("exit", () => console.log("the script waited")).unref();
    const { pid, output } = cp.spawnSync("no-such-program");
    console.log(pid, output, cp.spawnSync("true").pid > 0);
    console.log(Object.entries(require("os").constants.signals).sort().join(" "));
  },
};
(async () => {
  for (const step of Object.values(steps)) await step();
})();
