package jsvm

import "github.com/dop251/goja"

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
