// Package keyboard is exported only for Sennit's own packages; hosts do not need it. It reads a terminal so
// that the read can be canceled. A plain read would keep waiting, and take keys that were meant for the next
// reader.
package keyboard

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"
)

// Interruptible is for Sennit's own packages. It wraps a terminal so that each read ends with the context that
// current returns at its start. It returns any other input unchanged.
func Interruptible(input io.Reader, current func() context.Context) io.Reader {
	if file, ok := input.(*os.File); ok {
		// File.Fd would take a pipe out of non-blocking mode.
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				if term.IsTerminal(int(fd)) {
					input = terminal{file, int(fd), current}
				}
			})
		}
	}
	return input
}

type terminal struct {
	file    *os.File
	fd      int
	current func() context.Context
}

// Source returns the terminal itself.
func (t terminal) Source() io.Reader { return t.file }

func (t terminal) Read(into []byte) (int, error) {
	for ctx := t.current(); ; {
		ready := awaitKeys(t.fd)
		if err := ctx.Err(); err != nil {
			return 0, err
		} else if ready {
			return t.file.Read(into)
		}
	}
}
