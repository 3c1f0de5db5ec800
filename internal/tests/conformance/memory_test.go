package conformance

import (
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func TestMaxMemoryIsRefusedWhereItCannotBeCounted(t *testing.T) {
	withSetup := luavm.Engine(luavm.WithSetup(func(*lua.LState) error { return nil }))
	for _, engine := range []script.Engine{engines[1], withSetup} {
		_, err := script.New(engine, script.Config{MaxMemory: 1 << 20})
		if err == nil || !strings.Contains(err.Error(), "MaxMemory") || !strings.Contains(err.Error(), "worker") {
			t.Errorf("got %v", err)
		}
	}
	for _, engine := range everyEngine {
		if got, err := start(t, engine, script.Config{MaxMemory: -1}).Eval(t.Context(), "1"); got != 1.0 || err != nil {
			t.Errorf("with the guard off: got %v, %v", got, err)
		}
	}
}

func TestMaxMemoryReplacesAVMThatLeaks(t *testing.T) {
	const limit = 24 << 20
	for _, c := range []struct {
		name      string
		engine    script.Engine
		maxMemory int64
	}{
		{"in-process", engines[0], limit}, {"Lua worker", sandboxed[0], limit}, {"JavaScript worker", sandboxed[1], limit},
		{"no limit of the worker's", worker.Engine(engines[0], worker.Limits{Memory: -1}), limit},
		{"a higher one", worker.Engine(engines[0], worker.Limits{Memory: 8 * limit}), limit},
		{"a lower one", worker.Engine(engines[0], worker.Limits{Memory: limit}), 8 * limit},
	} {
		t.Run(c.name, func(t *testing.T) {
			pool := newPool(t, c.engine, script.Config{MaxMemory: c.maxMemory}, both(
				`local kept = {} return {leak = function() kept[#kept + 1] = ("x"):rep(2^20) return #kept end}`,
				`const kept = []; exports.leak = () => kept.push(new Uint8Array(2**20))`)[c.engine.Name()])
			var held int
			var err error
			for err == nil && held < 2*limit>>20 {
				_, err = script.Call[int](t.Context(), pool, "leak")
				held++
			}
			if !errors.Is(err, script.ErrLost) || script.AsError(err).Code != fault.Limit || held < limit>>21 {
				t.Fatalf("at %d MiB: got %v", held, err)
			}
			if got, err := script.Call[int](t.Context(), pool, "leak"); got != 1 || err != nil {
				t.Errorf("the next call gave %d, %v", got, err)
			}
		})
	}
}
