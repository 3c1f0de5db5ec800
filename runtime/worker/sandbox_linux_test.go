package worker

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/runtime/script"
)

// forbidden holds what a sandbox must refuse. Each is given a file of the test's own, and is harmless if it succeeds.
var forbidden = map[string]func(path string) error{
	"open":    func(path string) error { _, err := os.ReadFile(path); return err },
	"create":  func(path string) error { return os.WriteFile(path+".new", nil, 0o600) },
	"list":    func(path string) error { _, err := os.ReadDir(filepath.Dir(path)); return err },
	"stat":    func(path string) error { _, err := os.Stat(path); return err },
	"chmod":   func(path string) error { return os.Chmod(path, 0o600) },
	"rename":  func(path string) error { return unix.Rename(path, path+".moved") },
	"unlink":  unix.Unlink,
	"signal":  func(string) error { return unix.Kill(os.Getppid(), 0) },
	"tgkill":  func(string) error { return unix.Tgkill(os.Getppid(), os.Getppid(), 0) },
	"program": func(string) error { return exec.Command("/bin/sh", "-c", ":").Run() },
	"fork": func(string) error {
		// With no files to open for the program, it is the new process itself that is refused.
		started, err := os.StartProcess("/bin/sh", []string{"sh", "-c", ":"}, new(os.ProcAttr))
		if err == nil {
			_, err = started.Wait()
		}
		return err
	},
	"socket": func(string) error {
		socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		if err != nil {
			return err
		}
		return unix.Close(socket)
	},
	// These two have no target, so a kernel that lets them through can only complain of that.
	"exec":  func(path string) error { return except(unix.Exec(path+".none", nil, nil), unix.ENOENT) },
	"trace": func(string) error { return except(unix.PtraceDetach(0), unix.ESRCH) },
}

func except(err, expected error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

// systemCalls stands for a library with a bug, which makes calls that no script was granted.
func systemCalls() bindings.Module {
	try := func(name, path string) (string, error) {
		err := forbidden[name](path)
		if errors.Is(err, os.ErrPermission) {
			return "refused", nil
		}
		return "allowed", err
	}
	return bindings.NewModule("system", "",
		bindings.Func2("try", "", try, bindings.String.Arg("name"), bindings.String.Arg("path"), bindings.String),
		bindings.Func0("exercise", "", exerciseRuntime, bindings.String))
}

// exerciseRuntime makes the runtime start threads, collect garbage and ask for random bytes.
func exerciseRuntime() (string, error) {
	const threads = 16
	var started sync.WaitGroup
	started.Add(threads)
	for range threads {
		go func() {
			runtime.LockOSThread() // never unlocked, so that the thread ends too
			started.Done()
			started.Wait()
		}()
	}
	started.Wait()
	runtime.GC()
	return rand.Text(), nil
}

func startWithSystemCalls(t *testing.T, sandbox bool) *script.VM {
	if err := CanSandbox(); err != nil {
		t.Skip("this system lacks a sandbox:", err)
	}
	return startVM(t, Engine(lua, Limits{Sandbox: sandbox}), script.Config{Modules: []bindings.Module{systemCalls()}})
}

func TestASandboxConfinesTheModulesInside(t *testing.T) {
	for sandbox, want := range map[bool]string{true: "refused", false: "allowed"} {
		vm := startWithSystemCalls(t, sandbox)
		for name := range forbidden {
			path := filepath.Join(t.TempDir(), "own")
			need(0, os.WriteFile(path, []byte("text"), 0o600))
			if got, err := script.Call[string](t.Context(), vm, "system.try", name, path); got != want {
				t.Errorf("%s with Sandbox %v: got %q, %v", name, sandbox, got, err)
			}
		}
	}
}

func TestASandboxCoversEveryThreadAndLetsTheRuntimeWork(t *testing.T) {
	vm := startWithSystemCalls(t, true)
	const source = `#system.exercise() > 0 and math.random() < 1 and #os.date("%Y") == 4`
	if got, err := vm.Eval(t.Context(), source); got != true {
		t.Fatalf("got %v, %v", got, err)
	}
	pid := need(script.Call[int](t.Context(), vm, "inside.pid"))
	confined := 0
	for _, path := range need(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))) {
		status, err := os.ReadFile(path)
		if err != nil {
			continue // the thread has ended
		}
		if !strings.Contains(string(status), "NoNewPrivs:\t1\nSeccomp:\t2") {
			t.Errorf("%s is not confined:\n%s", path, status)
		}
		confined++
	}
	if confined < 2 {
		t.Errorf("only %d threads were seen", confined)
	}
}

func TestOnlyATrustedWorkerInheritsDescriptors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	file := need(os.Create(path))
	inheritable := need(unix.FcntlInt(file.Fd(), unix.F_DUPFD, firstPipe+1))
	defer func() { need(0, errors.Join(file.Close(), unix.Close(inheritable))) }()
	for _, trusted := range []bool{true, false} {
		vm := startVM(t, Engine(lua, Limits{}), script.Config{Trusted: trusted})
		pid := need(script.Call[int](t.Context(), vm, "inside.pid"))
		if held, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, inheritable)); (held == path) != trusted {
			t.Errorf("with Trusted %v the descriptor is %q", trusted, held)
		}
	}
}
