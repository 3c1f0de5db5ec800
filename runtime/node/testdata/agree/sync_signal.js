const { signal } = new AbortController();
console.log(require("child_process").execFileSync("echo", ["ran"], { signal, encoding: "utf8" }));
