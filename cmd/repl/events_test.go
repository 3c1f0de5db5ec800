package main

import (
	"testing"
	"time"
)

func TestExitIsEmittedAfterAnUncaughtError(t *testing.T) {
	t.Chdir(t.TempDir())
	const cleanUp = `process.on("exit", code => console.log("cleaned up", code));`
	for source, status := range map[string]int{
		`throw new Error("failed")`: 1,
		`setTimeout(() => { throw new Error("failed") }); setTimeout(() => console.log("late"), 50)`: 1,
		`Promise.reject(new Error("failed"))`:                                                        1,
		`await 0; throw new Error("failed")`:                                                         1,
		`process.nextTick(() => { throw new Error("failed") })`:                                      1,
		`process.on("exit", () => { process.exitCode = 7 }); throw new Error("failed")`:              7,
		`process.on("exit", () => process.exit(0)); throw new Error("failed")`:                       1,
		`process.on("exit", () => { throw 0 }); throw new Error("failed")`:                           1,
	} {
		writeFile(t, "a.js", cleanUp+source)
		for _, way := range waysOfRunning {
			check(t, invocation{args: append(way[:len(way):len(way)], "a.js"),
				stdout: "cleaned up 1\n", stderr: "Error: failed", status: status})
		}
	}
}

func TestALoopOfAsyncCallsLetsTimersFire(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, step := range []string{
		`fs.promises.access("absent").catch(() => {})`, `fs.promises.readdir(".")`, `promisify(fs.stat)(".")`,
		`fs.promises.cp("a.mjs", "b.mjs")`, `crypto.subtle.digest("SHA-1", new Uint8Array(1))`,
		`promisify(crypto.randomBytes)(1)`,
	} {
		writeFile(t, "a.mjs", `import fs from "node:fs"; import crypto from "node:crypto"; import { promisify } from "node:util"
			let fired = false
			setTimeout(() => { fired = true }, 5)
			for (const end = Date.now() + 2000; !fired && Date.now() < end;) await `+step+`
			console.log(fired)`)
		check(t, invocation{args: []string{"a.mjs"}, stdout: "true\n"})
	}
}

func TestATimeoutEndsOutputThatNobodyReads(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, source := range []string{`print(("x"):rep(1e6))`, `files.write("-", ("x"):rep(1e6))`} {
		cmd := command(t, "--sandbox", ".", "--timeout", "500ms", "-e", source)
		unread, err := cmd.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		stuck := time.AfterFunc(10*time.Second, func() { _ = unread.Close() })
		if err := cmd.Run(); !stuck.Stop() || cmd.ProcessState.ExitCode() != statusLimit {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestANameFromAModuleAndFromCommonJSIsAmbiguous(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "c.cjs", `exports.x = 1`)
	writeFile(t, "e.mjs", `export const x = 9`)
	writeFile(t, "barrel.mjs", `export * from "./c.cjs"; export * from "./e.mjs"`)
	writeFile(t, "a.mjs", `import { x } from "./barrel.mjs"; console.log(x)`)
	check(t, invocation{args: []string{"a.mjs"}, stderr: `more than one "export *"`, status: 1})
}

func TestTimerHandles(t *testing.T) {
	checkPrograms(t, program{name: "methods", stdout: "true false false true\nother\nrefreshed\nrefreshed\n", files: tree{
		"main.cjs": `const never = () => console.log("never"), idle = setTimeout(never, 60000), now = setImmediate(() => {})
			console.log(idle.hasRef(), idle.unref().hasRef(), idle.refresh().hasRef(), now.hasRef())
			setTimeout(never, 1).close().refresh()
			setInterval(never, 1).close()
			for (const other of [Object.create(null), Symbol(), 1n, null]) clearTimeout(other)
			let left = 1
			const first = setTimeout(() => { console.log("refreshed"); if (left--) setImmediate(() => first.refresh()) }, 5)
			setTimeout(() => console.log("other"), 5)
			first.refresh()`,
	}})
}
