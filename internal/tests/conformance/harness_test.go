package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
	"github.com/sennit/sennit/runtime/worker"
)

type (
	Case   = scripttest.Case
	Fields = scripttest.Fields
)

var engines = []script.Engine{luavm.Engine(), jsvm.Engine()}

var workers = []script.Engine{worker.Engine(engines[0], worker.Limits{}), worker.Engine(engines[1], worker.Limits{})}

// sandboxedWorker runs in a sandbox every Config that can be in one.
type sandboxedWorker struct {
	script.Engine
	unconfined script.Engine
}

func (w sandboxedWorker) Start(c script.Config) (script.Machine, error) {
	if c.Trusted {
		return w.unconfined.Start(c)
	}
	return w.Engine.Start(c)
}

var sandboxed = []script.Engine{
	sandboxedWorker{worker.Engine(engines[0], worker.Limits{Sandbox: true}), workers[0]},
	sandboxedWorker{worker.Engine(engines[1], worker.Limits{Sandbox: true}), workers[1]},
}

// everyEngine is each language in-process and in a worker, which must not differ.
var everyEngine = slices.Concat(engines, sandboxed)

func TestMain(m *testing.M) {
	worker.Main(worker.Setup{Engines: engines})
	os.Exit(m.Run())
}

// run uses unconfined workers too, since they read granted files in another way.
func run(t *testing.T, cases ...Case) {
	t.Helper()
	scripttest.Run(t, slices.Concat(everyEngine, workers), script.Config{Modules: std.Modules(std.AllFiles())}, cases...)
}

func list(items ...any) []any { return items }

func gives(want any, call string, args ...any) Case { return Case{Call: call, Args: args, Want: want} }

func both(lua, js string) map[string]string {
	sources := map[string]string{}
	for name, source := range map[string]string{"lua": lua, "js": js} {
		if source != "" {
			sources[name] = source
		}
	}
	return sources
}

// eachEngine runs a test that picks its source by language.
func eachEngine(t *testing.T, test func(t *testing.T, engine script.Engine, pick func(lua, js string) string)) {
	for _, engine := range everyEngine {
		t.Run(engine.Name(), func(t *testing.T) {
			test(t, engine, func(lua, js string) string { return both(lua, js)[engine.Name()] })
		})
	}
}

func start(t testing.TB, engine script.Engine, c script.Config) *script.VM {
	t.Helper()
	vm, err := script.New(engine, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	})
	return vm
}

func readCases[T any](t *testing.T, path string) (cases []T) {
	t.Helper()
	data, err := os.ReadFile("../../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		cases = append(cases, *new(T))
		if err := json.Unmarshal(line, &cases[len(cases)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return cases
}
