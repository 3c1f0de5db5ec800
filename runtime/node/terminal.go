package node

import (
	"syscall"

	"github.com/dop251/goja"
	"golang.org/x/term"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

func init() { natives["tty"] = (*library).ttyNatives }

// ttyNatives makes native/tty, whose members are described in lib/descriptors.d.ts.
func (l *library) ttyNatives() goja.Value {
	mode := new(rawMode)
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"systemDescriptor": func(c nativeCall) any { return l.systemDescriptor(c.Argument(0)) },
		"isatty":           func(c nativeCall) any { return term.IsTerminal(l.systemDescriptor(c.Argument(0))) },
		"size": func(c nativeCall) any {
			if columns, rows, err := term.GetSize(l.systemDescriptor(c.Argument(0))); err == nil {
				return l.object(map[string]any{"columns": columns, "rows": rows})
			}
			return l.VM.NewObject()
		},
		"setRawMode": func(c nativeCall) any {
			var err error
			if c.Argument(0).ToBoolean() {
				err = mode.begin(l.tasks(), l.systemDescriptor(l.VM.ToValue(0)))
			} else {
				err = mode.Close()
			}
			if err != nil {
				l.Binding.Throw(fault.New(fault.IO,
					"setRawMode needs a trusted script whose standard input is a terminal: %v", err).Because(err))
			}
			return goja.Undefined()
		},
	})
}

// systemDescriptor gives the system's number for one of a trusted script's standard streams, or else -1. It asks
// through syscall.Conn, since File.Fd would take a pipe out of non-blocking mode.
func (l *library) systemDescriptor(fd goja.Value) int {
	number, streams := -1, map[float64]any{0: l.Config.Stdin, 1: l.Config.Stdout, 2: l.Config.Stderr}
	if !l.Config.Trusted || !goja.IsNumber(fd) {
		return number
	}
	if file, ok := streams[fd.ToFloat()].(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { number = int(fd) }) // a closed file has none
		}
	}
	return number
}

// rawMode puts the terminal back as it was when the VM is closed, or when the process must exit without closing it.
type rawMode struct {
	// restore is nil unless the terminal is in raw mode.
	restore func() error
	// tracked keeps the VM's handle on this alive, and so keeps the garbage collector from closing it.
	tracked *bridge.Object
}

func (m *rawMode) begin(instance *bridge.Instance, fd int) error {
	if m.restore != nil {
		return nil
	}
	before, err := term.MakeRaw(fd)
	if err != nil {
		return err
	}
	registered := cleanup.Register(func() { _ = term.Restore(fd, before) }) // the process is ending
	m.restore = func() error {
		registered.Forget()
		return term.Restore(fd, before)
	}
	if m.tracked == nil {
		m.tracked = instance.Track(&bridge.Class{Lasting: true}, m)
	}
	return keepLineEnds(fd)
}

func (m *rawMode) Close() error {
	restore := m.restore
	if m.restore = nil; restore == nil {
		return nil
	}
	return restore()
}
