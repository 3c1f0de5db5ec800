package worker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

var lua, js = luavm.Engine(), jsvm.Engine()

// firstPipe is the descriptor of the first pipe in an untrusted worker on Unix.
const firstPipe = 10

// probe lets a test look at, and meddle with, the process that a module runs in.
func probe(name string) bindings.Module {
	scribble := func(text string) (bindings.None, error) {
		_, err := adoptFile(firstPipe + mainOut).WriteString(text)
		return bindings.None{}, err
	}
	return bindings.NewModule(name, "",
		bindings.Func0("pid", "", func() (int, error) { return os.Getpid(), nil }, bindings.Int),
		bindings.Func0("environment", "", func() ([]string, error) { return os.Environ(), nil }, bindings.Strings),
		bindings.Func1("scribble", "", scribble, bindings.String.Arg("text"), bindings.Nothing))
}

const asHost = "SENNIT_TEST_AS_HOST"

// TestMain lists one engine already wrapped, as a host easily might.
func TestMain(m *testing.M) {
	modules := append(std.Modules(std.AllFiles()), probe("inside"), systemCalls())
	Main(Setup{Engines: []script.Engine{lua, Engine(js, Limits{})}, Modules: modules})
	if name := os.Getenv(asHostInZone); name != "" {
		printHoursIn(name)
		return
	}
	if os.Getenv(asHost) != "" {
		vm := need(script.New(Engine(lua, Limits{}),
			script.Config{Modules: []bindings.Module{probe("inside")}, Stdout: os.Stdout}))
		fmt.Println(vm.Eval(context.Background(), `print(require("sennit.inside").pid()) while true do end`))
	}
	os.Exit(m.Run())
}

func need[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startVM(t testing.TB, e script.Engine, c script.Config) *script.VM {
	c.Modules, c.ModuleGlobals = append(c.Modules, probe("inside"), probe("outside")), true
	vm := need(script.New(e, c))
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func startPool(t testing.TB, e script.Engine, source string, c script.Config) *script.Pool {
	pool := need(script.NewPool(t.Context(), need(script.Compile(e, "main", source)), c, 1))
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

func TestWhatRunsWhere(t *testing.T) {
	vm := startVM(t, Engine(lua, Limits{}),
		script.Config{Modules: std.Modules(std.ReadFrom(fstest.MapFS{"a": {Data: []byte("x")}}))})
	got, err := vm.Eval(t.Context(),
		`{outside.pid(), inside.pid() ~= outside.pid(), inside.environment(), files.read("a"), pcall(files.read, "worker.go") or nil}`)
	if want := fmt.Sprint([]any{float64(os.Getpid()), true, []any{}, "x"}); fmt.Sprint(got) != want &&
		runtime.GOOS != "windows" {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestForgettingMain(t *testing.T) {
	defer registered.Store(registered.Swap(nil))
	if _, err := script.New(Engine(lua, Limits{}), script.Config{}); err == nil ||
		!strings.Contains(err.Error(), "worker.Main") {
		t.Errorf("got %v", err)
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	for _, c := range []struct {
		limits       Limits
		want, source string
	}{
		{Limits{Memory: 32 << 20}, "memory limit", `let s = "x"; for (;;) { s += s; s.indexOf("y") }`},
		{Limits{Time: 50 * time.Millisecond}, "time limit", `Iterator.from({next: Object}).some(Boolean)`},
		{Limits{Stack: 8 << 20}, "stack limit", `const a = {}; Object.setPrototypeOf(a, new Proxy(a, {})); a.x`},
	} {
		c.limits.Sandbox = true // the limits must hold with no more than the calls that a sandbox allows
		vm := startVM(t, Engine(js, c.limits), script.Config{})
		_, err := vm.Eval(t.Context(), c.source)
		if !errors.Is(err, script.ErrLost) || script.AsError(err).Code != fault.Limit ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.want, err)
		}
		if c.limits.Time == 0 {
			if got, err := vm.Eval(t.Context(), "1 + 1"); got != 2.0 {
				t.Errorf("after the %s: %v, %v", c.want, got, err)
			}
		}
	}
}

func TestKilledWorkerIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	kill := func(pid int) error { return need(os.FindProcess(pid)).Kill() }
	pool := startPool(t, Engine(lua, Limits{}), `
		local pid = require("sennit.inside").pid
		return {pid = pid, die = function() require("sennit.files").create("draft"):write("x") kill(pid()) while true do end end}`,
		script.Config{Modules: append(std.Modules(std.AllFiles()), probe("inside")), Globals: map[string]any{"kill": kill}})
	started := time.Now()
	for range freeDeaths + 2 {
		if _, err := script.Call[any](t.Context(), pool, "die"); !errors.Is(err, script.ErrLost) {
			t.Errorf("got %v", err)
		}
	}
	pid := need(script.Call[int](t.Context(), pool, "pid"))
	if time.Since(started) < 3*firstPause {
		t.Error("the pool did not back off")
	}
	if left := need(os.ReadDir(".")); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
	if err := kill(pid); err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, pid)
	time.Sleep(50 * time.Millisecond)
	if _, err := script.Call[int](t.Context(), pool, "pid"); err != nil {
		t.Errorf("after a death between calls: %v", err)
	}
}

func awaitEnd(t *testing.T, pid int) {
	if runtime.GOOS != "linux" {
		t.Skip("this looks in /proc")
	}
	for range 2000 {
		if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil ||
			strings.Contains(string(status), ") Z ") {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	t.Fatal("the worker lives on")
}

func TestWorkerDiesWithItsHost(t *testing.T) {
	host := exec.Command(need(os.Executable()))
	host.Env = append(os.Environ(), asHost+"=1")
	out := need(host.StdoutPipe())
	var pid int
	err := host.Start()
	if err == nil {
		_, err = fmt.Fscan(bufio.NewReader(out), &pid)
	}
	if err := errors.Join(err, host.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = host.Wait()
	awaitEnd(t, pid)
}

func TestBadMessagesEndOnlyTheWorker(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the probe writes to a numbered descriptor")
	}
	vm := startVM(t, Engine(lua, Limits{}), script.Config{})
	for _, bytes := range []string{`"\255\255\255\255"`, `"\3\0\0\0abc"`} {
		if _, err := vm.Eval(t.Context(), "inside.scribble("+bytes+")"); !errors.Is(err, script.ErrLost) ||
			!strings.Contains(err.Error(), "protocol") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := vm.Eval(t.Context(), `kept = 1; return ("x"):rep(70e6)`); err == nil ||
		script.AsError(err).Code != fault.Limit {
		t.Errorf("got %.100v", err)
	}
	if got, err := vm.Eval(t.Context(), "kept"); got != 1.0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzHostReadsAnyMessage(f *testing.F) {
	dialect := need(Engine(js, Limits{}).(*engine).dialect())
	var seed bytes.Buffer
	values := need(wire.NewHost(bridge.NewInstance(dialect),
		nil).Arguments([]any{map[string]any{"a": []any{1, "b", []byte("c"), true}}}))
	if err := newLink(nil, &seed).send(&message{Values: values}); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		received := new(message)
		if newLink(bytes.NewReader(data), io.Discard).receive(received) != nil || received.Values == nil {
			return
		}
		host := wire.NewHost(bridge.NewInstance(dialect), nil)
		need(host.Offer(std.Modules(), map[string]any{"buffer": new(strings.Builder)}))
		var result any
		_ = host.Result(received.Values, &result)
		if failure := host.Serve(received.Values).Failure; failure != nil &&
			script.AsError(host.Decode(failure)).Code == fault.Panic {
			t.Error(host.Decode(failure))
		}
	})
}

func TestPoolSurvivesEveryRunaway(t *testing.T) {
	heap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before, goroutines := heap(), runtime.NumGoroutine()
	for e, source := range map[script.Engine]string{
		lua: `function run(source) return assert(loadstring(source))() end function healthy(x) return x + 1 end`,
		js:  `function run(source) { return (0, eval)(source) } function healthy(x) { return x + 1 }`,
	} {
		pool := startPool(t, Engine(e, Limits{Memory: 128 << 20, Sandbox: true}), source, script.Config{})
		for _, path := range need(filepath.Glob("../../internal/tests/conformance/testdata/runaway/*." + e.Name())) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			_, _ = script.Call[any](ctx, pool, "run", string(need(os.ReadFile(path))))
			cancel()
			if got, err := script.Call[int](t.Context(), pool, "healthy", 1); got != 2 {
				t.Errorf("after %s: %v, %v", path, got, err)
			}
		}
		_ = pool.Close()
	}
	for tries := 0; runtime.NumGoroutine() > goroutines && tries < 2000; tries++ {
		time.Sleep(pollInterval)
	}
	if after := heap(); after > before+4<<20 || runtime.NumGoroutine() > goroutines {
		t.Errorf("the host grew from %d to %d bytes, and from %d to %d goroutines", before, after, goroutines,
			runtime.NumGoroutine())
	}
}

func BenchmarkCall(b *testing.B) {
	for e, source := range map[script.Engine]string{lua: `function echo(s) return s end`,
		js: `function echo(s) { return s }`} {
		b.Run(e.Name(), func(b *testing.B) {
			pool := startPool(b, Engine(e, Limits{}), source, script.Config{})
			for b.Loop() {
				need(script.Call[string](context.Background(), pool, "echo", "word"))
			}
		})
	}
}

func BenchmarkStart(b *testing.B) { benchmarkStart(b, Limits{}) }

func benchmarkStart(b *testing.B, l Limits) {
	e, c := Engine(lua, l), script.Config{Modules: std.Modules()}
	for b.Loop() {
		vm := need(script.New(e, c))
		need(vm.Eval(context.Background(), "1"))
		need(0, vm.Close())
	}
}

func BenchmarkRowScan(b *testing.B) {
	b.Chdir(b.TempDir())
	need(0, os.WriteFile("rows", bytes.Repeat([]byte("word"+strings.Repeat(" -0.12345 0.5678", 50)+"\n"), 30000), 0o644))
	for name, e := range map[string]script.Engine{"in-process": lua, "worker": Engine(lua, Limits{})} {
		b.Run(name, func(b *testing.B) {
			vm := startVM(b, e, script.Config{Modules: std.Modules(std.ReadFrom(need(os.OpenRoot(".")).FS()))})
			for b.Loop() {
				need(vm.Eval(context.Background(),
					`local s = floats.stats() for row in files.rows("rows") do s:add(row.values) end`))
			}
		})
	}
}
