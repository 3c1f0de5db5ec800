package luavm

import (
	"context"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

var closed = func() chan struct{} {
	channel := make(chan struct{})
	close(channel)
	return channel
}()

// stop makes the script fail at once. Any goroutine may call it.
func (m *machine) stop() {
	m.vm.Stop()
	m.contexts.stop()
}

// clearStop undoes stop, unless the script has asked to exit or has passed MaxMemory.
func (m *machine) clearStop() {
	if m.exit == nil && m.instance.OverMemory == nil {
		m.vm.ClearStop()
		m.contexts.renew()
	}
}

// shortString is a size below which the memory guard need not hear of a string.
const shortString = 1 << 10

// reserve raises an error if a string of this size would pass MaxBytes or the limit on memory.
func (m *machine) reserve(L *lua.LState, size int) {
	instance := bridge.Of(m.Instance())
	if size > instance.MaxBytes {
		m.binding.Raise(L, instance.Reserve(size, 1))
	}
	m.vm.Allocating(L, size)
	if err := instance.Allocating(size); err != nil {
		m.binding.Raise(L, err)
	}
}

func (m *machine) growing(L *lua.LState, size int) {
	if onGrowth := bridge.Of(m.Instance()).OnGrowth; onGrowth != nil {
		if err := onGrowth(size); err != nil {
			m.binding.Raise(L, err)
		}
	}
}

// stopper is the context of every thread in a VM without setups, through which library functions learn of a stop. It
// lasts as long as the VM, and so costs a call nothing. Its Done is nil until the script must stop.
type stopper struct{ vm *interp.VM }

func (stopper) Deadline() (time.Time, bool) { return time.Time{}, false }
func (stopper) Value(any) any               { return nil }

func (s stopper) Done() <-chan struct{} {
	if s.vm.Stopped() {
		return closed
	}
	return nil
}

func (s stopper) Err() error {
	if s.vm.Stopped() {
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
