//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"
	"time"
)

// signalled runs JavaScript, and sends it a signal once it has printed a line. With repeat it goes on sending.
func signalled(t *testing.T, way []string, code string, signal syscall.Signal, repeat bool) (rest string, status int) {
	cmd := command(t, append(way, "--js", "-e", code)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(out)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	printed := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(lines)
		printed <- all
	}()
	for again := time.After(0); ; {
		select {
		case <-again:
			if _ = syscall.Kill(-cmd.Process.Pid, signal); repeat { // the group includes any worker
				again = time.After(100 * time.Millisecond)
			}
		case all := <-printed:
			_ = cmd.Wait()
			return string(all), cmd.ProcessState.ExitCode()
		}
	}
}

func TestAScriptListensForSignals(t *testing.T) {
	const ready = `const alive = setInterval(() => {}, 1000); console.log("ready");`
	for _, way := range [][]string{nil, words("--memory", "1GiB")} {
		for _, c := range []struct {
			code, want string
			signal     syscall.Signal
			repeat     bool
			status     int
		}{
			{code: `process.on("SIGTERM", (...args) => { console.log(...args); clearInterval(alive) });` + ready,
				signal: syscall.SIGTERM, want: "SIGTERM 15\n"},
			{code: `process.on("SIGINT", console.log).off("SIGINT", console.log);` + ready,
				signal: syscall.SIGINT, status: statusInterrupted},
			{code: `process.on("SIGINT", console.log);` + ready + `for (;;);`,
				signal: syscall.SIGINT, repeat: true, status: statusInterrupted},
			{code: ready, signal: syscall.SIGUSR2, status: 128 + int(syscall.SIGUSR2)},
			{code: `process.once("SIGUSR2", name => { console.log(name); process.kill(process.pid, name); console.log(1) });` +
				ready, signal: syscall.SIGUSR2, want: "SIGUSR2\n", status: 128 + int(syscall.SIGUSR2)},
		} {
			if got, status := signalled(t, way, c.code, c.signal, c.repeat); got != c.want || status != c.status {
				t.Errorf("%q %s: got %q and status %d", way, c.code, got, status)
			}
		}
		check(t,
			invocation{args: append(way, "--js", "-e", `process.on("SIGINT", console.log)`)},
			invocation{args: append(way, "--js", "-e", `try { process.kill(process.pid) } finally { console.log("alive") }`),
				stderr: "interrupted", status: statusTerminated},
			invocation{args: append(way, "--js", "-e", `process.kill(process.pid, 1.5)`), stderr: "Unknown signal", status: statusFailed},
			invocation{args: append(way, "--js", "-e", `process.kill(process.pid, 99)`), stderr: "EINVAL", status: statusFailed},
			invocation{args: append(way, "--js", "-e", `const alive = setInterval(() => {}, 1000)
				process.on("SIGWINCH", name => { console.log(name); clearInterval(alive) })
				require("child_process").execSync("kill -WINCH " + process.pid)`), stdout: "SIGWINCH\n"})
	}
	check(t, invocation{args: words("--sandbox", t.TempDir(), "--js", "-e", `process.on("SIGINT", console.log)`),
		stderr: "the event SIGINT", status: statusFailed})
}

func TestAStoppedScriptLetsItsProgramsCleanUp(t *testing.T) {
	// A trap waits for a command in the foreground, and one that is just starting may miss the signal.
	const line = `"trap 'echo cleaned; exit' TERM; echo ready; while :; do sleep 0.02; done",
		{ stdio: "inherit", shell: true }`
	for _, form := range []string{"spawn", "spawnSync"} {
		got, status := signalled(t, nil, `require("child_process").`+form+`(`+line+`)`, syscall.SIGTERM, false)
		if got != "cleaned\n" || status != statusTerminated {
			t.Errorf("%s: got %q and status %d", form, got, status)
		}
	}
}

func TestAStoppedScriptCatchesNothing(t *testing.T) {
	const ready = `"echo ready; exec sleep 60", { stdio: "inherit", shell: true }`
	for _, way := range [][]string{nil, words("--memory", "1GiB")} {
		for _, wait := range []string{
			`require("child_process").execSync(` + ready + `)`,
			`await require("events").once(require("child_process").spawn(` + ready + `), "exit")`,
		} {
			code := `try { ` + wait + ` } catch {} require("fs").writeFileSync("late", "")`
			t.Chdir(t.TempDir())
			_, status := signalled(t, way, code, syscall.SIGINT, false)
			if _, err := os.Stat("late"); err == nil || status != statusInterrupted {
				t.Errorf("%q %s: got %v and status %d", way, wait, err, status)
			}
		}
		check(t, invocation{args: append(way, "--timeout", "1s", "--js", "-e", `const { execSync } = require("child_process")
			try { execSync("exec sleep 60") } finally { console.log("a deadline leaves time") }`),
			stdout: "a deadline leaves time\n", stderr: "time limit", status: statusLimit})
	}
}

func TestExecPathEndsByItsSignal(t *testing.T) {
	check(t, invocation{args: words("--js", "-e", `const code = "console.log(); setInterval(() => {}, 1000)";
		const child = require("child_process").execFile(process.argv[0], ["-e", code],
			(error, _, stderr) => console.log(error.code, error.signal, [stderr]));
		child.stdout.once("data", () => child.kill())`), stdout: "null SIGTERM [ '' ]\n"})
}

func TestExecPathRunsJavaScript(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "chore", "console.log([1].map(String))")
	writeFile(t, "main.js", `const { execSync, execFileSync } = require("child_process"), shown = { stdio: "inherit" };
		execFileSync(process.execPath, ["-e", "console.log(process.argv.slice(1), path.sep)", "a"], shown);
		execFileSync(process.execPath, ["chore"], shown);
		execFileSync(process.execPath, ["-p", "typeof 1"], { ...shown, argv0: "other" });
		execSync(process.execPath + " -p 'null ?? 2'", shown);
		execSync(require("path").resolve(process.execPath) + " -p _VERSION", shown)`)
	const want = "[ 'a' ] /\n[ '1' ]\nnumber\n2\nLua 5.1\n"
	check(t, invocation{args: words("main.js"), stdout: want},
		invocation{args: words("--memory", "1GiB", "main.js"), stdout: want})
}
