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

// stopper is the context of every thread in a VM without setups. It lasts as long as the VM, so a coroutine made in one
// call obeys the deadline of the next.
//
// The engine selects on its context's Done before each instruction, which is slow with a real channel:
// https://github.com/yuin/gopher-lua/issues/207
// So Done returns nil until the script must stop.
type stopper struct {
	stopped atomic.Bool
	binding *adapter.Binding
}

// check raises an error if the script must stop. Go code that catches errors, as pcall does, calls it afterwards, so
// that a script cannot catch its own stop.
func (s *stopper) check(L *lua.LState) {
	if s.stopped.Load() {
		L.RaiseError("the script was stopped")
	}
}

// Reserve raises an error if a string of this size would pass MaxBytes or the limit on memory. It is a method of the
// context because the .. operator can reach its VM in no other way; see compile.Budget.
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

// supervisor runs callbacks. If a callback is stopped by a context of its own, it also kills the commands that the
// callback has started, as Guard does for a whole call.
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
	// If the whole call has been stopped too, Guard deals with all of the commands.
	if err != nil && ctx.Err() != nil && s.Context().Err() == nil {
		library.EndCall(ctx, earlier, true)
	}
	return err
}
