package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestHeldOutputKeepsItsOrder(t *testing.T) {
	const js = `const fs = require("fs"), cp = require("child_process"), shown = { stdio: "inherit" }; console.log(1);`
	for _, args := range [][]string{
		{"-e", `print(1) io.stderr:write("2\n") io.write(3, "\n")`},
		{"-e", `print(1) os.execute("echo 2") print(3)`},
		{"-e", `local cat = io.popen("cat >&2", "w") cat:write("2\n") print(1) cat:close() print(3)`},
		{"-e", `local f = io.open("/dev/stderr", "a") print(1) f:write("2\n") f:flush() print(3) os.exit(0)`},
		{"-e", `print(1) require("sennit.files").write("/dev/stderr", "2\n") print(3)`},
		{"-e", `print(1) require("sennit.files").write("-", "2\n") print(3)`},
		{"--sandbox", ".", "--js", "-e", `console.log(1); console.error(2); console.log(3)`},
		{"--js", "-e", js + `console.error(2); process.stdout.write("3\n"); process.exit()`},
		{"--js", "-e", js + `cp.execSync("echo 2", shown); console.log(3)`},
		{"--js", "-e", js + `fs.writeSync(2, "2\n"); fs.writeSync(1, "3\n")`},
		{"--js", "-e", js + `fs.appendFileSync("/dev/fd/1", "2\n"); console.log(3)`},
		{"--js", "-e", js + `console.log("2\n3"); process.kill(process.pid, "SIGKILL")`},
	} {
		t.Chdir(t.TempDir())
		piped, _ := command(t, args...).CombinedOutput() // one case ends by a signal
		file, err := os.OpenFile("out", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		cmd := command(t, args...)
		cmd.Stdout, cmd.Stderr = file, file
		_, _ = cmd.Run(), file.Close()
		if stored, _ := os.ReadFile("out"); string(piped) != "1\n2\n3\n" || string(stored) != "1\n2\n3\n" {
			t.Errorf("%q gave %q to a pipe, and %q to a file", args, piped, stored)
		}
	}
}

func TestAScriptReadsWhatItHasPrinted(t *testing.T) {
	const js = `const fs = require("fs"), assert = require("assert"); console.log(1);`
	for _, args := range [][]string{
		{"-e", `print(1) assert(io.open("out"):read("*a") == "1\n")`},
		{"--js", "-e", js + `assert.equal(fs.readFileSync("out", "utf8"), "1\n")`},
		{"-e", `local files = require("sennit.files") print(1) assert(files.read("out") == "1\n")`},
		{"-e", `local files = require("sennit.files") print(1) assert(files.stat("out").size == 2)`},
		{"--js", "-e", js + `fs.copyFileSync("out", "copy"); assert.equal(fs.statSync("copy").size, 2)`},
		{"--js", "-e", js + `assert.equal(fs.fstatSync(1).size, 2)`},
	} {
		t.Chdir(t.TempDir())
		file, err := os.Create("out")
		if err != nil {
			t.Fatal(err)
		}
		cmd := command(t, args...)
		cmd.Stdout = file
		if err := cmd.Run(); err != nil || file.Close() != nil {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestHeldOutputArrivesWhileAScriptWaitsOrSpins(t *testing.T) {
	for _, args := range [][]string{
		{"-e", `for line in io.lines() do print(line) end`},
		{"-e", `print(io.read()) while true do end`},
		{"--js", "-e", `process.stdin.pipe(process.stdout)`},
	} {
		cmd := command(t, args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(in, "ping\n")
		if line, err := bufio.NewReader(out).ReadString('\n'); line != "ping\n" {
			t.Errorf("%q gave %q, %v", args, line, err)
		}
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
}

func TestOutputThatCannotBeWrittenFailsOnce(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system lacks /dev/full")
	}
	defer full.Close() //nolint:errcheck // nothing was written
	for _, args := range [][]string{
		{"-e", `print(1)`}, {"-e", `io.write(1) io.flush() os.exit(0)`}, {"-e", `while true do io.write(1) end`},
		{"--js", "-e", `console.log(1); process.exit()`}, {"--js", "-e", `for (;;) console.log(1)`},
		{"-e", `require("sennit.files").write("-", "1") os.exit(7)`},
	} {
		var said strings.Builder
		cmd := command(t, args...)
		cmd.Stdout, cmd.Stderr = full, &said
		err := cmd.Run()
		if fmt.Sprint(err) != "exit status 1" || strings.Count(said.String(), "no space left") != 1 {
			t.Errorf("%q gave %v: %s", args, err, &said)
		}
	}
}

func TestScriptsThatShareAPipeKeepTheirLinesWhole(t *testing.T) {
	const scripts, lines = 3, 100000
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close() //nolint:errcheck // it is only read
	for range scripts {
		cmd := command(t, "-e", fmt.Sprintf(`local line = ("x"):rep(98) for _ = 1, %d do print(line) end`, lines))
		cmd.Stdout = in
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		defer cmd.Wait() //nolint:errcheck // its lines are counted
	}
	_ = in.Close()
	whole := 0
	for printed := bufio.NewScanner(out); printed.Scan(); {
		if len(printed.Bytes()) == 98 {
			whole++
		}
	}
	if whole != scripts*lines {
		t.Errorf("%d lines of %d are whole", whole, scripts*lines)
	}
}

func TestASignalEndsAScriptWhoseHeldOutputNobodyReads(t *testing.T) {
	t.Chdir(t.TempDir())
	out, in, err := os.Pipe()
	if err != nil || os.WriteFile("starting", nil, 0o600) != nil {
		t.Fatal("cannot make a pipe and a file:", err)
	}
	defer out.Close() //nolint:errcheck // it is never read
	_ = in.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
	_, _ = in.Write(make([]byte, 4<<20)) // this fills the pipe
	cmd := command(t, "-e", `print(1) os.remove("starting") while true do end`)
	cmd.Stdout = in
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = in.Close()
	defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	for began := time.Now(); err == nil && time.Since(began) < 20*time.Second; time.Sleep(time.Millisecond) {
		_, err = os.Stat("starting")
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != statusTerminated {
		t.Errorf("it ended with %v", err)
	}
}

func TestAWorkersOutputIsNotHeld(t *testing.T) {
	o, err := parseOptions([]string{"--sandbox", t.TempDir(), "-e", ""})
	if err != nil {
		t.Fatal(err)
	}
	defer o.sandbox.Close() //nolint:errcheck // nothing was written
	o.runsScript = true
	if _, held := o.config(nil).Stdout.(heldOutput); held {
		t.Error("each reply to a request on standard input would wait for the timer")
	}
}
