package main

import (
	"bufio"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// waysOfRunning are the flags that change where a script runs.
var waysOfRunning = [][]string{nil, {"--timeout", "1m"}, {"--sandbox", "."}}

func keepsOnlyTheOldFile(t *testing.T) {
	t.Helper()
	data, _ := os.ReadFile("out")
	if entries, _ := os.ReadDir("."); string(data) != "old" || len(entries) != 1 {
		t.Errorf("got %q, among %v", data, entries)
	}
}

func TestAFailingStatusDropsOpenWritersByName(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "out", "old")
	const js, lua, named = `files.create("out").write("new"); `, `files.create("out"):write("new"); `,
		`"out" was not written`
	for _, way := range waysOfRunning {
		with := func(args ...string) []string { return append(way[:len(way):len(way)], args...) }
		check(t,
			invocation{args: with("--js", "-e", js+`(async () => { throw 1 })().catch(() => { process.exitCode = 1 })`),
				stderr: named, status: 1},
			invocation{args: with("--js", "-e", js+`process.exit(256)`), stderr: named, status: 1},
			invocation{args: with("--js", "-e", js+`process.exit("failed")`), stderr: named, status: 1},
			invocation{args: with("-e", lua+`os.exit(4)`), stderr: named, status: 4},
			invocation{args: with("-e", lua+`error("no")`), stderr: named, status: 1},
			invocation{args: with("--js", "-e", `{ using w = files.create("out"); w.write("new") }`)},
		)
		keepsOnlyTheOldFile(t)
	}
}

func TestAScriptThatIsCutOffDoesNotSucceed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no signals")
	}
	t.Chdir(t.TempDir())
	writeFile(t, "out", "old")
	for _, way := range waysOfRunning {
		for _, want := range []int{statusClosedPipe, statusTerminated} {
			var stderr strings.Builder
			cmd := command(t, append(way, "-e", `files.create("out"):write("new"); while pcall(print, "progress") do end`)...)
			cmd.Stderr = &stderr
			out, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(out)
			if lines.Scan(); want == statusTerminated {
				_ = cmd.Process.Signal(syscall.SIGTERM)
				for lines.Scan() {
				}
			}
			_ = out.Close()
			_ = cmd.Wait()
			if status := cmd.ProcessState.ExitCode(); status != want ||
				!strings.Contains(stderr.String(), `"out" was not written`) {
				t.Errorf("%q: want status %d, got %d and %q", way, want, status, &stderr)
			}
			keepsOnlyTheOldFile(t)
		}
	}
}
