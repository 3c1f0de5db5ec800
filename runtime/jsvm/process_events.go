package jsvm

import (
	"cmp"
	"context"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

// emit calls the listeners of one of process's events, and reports whether there were any.
func (m *machine) emit(event string, args ...goja.Value) (heard bool, err error) {
	if m.library == nil {
		return false, nil
	}
	return m.library.Emit(event, args...)
}

func (m *machine) emitExit() error {
	_, err := m.emit("exit", m.vm.ToValue(m.exitCode))
	return err
}

// exitAfter emits the event exit after an uncaught error, as Node does, so that a script can clean up. A listener
// may choose another status, but the script has failed whatever it does.
func (m *machine) exitAfter(ctx context.Context, failure *script.Error) *script.Error {
	if !m.wholeScript || !m.config.Exit || m.intrinsics["process"] == nil || failure.Code == script.Exit ||
		ctx.Err() != nil {
		return failure
	}
	m.exitCode = 1
	m.vm.ClearInterrupt()
	err := m.try(func() error { return m.turn(m.emitExit) })
	second := cmp.Or(m.aborted, err)
	m.dropWork()
	if second != nil && ctx.Err() == nil {
		if also := m.failure(ctx, second); also.Code != script.Exit {
			m.config.OnError(also)
		}
	}
	if m.exitCode > 1 || m.exitCode < 0 {
		chosen := *failure
		chosen.Status = m.exitCode
		return &chosen
	}
	return failure
}

// emitRejection runs in a turn of its own, since rejections are judged between turns.
func (m *machine) emitRejection(promise *goja.Promise) (heard bool, err error) {
	if m.library == nil || m.intrinsics["process"] == nil {
		return false, nil
	}
	err = m.turn(func() (err error) {
		heard, err = m.emit("unhandledRejection", promise.Result(), m.vm.ToValue(promise))
		return err
	})
	if m.aborted != nil {
		return false, m.aborted
	}
	return heard, err
}
