package worker

import (
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"weak"

	"github.com/sennit/sennit/runtime/script"
)

func TestGarbageIsNotHeldAgainstAScript(t *testing.T) {
	// Many small objects make each collection slow, and large buffers make garbage fast.
	vm := startVM(t, Engine(js, Limits{Memory: 32 << 20}), script.Config{Timeout: -1})
	if _, err := vm.Eval(t.Context(),
		`let kept; for (let i = 0; i < 3e4; i++) kept = {kept}; for (let i = 0; i < 300; i++) new ArrayBuffer(4e6); 1`); err != nil {
		t.Error(err)
	}
}

func TestDroppedCallbacksAreGarbageToo(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // as in a host that is seldom collected
	var kept func() (int, error)
	vm := startVM(t, Engine(lua, Limits{Memory: 32 << 20}), script.Config{Globals: map[string]any{
		"keep":  func(f func() (int, error)) { kept = f },
		"apply": func(f func() (int, error)) (int, error) { return f() },
	}})
	need(0, vm.Run(t.Context(), "main", `keep(function() return 7 end)
		function once() local s = ("x"):rep(1e6); return apply(function() return #s end) end
		for i = 1, 100 do once() end`))
	for range 100 {
		need(script.Call[int](t.Context(), vm, "once"))
	}
	if got, err := kept(); got != 7 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTheHostsObjectsAreLetGo(t *testing.T) {
	vm := startVM(t, Engine(lua, Limits{}), script.Config{})
	need(0, vm.Run(t.Context(), "main", `function size(text) return text:len() end`))
	first := new(strings.Builder)
	held := weak.Make(first)
	need(script.Call[int](t.Context(), vm, "size", first))
	for calls := 0; held.Value() != nil; calls++ {
		if calls == 200 {
			t.Fatal("the first argument is still held")
		}
		need(script.Call[int](t.Context(), vm, "size", new(strings.Builder)))
		runtime.GC()
	}
}

func TestTheCallThatPassesTheLimitIsTheOneToFail(t *testing.T) {
	vm := startVM(t, Engine(js, Limits{Memory: 32 << 20}), script.Config{})
	if _, err := vm.Eval(t.Context(), `globalThis.kept = new ArrayBuffer(35e6); 1`); !errors.Is(err, script.ErrLost) {
		t.Errorf("got %v", err)
	}
	if _, err := vm.Eval(t.Context(), `globalThis.kept = new ArrayBuffer(25e6); 1`); err != nil {
		t.Error(err)
	}
}

func TestATrustedScriptSeesTheHostsRuntimeSettings(t *testing.T) {
	t.Setenv("GODEBUG", "panicnil=1")
	vm := startVM(t, Engine(lua, Limits{}), script.Config{Trusted: true})
	if got, err := vm.Eval(t.Context(), `os.getenv("GODEBUG")`); got != "panicnil=1" {
		t.Errorf("got %v, %v", got, err)
	}
}
