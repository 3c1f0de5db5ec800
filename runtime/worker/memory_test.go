package worker

import (
	"errors"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestGarbageIsNotHeldAgainstAScript(t *testing.T) {
	// Many small objects make each collection slow, and large buffers make garbage fast.
	vm := startVM(t, Engine(js, Limits{Memory: 32 << 20}), script.Config{Timeout: -1})
	if _, err := vm.Eval(t.Context(), `let kept; for (let i = 0; i < 3e4; i++) kept = {kept}; for (let i = 0; i < 300; i++) new ArrayBuffer(4e6); 1`); err != nil {
		t.Error(err)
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
