//go:build !linux

package worker

import (
	"runtime"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/runtime/script"
)

// systemCalls has nothing to try where there is no sandbox.
func systemCalls() bindings.Module { return bindings.NewModule("system", "") }

func TestAWorkerRunsWhereThereIsNoSandbox(t *testing.T) {
	if err := CanSandbox(); err == nil || !strings.Contains(err.Error(), runtime.GOOS) {
		t.Errorf("got %v", err)
	}
	if got, err := startVM(t, Engine(lua, Limits{Sandbox: true}), script.Config{}).Eval(t.Context(), "1"); got != 1.0 {
		t.Errorf("got %v, %v", got, err)
	}
}
