package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

// withPipes moves to a folder in which nobody has the pipe "lonely.lua" open, and "idle.lua" is open but unused.
func withPipes(t *testing.T) (root *os.Root, idle *os.File) {
	t.Chdir(t.TempDir())
	mustSucceed(t, os.Mkdir("in", 0o700))
	t.Chdir("in")
	mustSucceed(t, syscall.Mkfifo("lonely.lua", 0o600))
	mustSucceed(t, syscall.Mkfifo("idle.lua", 0o600))
	idle, err := os.OpenFile("idle.lua", os.O_RDWR, 0)
	mustSucceed(t, err)
	root, err = os.OpenRoot(".")
	mustSucceed(t, err)
	t.Cleanup(func() { _, _ = root.Close(), idle.Close() })
	return root, idle
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goroutinesAndDescriptors() (int, int) {
	descriptors, _ := os.ReadDir("/proc/self/fd")
	return runtime.NumGoroutine(), len(descriptors)
}

func wantTimeoutWithoutLeaks(t *testing.T, engine script.Engine, c script.Config, source string) {
	t.Helper()
	goroutines, descriptors := goroutinesAndDescriptors()
	c.Timeout, c.ModuleGlobals = 15*time.Millisecond, true
	vm, err := script.New(engine, c)
	mustSucceed(t, err)
	ended := make(chan error, 1)
	go func() { ended <- vm.Run(t.Context(), "main", source) }()
	select {
	case err = <-ended:
	case <-time.After(10 * time.Second):
		t.Fatalf("%s: still blocked", source)
	}
	if _ = vm.Close(); err == nil || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%s: got %v", source, err)
	}
	for limit := time.Now().Add(5 * time.Second); ; time.Sleep(time.Millisecond) {
		g, d := goroutinesAndDescriptors()
		if g <= goroutines && d <= descriptors {
			return
		} else if time.Now().After(limit) {
			t.Fatalf("%s: left %d goroutines and %d descriptors", source, g-goroutines, d-descriptors)
		}
	}
}

func TestReadingAPipeEndsAtTheDeadline(t *testing.T) {
	root, idle := withPipes(t)
	sub, err := fs.Sub(os.DirFS(".."), "in")
	mustSucceed(t, err)
	lua, js := luavm.Engine(), jsvm.Engine()
	for _, path := range []string{"lonely.lua", "idle.lua", "-"} {
		for _, grant := range []std.Option{std.AllFiles(), std.ReadFrom(root.FS()), std.ReadFrom(sub)} {
			c := script.Config{Modules: std.Modules(grant, std.Stdio(idle, nil))}
			wantTimeoutWithoutLeaks(t, js, c, fmt.Sprintf("files.read(%q)", path))
			wantTimeoutWithoutLeaks(t, lua, c, fmt.Sprintf("for _ in files.lines(%q) do end", path))
			wantTimeoutWithoutLeaks(t, lua, c, fmt.Sprintf("for _ in files.rows(%q) do end", path))
		}
	}
	for _, c := range []script.Config{{Imports: root.FS()}, {Trusted: true}} {
		for _, source := range []string{`dofile("lonely.lua")`, `loadfile("idle.lua")`, `pcall(require, "lonely")`} {
			wantTimeoutWithoutLeaks(t, lua, c, source)
		}
	}
	for _, source := range []string{`io.read()`, `dofile()`, `io.open("idle.lua"):read("*a")`} {
		wantTimeoutWithoutLeaks(t, lua, script.Config{Trusted: true, Stdin: idle}, source)
	}
}

func TestWritingAPipeEndsAtTheDeadline(t *testing.T) {
	root, idle := withPipes(t)
	for _, path := range []string{"lonely.lua", "idle.lua", "-"} {
		for _, grant := range []std.Option{std.AllFiles(), std.WriteTo(root)} {
			c := script.Config{Modules: std.Modules(grant, std.Stdio(nil, idle))}
			wantTimeoutWithoutLeaks(t, jsvm.Engine(), c, fmt.Sprintf(`files.write(%q, "x".repeat(1e5))`, path))
			wantTimeoutWithoutLeaks(t, luavm.Engine(), c, fmt.Sprintf(`files.create(%q):write(("x"):rep(1e5))`, path))
		}
	}
	for _, source := range []string{
		`io.lines("lonely.lua")()`, `io.open("lonely.lua", "w")`, `io.open("idle.lua", "w"):write(("x"):rep(1e5))`,
	} {
		wantTimeoutWithoutLeaks(t, luavm.Engine(), script.Config{Trusted: true}, source)
	}
}

func TestOutputThatNobodyReadsEndsAtTheDeadline(t *testing.T) {
	_, idle := withPipes(t)
	const pipeCapacity = 64 << 10 // see pipe(7)
	_, err := idle.Write(make([]byte, pipeCapacity))
	mustSucceed(t, err)
	c := script.Config{Stdout: idle, Stderr: idle, Trusted: true}
	for _, source := range []string{`print(1)`, `io.write("x")`, `io.stderr:write("x")`} {
		wantTimeoutWithoutLeaks(t, engines[0], c, source)
	}
	for _, source := range []string{`console.log(1)`, `process.stderr.write("x")`} {
		wantTimeoutWithoutLeaks(t, engines[1], c, source)
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		_, pipe := withPipes(t)
		vm := start(t, engine, script.Config{Stdout: pipe, Timeout: 200 * time.Millisecond})
		_, err := vm.Eval(t.Context(), pick(`print(("x"):rep(1e6))`, `console.log("x".repeat(1e6))`))
		if !errors.Is(err, context.DeadlineExceeded) || !isLimit(err, "") {
			t.Errorf("one long write: got %v", err)
		}
	})
}

func TestVMsThatShareAStalledPipeAllEndAtTheDeadline(t *testing.T) {
	_, idle := withPipes(t)
	var calls sync.WaitGroup
	for range 8 {
		vm := start(t, engines[0], script.Config{Stdout: idle, Timeout: 200 * time.Millisecond})
		calls.Go(func() {
			if _, err := vm.Eval(t.Context(), `while true do print(("a"):rep(3000)) end`); !isLimit(err, "") {
				t.Errorf("got %v", err)
			}
		})
	}
	var reading sync.WaitGroup
	reading.Go(func() {
		for range 10 {
			time.Sleep(5 * time.Millisecond)
			_, _ = idle.Read(make([]byte, 4096)) // it fails once the pipe is closed
		}
	})
	stuck := time.AfterFunc(10*time.Second, func() { _ = idle.Close() })
	calls.Wait()
	if !stuck.Stop() {
		t.Error("a call was still blocked")
	}
	_ = idle.Close()
	reading.Wait()
}

func TestLuasCommandsEndAtTheDeadline(t *testing.T) {
	_, idle := withPipes(t)
	for _, source := range []string{
		`os.execute("(sleep 0.5; echo >late); sleep 60")`, `io.popen("sleep 60"):close()`, `io.popen("sleep 60"):read()`,
		`io.popen("sleep 60", "w"); while true do end`,
		`local p = io.popen("sleep 60", "w"); for i = 1, 6700 do p:write("123456789\n") end; while true do end`,
	} {
		began := time.Now()
		wantTimeoutWithoutLeaks(t, engines[0], script.Config{Trusted: true, Stdout: idle, Stderr: idle}, source)
		if time.Since(began) > 30*time.Second {
			t.Errorf("%s: Close has waited for the command", source)
		}
	}
	vm := start(t, engines[0], script.Config{Trusted: true})
	mustSucceed(t, vm.Run(t.Context(), "main", `io.popen("sleep 0.6; cat >whole", "w"):write("text")`))
	// A stopped call takes its own commands with it, and no earlier call's. A canceled one lets them clean up.
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, timedOut := vm.Eval(ctx, `io.popen("sleep 600"):read()`)
	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	_, canceled := vm.Eval(ctx, `io.popen("cat >given", "w"):write("text"); os.execute("sleep 1; echo >cleaned; sleep 600")`)
	if _, err := vm.Eval(t.Context(), `1`); timedOut == nil || canceled == nil || err != nil {
		t.Errorf("got %v, %v and %v", timedOut, canceled, err)
	}
	mustSucceed(t, vm.Close())
	_, cleanErr := os.Stat("cleaned")
	if given, err := os.ReadFile("given"); string(given) != "text" || err != nil || cleanErr != nil {
		t.Errorf("after a cancellation: got %q, %v, %v", given, err, cleanErr)
	}
	whole, err := os.ReadFile("whole")
	if _, lateErr := os.Stat("late"); string(whole) != "text" || err != nil || lateErr == nil {
		t.Errorf("got %q, %v; the killed command's child has %v", whole, err, lateErr)
	}
}

func TestAPipeIsReadFromAWriterThatComesLate(t *testing.T) {
	root, _ := withPipes(t)
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		time.AfterFunc(50*time.Millisecond, func() {
			if pipe, err := root.OpenFile("lonely.lua", os.O_WRONLY, 0); err == nil {
				_, _ = io.WriteString(pipe, "late")
				_ = pipe.Close()
			}
		})
		vm := start(t, engine, script.Config{Modules: std.Modules(std.ReadFrom(root.FS())), ModuleGlobals: true})
		if got, err := vm.Eval(t.Context(), `files.read("lonely.lua")`); got != "late" {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestGlobNamesAFileThatJavaScriptCannot(t *testing.T) {
	root, _ := withPipes(t)
	mustSucceed(t, os.WriteFile("caf\xe9.txt", nil, 0o600))
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules(std.ReadFrom(root.FS())), ModuleGlobals: true})
		_, err := vm.Eval(t.Context(), pick(`files.read(files.glob("*.txt")[1])`, `files.glob("*")`))
		message := fmt.Sprint(err)
		if !strings.Contains(message, `caf\xe9.txt`) || !strings.Contains(message, "rename") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAReadThatTimedOutTakesNothingFromThePipesNextWriter(t *testing.T) {
	root, _ := withPipes(t)
	vm, err := script.New(luavm.Engine(), script.Config{Modules: std.Modules(std.ReadFrom(root.FS())), ModuleGlobals: true})
	mustSucceed(t, err)
	defer func() { mustSucceed(t, vm.Close()) }()
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Millisecond)
	defer cancel()
	if err := vm.Run(ctx, "first", `files.read("lonely.lua")`); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	// This open succeeds only while the pipe has a reader, which would take what is written and drop it.
	writer, err := os.OpenFile("lonely.lua", os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if !errors.Is(err, syscall.ENXIO) {
		t.Errorf("the pipe still has a reader: %v, %v", writer, err)
	}
}
