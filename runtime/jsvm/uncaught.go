package jsvm

import (
	"cmp"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/script"
)

// A script that may exit can listen for process's event uncaughtException, and then goes on after an error in its top
// level, a timer, a tick or a promise. What a function throws to the host that called it is not uncaught.

// statusListenerThrew is Node's exit status after such a listener has thrown: https://nodejs.org/api/process.html#exit-codes
const statusListenerThrew = 7

// offerException returns nil if err is an exception that a listener has taken. It must run inside a turn.
func (m *machine) offerException(err error) error {
	exception, ok := err.(*goja.Exception)
	if !ok || !m.mayOffer(exception.Value()) {
		return err
	}
	return m.offer(exception.Value(), "uncaughtException", err)
}

// offerRejection returns nil if a listener has taken a rejection. It runs between turns.
func (m *machine) offerRejection(failure *thrown) (err error) {
	if failure.offered || !m.mayOffer(failure.value) {
		return failure
	}
	failure.offered = true
	interrupted := m.turn(func() error {
		err = m.offer(m.rejectionError(failure.value), "unhandledRejection", failure)
		return nil
	})
	return cmp.Or(m.aborted, interrupted, err)
}

// mayOffer is false for whatever a deadline, a limit or an exit has caused, since no listener may outlast those.
func (m *machine) mayOffer(value goja.Value) bool {
	if !m.config.Exit || m.intrinsics["process"] == nil || m.callHasEnded() || m.instance.Context().Err() != nil {
		return false
	}
	cause := adapter.Cause(value)
	return cause == nil || script.AsError(cause).Code != fault.Limit
}

// offer returns unheard if there is no listener, and a listener's own error, which is not offered again.
func (m *machine) offer(value goja.Value, origin string, unheard error) (err error) {
	defer func() {
		if _, hasThrown := err.(*goja.Exception); hasThrown && err != unheard {
			m.listenerHasThrown = true
		}
	}()
	if _, err := m.emit("uncaughtExceptionMonitor", value, m.vm.ToValue(origin)); err != nil {
		return err
	}
	if heard, err := m.emit("uncaughtException", value, m.vm.ToValue(origin)); heard || err != nil {
		return err
	}
	return unheard
}

// rejectionError gives a listener an Error whatever the reason was, as Node does.
func (m *machine) rejectionError(reason goja.Value) goja.Value {
	if isError(reason) {
		return reason
	}
	message := "a promise was rejected with " + inspect.Value(m.vm, reason, inspect.Style{Quote: true, Cut: true})
	made, err := m.vm.New(m.vm.Get("Error"), m.vm.ToValue(message+", and nothing handled it"))
	realm.Must(err)
	realm.Must(made.Set("name", "UnhandledPromiseRejection"))
	realm.Must(made.Set("code", "ERR_UNHANDLED_REJECTION"))
	return made
}
