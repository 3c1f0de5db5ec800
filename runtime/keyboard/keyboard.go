// Package keyboard reads a terminal in a way that can be given up. A plain read would
// go on waiting, and take keys that were meant for whoever reads next.
package keyboard

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"
)

// Interruptible gives input itself, unless it is a terminal. Then each read ends with
// the context that current gives at its start.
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
