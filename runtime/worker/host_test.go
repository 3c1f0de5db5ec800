package worker

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

func TestAHostFunctionSeesTheWorkersTimeLimit(t *testing.T) {
	left := func(ctx context.Context) float64 {
		deadline, _ := ctx.Deadline()
		return time.Until(deadline).Minutes()
	}
	vm := startVM(t, Engine(lua, Limits{Time: time.Minute}),
		script.Config{Timeout: time.Hour, Globals: map[string]any{"left": left}})
	if got, err := vm.Eval(t.Context(), `left() <= 1`); got != true {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestASlowHostFunctionDoesNotCostTheWorkerItsLife(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	vm := startVM(t, Engine(lua, Limits{}),
		script.Config{Globals: map[string]any{"slow": func() { cancel(); time.Sleep(2 * grace) }}})
	if _, err := vm.Eval(ctx, `kept = 1; slow(); while true do end`); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got, err := vm.Eval(t.Context(), "kept"); got != 1.0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnotherWorkersDeathLeavesAPoolItsState(t *testing.T) {
	other := startVM(t, Engine(js, Limits{Memory: 16 << 20}), script.Config{})
	crash := func(ctx context.Context) (any, error) {
		return other.Eval(ctx, `globalThis.kept = new ArrayBuffer(2e7); 1`)
	}
	pool := startPool(t, lua, `n = 0; function run() n = n + 1; if n == 1 then crash() end return n end`,
		script.Config{Globals: map[string]any{"crash": crash}})
	if _, err := script.Call[int](t.Context(), pool, "run"); !errors.Is(err, script.ErrLost) {
		t.Errorf("got %v", err)
	}
	if got, err := script.Call[int](t.Context(), pool, "run"); got != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

// hooked calls afterLost each time that someone has asked whether a machine is lost.
type hooked struct {
	script.Engine
	afterLost func(*machine)
}

type hookedMachine struct {
	*machine
	afterLost func(*machine)
}

func (h hooked) Start(c script.Config) (script.Machine, error) {
	return hookedMachine{need(h.Engine.Start(c)).(*machine), h.afterLost}, nil
}

func (h hookedMachine) Lost() bool {
	defer h.afterLost(h.machine)
	return h.machine.Lost()
}

func TestAWorkerThatDiesAsItsPoolTakesItIsReplaced(t *testing.T) {
	killed := false
	killOnce := func(m *machine) {
		if !killed {
			killed = true
			m.process.kill(nil)
			<-m.process.ended
		}
	}
	pool := startPool(t, hooked{Engine(lua, Limits{}), killOnce}, `function one() return 1 end`, script.Config{})
	for range 2 {
		if got, err := script.Call[int](t.Context(), pool, "one"); got != 1 || !killed {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestAVMSaysWhereItsFunctionsWent(t *testing.T) {
	vm := startVM(t, Engine(js, Limits{Memory: 16 << 20}), script.Config{})
	need(0, vm.Run(t.Context(), "main", `exports.hoard = () => { globalThis.kept = new ArrayBuffer(2e7) }`))
	for _, want := range []string{"memory limit", "run its script again"} {
		if _, err := script.Call[any](t.Context(), vm, "hoard"); !errors.Is(err, script.ErrLost) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAProgramThatOutlivesItsWorkerHoldsNothingUp(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a Unix shell")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	started := func(pid int) {
		t.Cleanup(func() { need(0, need(os.FindProcess(pid)).Kill()) })
		time.AfterFunc(50*time.Millisecond, cancel)
	}
	vm := startVM(t, Engine(lua, Limits{}), script.Config{Trusted: true, Globals: map[string]any{"started": started}})
	if _, err := vm.Eval(ctx,
		`local p = io.popen("echo $$; exec sleep 600"); started(tonumber(p:read())); p:read("*a")`); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got, err := vm.Eval(t.Context(), "1"); got != 1.0 {
		t.Errorf("got %v, %v", got, err)
	}
}
