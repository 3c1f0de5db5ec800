package blocking

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"
)

// Keyboard wraps a terminal so that each read ends with the context that current returns at its start. A plain read
// would keep waiting, and take keys that were meant for the next reader. Any other input is returned unchanged.
func Keyboard(input io.Reader, current func() context.Context) io.Reader {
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
