package node

import (
	"syscall"

	"github.com/dop251/goja"
	"golang.org/x/term"
)

func init() {
	natives["tty"] = func(l *library) goja.Value {
		return l.Binding.Native("isatty", func(call goja.FunctionCall) goja.Value {
			streams := map[float64]any{0: l.Config.Stdin, 1: l.Config.Stdout, 2: l.Config.Stderr}
			fd := call.Argument(0)
			return l.VM.ToValue(l.Config.Trusted && goja.IsNumber(fd) && isTerminal(streams[fd.ToFloat()]))
		})
	}
}

// isTerminal asks through syscall.Conn, since File.Fd would take a pipe out of non-blocking mode.
func isTerminal(stream any) (answer bool) {
	if file, ok := stream.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { answer = term.IsTerminal(int(fd)) })
		}
	}
	return answer
}
