// Package stdio has a VM's standard streams. It lets several VMs share a host's readers and writers, which need not be
// safe for that, and several readers of one VM share its standard input.
package stdio

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// Share puts locks around the streams. The writers share one lock, as they may be the same writer. A file is
// left unwrapped, since it is safe already and an engine may need to see that it is a file.
func Share(in io.Reader, out, errOut io.Writer) (io.Reader, io.Writer, io.Writer) {
	switch in.(type) {
	case nil, *os.File:
	default:
		in = blocking.NewReader(in)
	}
	mutex := new(sync.Mutex)
	return in, Lock(out, mutex), Lock(errOut, mutex)
}

// Lock makes each write to w hold mutex, unless w is safe already.
func Lock(w io.Writer, mutex *sync.Mutex) io.Writer {
	switch w.(type) {
	case nil, *os.File, *writer:
		return w
	}
	if w == io.Discard {
		return w
	}
	return &writer{mutex, w}
}

type writer struct {
	mutex *sync.Mutex
	to    io.Writer
}

func (w *writer) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.to.Write(data)
}

// Unpinned returns a writer that calls w under [bridge.Instance.Unpin], unless w has none of the host's code.
func Unpinned(instance *bridge.Instance, w io.Writer) io.Writer {
	switch w.(type) {
	case nil, *os.File, blocking.Stoppable:
		return w
	}
	if w == io.Discard {
		return w
	}
	return unpinned{instance, w}
}

type unpinned struct {
	instance *bridge.Instance
	to       io.Writer
}

func (w unpinned) Write(data []byte) (int, error) {
	defer w.instance.Unpin()()
	return w.to.Write(data)
}

func (w unpinned) At(level Level) io.Writer { return unpinned{w.instance, At(w.to, level)} }

// SyscallConn lets a script see whether the writer is a terminal.
func (w unpinned) SyscallConn() (syscall.RawConn, error) {
	if file, ok := w.to.(syscall.Conn); ok {
		return file.SyscallConn()
	}
	return nil, errors.ErrUnsupported
}

// CannotPrint is the error for a failed write to an output stream. A limit that the stream enforces keeps its code.
func CannotPrint(err error) *fault.Error {
	code := fault.IO
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Code == fault.Limit ||
		errors.Is(err, context.DeadlineExceeded) {
		code = fault.Limit
	}
	return fault.New(code, "cannot print: %v", err).Because(err)
}

// Level is the severity of a line of output. Its values are those of log/slog.
type Level int

// The levels of console's methods. Plain output is Info on standard output, and Error on standard error.
const (
	Debug Level = -4
	Info  Level = 0
	Warn  Level = 4
	Error Level = 8
)

// Leveled is an output stream that tells levels apart.
type Leveled interface {
	// At returns the writer for one level.
	At(Level) io.Writer
}

// At returns the writer for output of one level, which is w itself unless it is Leveled.
func At(w io.Writer, level Level) io.Writer {
	if leveled, ok := w.(Leveled); ok {
		return leveled.At(level)
	}
	return w
}
