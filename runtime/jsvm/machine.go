package jsvm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// evalName is the file name of a snippet that is given to Eval.
const evalName = "eval"

// machine is one JavaScript VM. It implements script.Machine.
type machine struct {
	engine  *engine
	config  script.Config
	vm      *goja.Runtime
	binding *adapter.Binding
	exports map[string]export
	// library is nil unless the engine has Node's modules.
	library realm.Library
	// intrinsics holds the machine's own globals as they were first made.
	intrinsics map[string]goja.Value
	// made holds the lazy globals that have been read.
	made map[string]goja.Value
	// stdout and stderr are set when process is made.
	stdout, stderr standardStream

	builtins
	scripts
	loop
	jobs
	allowance allowance
	// inBackground is set in a call that exists to run leftover work, which then needs no allowance.
	inBackground bool
	instance     *bridge.Instance
	interrupter  *alarm.Interrupter
	// aborted is why the machine has interrupted the script itself.
	aborted  error
	exitCode int
	// wholeScript is set while the call runs an entry script, which ends with the event exit as a Node process does.
	wholeScript bool
	// listenerHasThrown is set once a listener for uncaughtException has thrown in this call.
	listenerHasThrown bool
	// arguments is memory for those of a call from the host.
	arguments [4]goja.Value
}

// export is a function that the host can call by name, with its receiver.
type export struct {
	call goja.Callable
	this goja.Value
}

func (m *machine) Instance() *bindings.Instance { return m.binding.Instance() }
func (m *machine) Lost() bool                   { return false }
func (m *machine) Complete() error              { return bridge.Of(m.Instance()).Complete() }
func (m *machine) Close() error                 { return m.Instance().Close() }
func (m *machine) Exports() []string            { return slices.Sorted(maps.Keys(m.exports)) }

// Guard runs work as one call. The deadline stays armed while an error is formatted, as that can run script
// code too.
func (m *machine) Guard(ctx context.Context, work func(context.Context) error) error {
	m.interrupter.Arm(ctx)
	m.suspended = false
	err := m.try(func() error {
		if err := work(ctx); err != nil {
			return err
		}
		settle := m.settleReadyTasks
		if m.onIdle != nil {
			settle = func() error { return m.runToIdle(ctx, false) }
		}
		if err := settle(); err != nil {
			return err
		}
		return m.runOwed()
	})
	err = m.leaveJob(err)
	if err == nil || m.aborted != nil {
		err = m.pendingFailure()
	}
	m.instance.Unwound = m.interrupter.Unwinding() && !m.suspended && m.aborted == nil
	if err != nil {
		m.dropWork()
		if ctx.Err() != nil { // dropping has used up the interrupt
			m.vm.Interrupt(nil)
		}
		failure := m.failure(ctx, err)
		m.dropWork()
		m.runOwedAfter(ctx, failure)
		err = m.exitAfter(ctx, failure)
		m.exitCode = 0
	} else if m.instance.Unwound {
		m.dropWork()
		err = script.Stopped(ctx)
	}
	m.interrupter.Disarm()
	m.vm.ClearInterrupt()
	m.running, m.lastJob, m.instance.Due = "", 0, time.Time{}
	m.allowance, m.wholeScript, m.listenerHasThrown = allowance{}, false, false
	m.asyncContext, m.lastJobContext, m.onIdle = nil, nil, nil
	m.timers.resume()
	if len(m.timers.queue) > 0 {
		m.instance.Due = m.timers.queue[0].due
	}
	return vmutil.SettleExit(m.instance, err)
}

// resume lifts an interrupt, unless the machine has ended the call itself.
func (m *machine) resume() {
	if m.aborted == nil {
		m.vm.ClearInterrupt()
	}
}

// finish waits for the timers, and then honours process.exitCode. Without Config.Exit, a nonzero code is ignored,
// unless the script has left a writer open. Then the call fails, so that a half-written file replaces nothing.
func (m *machine) finish(ctx context.Context) error {
	if err := m.runToExit(ctx); err != nil {
		return err
	}
	if m.config.Exit && m.intrinsics["process"] != nil {
		if err := cmp.Or(m.turn(m.emitExit), m.aborted); err != nil {
			return err
		}
	}
	if m.exitCode == 0 {
		return nil
	}
	status := m.exitCode
	if m.config.Exit {
		return vmutil.Exited(status)
	}
	m.exitCode = 0
	if m.instance.DropAll() {
		return &script.Error{Code: script.Runtime, Message: fmt.Sprint("the script set process.exitCode to ", status)}
	}
	return nil
}

func (m *machine) Call(ctx context.Context, name string, args []any, result any) error {
	return m.Guard(ctx, func(context.Context) error {
		function, ok := m.find(name)
		if !ok {
			return vmutil.NoFunction(name, append(m.Exports(), m.vm.GlobalObject().Keys()...))
		}
		defer clear(m.arguments[:])
		values := slices.Grow(m.arguments[:0], len(args))[:len(args)]
		for i, arg := range args {
			var err error
			if values[i], err = m.binding.Lend(arg); err != nil {
				return err
			}
		}
		value, err := m.callExport(function, values)
		if err == nil {
			value, err = m.await(ctx, value)
		}
		if err != nil {
			return err
		}
		return m.binding.ReadResult(value, result)
	})
}

// find returns the function that the host means by a name. It looks among the exports, and then among the globals,
// where the name may have dots.
func (m *machine) find(name string) (function export, ok bool) {
	function, ok = m.exports[name]
	if ok {
		return function, true
	}
	if spelling, ok := bridge.Respelled(name, m.Exports()); ok {
		return m.exports[spelling], true
	}
	found := m.vm.Get(name)
	function.this = goja.Undefined()
	if found == nil {
		found = m.vm.GlobalObject()
		for step := range strings.SplitSeq(name, ".") {
			owner, ok := found.(*goja.Object)
			if !ok {
				return function, false
			}
			function.this, found = owner, owner.Get(step)
			if found != nil {
				continue
			}
			if spelling, ok := bridge.Respelled(step, owner.Keys()); ok {
				found = owner.Get(spelling)
			}
		}
	}
	function.call, ok = goja.AssertFunction(found)
	return function, ok
}

// interrupt stops the script, also in the middle of a match. It may be called on any goroutine.
func (m *machine) interrupt() {
	m.vm.Interrupt(nil)
	m.regexps.Stop()
}

// supervisor is the machine's bridge.Supervisor.
type supervisor struct {
	*alarm.Interrupter
	m *machine
}

// AllowUnwinding gives no time to a script of the command that a signal has stopped. In Node it would end there, so its
// catch blocks take any error for an ordinary failure, and go on.
func (s supervisor) AllowUnwinding() {
	deadline, bounded := s.Context().Deadline() // in a worker, the error does not tell a timeout from a signal
	isLate := bounded && !time.Now().Before(deadline)
	if realm.InCommand && s.m.wholeScript && s.Context().Err() != nil && !isLate {
		s.m.interrupt() // the alarm may not have fired yet
		return
	}
	s.Interrupter.AllowUnwinding()
}
