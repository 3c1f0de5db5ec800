package luavm

import (
	"context"
	"sync/atomic"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

var closed = func() chan struct{} {
	channel := make(chan struct{})
	close(channel)
	return channel
}()

// stop makes the script fail at its next instruction. Any goroutine may call it.
func (m *machine) stop() {
	m.stopper.stopped.Store(true)
	m.contexts.stop()
}

// clearStop undoes stop, unless the script has asked to exit.
func (m *machine) clearStop() {
	if m.exit == nil {
		m.stopper.stopped.Store(false)
		m.contexts.renew()
	}
}

// stopper is the one context that all the threads of a VM without setups ever have, so a
// coroutine made in one call obeys the deadline of the next. The engine asks for Done
// before each instruction, and a nil channel is the cheapest answer.
type stopper struct {
	stopped atomic.Bool
	binding *adapter.Binding
}

// check raises an error if the script must stop, for Go code that could hide that.
func (s *stopper) check(L *lua.LState) {
	if s.stopped.Load() {
		L.RaiseError("the script was stopped")
	}
}

// Reserve limits the .. operator, which can reach its VM only through the context.
func (s *stopper) Reserve(L *lua.LState, size int) {
	instance := bridge.Of(s.binding.Instance())
	if size > instance.MaxBytes {
		s.binding.Raise(L, instance.Reserve(size, 1))
	}
	if err := instance.Allocating(size); err != nil {
		s.binding.Raise(L, err)
	}
}

func (*stopper) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*stopper) Value(any) any               { return nil }

func (s *stopper) Done() <-chan struct{} {
	if s.stopped.Load() {
		return closed
	}
	return nil
}

func (s *stopper) Err() error {
	if s.stopped.Load() {
		return context.Canceled
	}
	return nil
}

// supervisor lets a callback that its own context has stopped take its commands with it, as a call does.
type supervisor struct {
	*alarm.Interrupter
	machine *machine
}

func (s supervisor) Nest(ctx context.Context, work func(context.Context) error) error {
	library := s.machine.io
	if library == nil {
		return s.Interrupter.Nest(ctx, work)
	}
	earlier := library.Started()
	err := s.Interrupter.Nest(ctx, work)
	if err != nil && ctx.Err() != nil && s.Context().Err() == nil { // the end of the whole call sees to all commands
		library.EndCall(ctx, earlier, true)
	}
	return err
}
