package oddargs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/node"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

var engines = []script.Engine{luavm.Engine(), jsvm.Engine(node.Builtins())}

func TestMain(m *testing.M) {
	worker.Main(worker.Setup{Engines: engines})
	os.Exit(m.Run())
}

func need[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sweep returns, for each function, the type of each call's result or its error. It grants one new folder.
func sweep(t *testing.T, engine script.Engine, sandbox bool) map[string][]string {
	folder := t.TempDir()
	need(0, os.WriteFile(filepath.Join(folder, "file.txt"), []byte("1,2\n3,4\n"), 0o600))
	root := need(os.OpenRoot(folder))
	defer func() { need(0, root.Close()) }()
	vm := need(script.New(worker.Engine(engine, worker.Limits{Sandbox: sandbox}), script.Config{
		Modules:       std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)),
		ModuleGlobals: true, Imports: root.FS(), Env: map[string]string{}, Args: []string{"sweep"},
		OnError: func(error) {}, Timeout: 2 * time.Minute,
	}))
	defer func() { _ = vm.Close() }() // the sweep leaves files unfinished
	name := "sweep." + engine.Name()
	need(0, vm.Run(t.Context(), name, string(need(os.ReadFile("testdata/"+name)))))
	return need(script.Call[map[string][]string](t.Context(), vm, "sweep", realm.NodeModules))
}

func TestEveryLibraryFunctionWorksUnderTheFilter(t *testing.T) {
	if err := worker.CanSandbox(); err != nil {
		t.Skip("this system lacks a sandbox:", err)
	}
	samples := map[string][]string{
		"lua": {"os.clock", "math.random", "files.read", "lfs.attributes"},
		"js":  {"Date.now", "os.tmpdir", "process.hrtime", "fs.statSync", "crypto.randomUUID", "tensor.read"},
	}
	for _, engine := range engines {
		free, confined := sweep(t, engine, false), sweep(t, engine, true)
		for _, name := range samples[engine.Name()] {
			if confined[name] == nil {
				t.Errorf("the sweep did not reach %s", name)
			}
		}
		for name, outcomes := range confined {
			for i, outcome := range outcomes {
				// A function may hide a refusal, so its result must also be of the same kind as without the filter.
				got, _, _ := strings.Cut(outcome, ":")
				want, _, _ := strings.Cut(free[name][i], ":")
				if got != want || strings.Contains(outcome, "not permitted") && outcome != free[name][i] {
					t.Errorf("%s: got %q, but %q without the filter", name, outcome, free[name][i])
				}
			}
		}
		t.Logf("%s: %d members", engine.Name(), len(confined))
	}
}
