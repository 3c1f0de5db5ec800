package blocking

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"
)

// Reader is a stream whose reads can be canceled without losing data. Several goroutines may share one, and
// read one at a time.
type Reader struct {
	source    io.Reader
	immediate bool // source never waits

	lock    chan struct{} // holds a token while nobody reads, and so guards the fields below
	pending <-chan outcome[[]byte]
	buffer  []byte
	unread  []byte
	err     error // what follows unread
}

// NewReader returns source itself if it is a Reader already.
func NewReader(source io.Reader) *Reader {
	r := &Reader{source: source, lock: make(chan struct{}, 1)}
	switch source := source.(type) {
	case *Reader:
		return source
	case *os.File:
		noticeUse(source)
		r.immediate = !mayBlock(source.Stat())
	case *strings.Reader, *bytes.Reader, *bytes.Buffer:
		r.immediate = true
	}
	r.lock <- struct{}{}
	return r
}

// Read blocks until there is data or an error. Use Until for a read that can be canceled.
func (r *Reader) Read(into []byte) (int, error) { return r.read(nil, into) }

// Source returns the stream that r reads.
func (r *Reader) Source() io.Reader { return r.source }

// Until returns a view of r whose reads end when stop says so, or when it is closed. The source stays open.
func (r *Reader) Until(stop Stop) io.ReadCloser { return &view{reader: r, stop: stop} }

func (r *Reader) read(stop Stop, into []byte) (int, error) {
	if len(into) == 0 {
		return 0, nil
	}
	if _, err := receive(stop, r.lock); err != nil {
		return 0, err
	}
	defer func() { r.lock <- struct{}{} }()
	if r.immediate {
		return r.source.Read(into)
	}
	FlushOutput()
	if file, ok := r.source.(*os.File); ok {
		return r.readFile(stop, file, into)
	}
	return r.readInBackground(stop, into)
}

// readInBackground reads on another goroutine. If the wait is canceled, the next caller gets the result.
func (r *Reader) readInBackground(stop Stop, into []byte) (int, error) {
	if len(r.unread) == 0 {
		if r.pending == nil {
			if v, ok := stop.(*view); stop == nil || ok && v.stop == nil {
				return r.source.Read(into)
			}
			r.startRead(len(into))
		}
		result, err := receive(stop, r.pending)
		if err != nil {
			return 0, err
		}
		r.pending = nil
		r.unread, r.err = result.get()
	}
	count := copy(into, r.unread)
	r.unread = r.unread[count:]
	if len(r.unread) > 0 {
		return count, nil
	}
	return count, r.err
}

func (r *Reader) startRead(size int) {
	const maxBufferSize = 256 << 10
	size = min(size, maxBufferSize)
	if len(r.buffer) < size {
		r.buffer = make([]byte, size)
	}
	buffer := r.buffer[:size]
	r.pending = start(func() ([]byte, error) {
		count, err := r.source.Read(buffer)
		return buffer[:count], err
	})
}

type view struct {
	reader *Reader
	stop   Stop
	closed atomic.Bool
}

func (v *view) Read(into []byte) (int, error) { return v.reader.read(v, into) }

func (v *view) Close() error {
	v.closed.Store(true)
	return nil
}

func (v *view) Err() error {
	if v.closed.Load() {
		return fs.ErrClosed
	}
	return stopped(v.stop)
}

// Writer wraps an open pipe or device so that stop can cancel a write. A Stoppable wraps itself, and any other sink is
// returned as it is.
func Writer(stop Stop, sink io.Writer) io.Writer {
	if wrapper, ok := sink.(Stoppable); ok && stop != nil {
		return wrapper.Until(stop)
	}
	if file, ok := sink.(*os.File); ok {
		if noticeUse(file); stop != nil && mayBlock(file.Stat()) {
			return fileWriter{file, stop}
		}
	}
	return sink
}

type fileWriter struct {
	file *os.File
	stop Stop
}

func (w fileWriter) Write(data []byte) (int, error) {
	FlushOutput()
	return writeFile(w.stop, w.file, data)
}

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
	FlushOutput()
	for ctx := t.current(); ; {
		ready := awaitKeys(t.fd)
		if err := ctx.Err(); err != nil {
			return 0, err
		} else if ready {
			return t.file.Read(into)
		}
	}
}
