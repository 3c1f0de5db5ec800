package std

import (
	"io"
	"io/fs"
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

var writerType = b.Handle("Writer",
	"A file being written. It takes the old one's place on close, or when the script succeeds.",
	func(self b.Param[*scriptWriter]) []b.Member {
		return []b.Member{
			b.Func2("write", "Adds data to the file. A failure drops the file.",
				(*scriptWriter).write, self, dataArg, b.Nothing).Example(`"a line\n"`),
			b.Func2("abort", abortDoc, abortWriter[*scriptWriter], b.Caller, self, b.Nothing),
			b.Summary(self, (*scriptWriter).summary),
		}
	})

// scriptWriter is a Writer that a script holds. It tracks its state, since a script may go on using it after it has
// been closed or discarded.
type scriptWriter struct {
	file    Writer
	path    string
	direct  bool
	closed  bool
	dropped bool
	written int64
}

func newScriptWriter(file Writer, path string) *scriptWriter {
	return &scriptWriter{file: file, path: path, direct: isDirect(file, path)}
}

// isDirect reports whether output is seen as it is written. If the writer has no method to say so, the path
// decides.
func isDirect(file Writer, path string) bool {
	if knowing, ok := file.(interface{ Direct() bool }); ok {
		return knowing.Direct()
	}
	return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" || path == "/dev/null" ||
		strings.HasPrefix(path, "/dev/fd/")
}

// Path names the file that Discard would drop. It is empty for direct output, where nothing is held back.
func (w *scriptWriter) Path() string {
	if w.direct {
		return ""
	}
	return w.path
}

func (w *scriptWriter) write(data []byte) (b.None, error) {
	if w.dropped {
		return b.None{}, w.droppedError()
	}
	count, err := w.file.Write(data)
	w.written += int64(count)
	return b.None{}, err
}

func (w *scriptWriter) Close() error {
	if w.dropped {
		return w.droppedError()
	}
	w.closed = true
	return w.file.Close()
}

func (w *scriptWriter) Discard() {
	if !w.closed && !w.dropped {
		w.dropped = true
		w.file.Discard()
	}
}

func (w *scriptWriter) droppedError() error {
	err := fault.New(fault.IO, "the writer is already closed, as it was dropped by `abort` or by a failure; "+
		"create the file again").Because(fs.ErrClosed)
	err.Path = w.path
	return err
}

const abortDoc = "Drops what was written, and leaves the old file whole. After close it does nothing."

func abortWriter[W interface {
	io.Closer
	Discard()
}](caller *b.Instance, w W) (b.None, error) {
	w.Discard()
	bridge.Of(caller).Forget(w)
	return b.None{}, nil
}
