package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/worker"
)

// asCommand makes the test binary act as sennit, so tests run the real main.
const asCommand = "SENNIT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	worker.Main(worker.Setup{Engines: engines})
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func command(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// invocation is a command line and what should come of it. stderr is a part of what is printed there.
type invocation struct {
	args                  []string
	stdin, stdout, stderr string
	status                int
}

func check(t *testing.T, invocations ...invocation) {
	t.Helper()
	for _, want := range invocations {
		var stdout, stderr strings.Builder
		cmd := command(t, want.args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(want.stdin), &stdout, &stderr
		if err := cmd.Run(); cmd.ProcessState == nil {
			t.Fatal(err)
		}
		status := cmd.ProcessState.ExitCode()
		if status != want.status || stdout.String() != want.stdout || !strings.Contains(stderr.String(), want.stderr) ||
			strings.Contains(stderr.String(), "goroutine ") {
			t.Errorf("sennit %q: status %d, stdout %q, stderr %q; want %d, %q, %q",
				want.args, status, stdout.String(), stderr.String(), want.status, want.stdout, want.stderr)
		}
	}
}

func words(args ...string) []string { return args }

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestTour(t *testing.T) {
	const want = "4 words, column means: 0.5 0.5 0.5\nGrüße, 世界 🪢 has 11 code points\nC.in and C.out unify as C\n" +
		"king - man + woman is nearest to queen\n"
	check(t,
		invocation{args: words("../../examples/tour/tour.lua"), stdout: want},
		invocation{args: words("../../examples/tour/tour.js"), stdout: want},
	)
}

func TestCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "args.lua", "print(arg[0], text, ...)")
	writeFile(t, "args.js", "console.log(typeof text, process.argv.slice(2).join())")
	check(t,
		invocation{args: words("args.lua", "-e", "b"), stdout: "args.lua\tnil\t-e\tb\n"},
		invocation{args: words("args.js", "--js", "b"), stdout: "undefined --js,b\n"},
		invocation{args: words("-p", `text.split("a b", " ")`), stdout: `{"a", "b"}` + "\n"},
		invocation{args: words("--js", "-p", `text.trim(" a")`), stdout: "a\n"},
		invocation{args: words("-e", `for line in files.lines("-") do print(#line) end`), stdin: "ab\nc", stdout: "2\n1\n"},
		invocation{stdin: "print(1 + 1)", stdout: "2\n"},
		invocation{args: words("--js"), stdin: "console.log(1 + 1)", stdout: "2\n"},
		invocation{args: words("-e", "error('boom')"), stderr: "-e:1: boom", status: 1},
		invocation{args: words("--js", "-e", "throw new Error('boom')"), stderr: "boom", status: 1},
		invocation{args: words("-e", "pcall(os.exit, 7) print(1)"), status: 7},
		invocation{args: words("--js", "-e", "try { process.exit(7) } finally { console.log(1) }"), status: 7},
		invocation{args: words("--nope"), stderr: "--nope", status: 2},
		invocation{args: words("none.lua"), stderr: "none.lua", status: 2},
		invocation{args: words("--timeout", "50ms", "-e", "while true do end"), stderr: "time limit", status: 3},
	)
}

func TestHelpFitsAScreen(t *testing.T) {
	for _, args := range [][]string{words("--help"), words("help"), words("help", "convert"), words("stats", "-h"),
		words("check-dims", "-h"),
		words("inspect", "-h"), words("help", "convert-array"), words("help", "lines"), words("--version")} {
		printed, err := command(t, args...).Output()
		lines := strings.Split(string(printed), "\n")
		if err != nil || len(lines) < 2 || len(lines) > 24 && args[0] == "--help" ||
			slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
			t.Errorf("%q: %v:\n%s", args, err, printed)
		}
	}
	check(t, invocation{args: words("help", "text.tirm"), stderr: "did you mean text.trim?", status: 2})
}

func TestASecondReaderOfStandardInput(t *testing.T) {
	check(t,
		invocation{args: words("-e", `files.lines("-")() print(io.read(), files.read("-"))`), stdin: "a\nb\nc",
			stdout: "b\tc\n"},
		invocation{args: words("--js", "-e", `files.rows("-").layout(); files.lines("-")`), stdin: "1 2\n",
			stderr: "keep that reader", status: 1},
		invocation{args: words("-e", `print(files.lines("-")(), #files.read("-"))`), stdin: "a\r\n", stdout: "a\t0\n"},
	)
}

func TestOutputRedirectedToAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no /dev/stdout")
	}
	t.Chdir(t.TempDir())
	out, err := os.Create("out")
	if err != nil {
		t.Fatal(err)
	}
	for status, args := range map[int][]string{
		statusOK:    words("-e", `files.write("/dev/stdout", "first line\n") print("after")`),
		statusUsage: words("convert", "out"),
	} {
		cmd := command(t, args...)
		if cmd.Stdout = out; cmd.Run() != nil && cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
			t.Errorf("%q: %v", args, cmd.ProcessState)
		}
	}
	if got, _ := os.ReadFile("out"); out.Close() != nil || string(got) != "first line\nafter\n" {
		t.Errorf("got %q", got)
	}
}
