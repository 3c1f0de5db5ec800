package files

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/compression"
)

const writeBlock = 64 << 10

// WriteOptions say what happens to bytes on their way to a file.
type WriteOptions struct {
	Raw      bool         // never compress, whatever the name
	Encode   bool         // Write is given UTF-8 text, cut anywhere, to encode
	Encoding utf.Encoding // with Encode; the zero value is UTF-8
	BOM      bool         // begin with a byte order mark; implies Encode
	// Source is the file that the data comes from, if any. When that is the very file being replaced, it keeps the
	// compression that it has, whatever its name.
	Source string
	// Append adds to the end of the file, directly, so a failure keeps what was written before it.
	Append bool
	// Exclusive refuses a name that is taken, even one that is taken while the file is written.
	Exclusive bool
	// Mode gives the permissions of a new file, less the umask. It is 0666 if nil.
	Mode *fs.FileMode
	// Sync makes Close wait until what was written in place has reached the disk, as it does for any other file.
	Sync bool
	// POSIX is as in Access, for this one file.
	POSIX bool
}

// Writer writes one file. Nothing is seen under the file's name until Close,
// except in a pipe, a device or standard output, which are written directly.
type Writer struct {
	path       string
	target     *target // nil for standard output
	out        io.Writer
	buffer     *bufio.Writer
	compressor io.WriteCloser
	converter  *utf.Converter
	encoded    []byte
	done       bool
	err        error
}

// ownStreams names the process's standard streams. They are not opened again, since a second handle on a
// redirected stream would have an offset of its own.
var ownStreams = map[string]*os.File{"/dev/stdout": os.Stdout, "/dev/stderr": os.Stderr}

// Create begins to write path, compressed if it ends in .gz, .zst or .xz. The caller
// must end with Close or Discard. Under POSIX a file is written in place if a new one could not stand in for it: it has
// other hard links or another owner, or its folder is read-only. The system then decides what may be written.
func (a Access) Create(path string, o WriteOptions) (*Writer, error) {
	a.POSIX = a.POSIX || o.POSIX
	var dir folder
	var name string
	var err error
	var direct io.Writer
	switch {
	case path == stdio:
		direct = a.Stdout
		if direct == nil {
			return nil, notGranted(path, "writing standard output", "std.Stdio")
		}
	case a.All && ownStreams[path] != nil:
		direct = ownStreams[path]
	default:
		dir, name, err = a.writable(path, "write")
	}
	if err != nil {
		return nil, err
	}
	if err := a.checkMode(path, *cmp.Or(o.Mode, new(fs.FileMode))); err != nil {
		return nil, err
	}
	format, err := a.formatFor(path, o)
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, out: blocking.Writer(a.Stop, direct)}
	if o.Encode || o.BOM {
		w.converter = utf.NewConverter(utf.UTF8, o.Encoding, utf.Options{BOM: o.BOM, KeepBOM: true})
	}
	if direct == nil {
		if w.target, err = a.openTarget(dir, name, o); err != nil {
			return nil, failure(path, "write", err)
		}
		w.out = blocking.Writer(a.Stop, w.target.file)
		if w.target.temporary != "" { // a reader may be waiting on a pipe or device
			w.buffer = bufio.NewWriterSize(w.out, writeBlock)
			w.out = w.buffer
		}
	}
	if format != compression.None {
		w.compressor, err = newCompressor(w.out, format)
		if err != nil {
			return nil, w.fail(err)
		}
		w.out = w.compressor
	}
	return w, nil
}

// Direct tells whether an open writer's output is seen as it is written, so that Discard cannot take it back.
func (w *Writer) Direct() bool { return w.target == nil || w.target.temporary == "" }

// Write adds p to the file. A failure drops the file.
func (w *Writer) Write(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	if w.done {
		return 0, failure(w.path, "write", fs.ErrClosed)
	}
	written := 0
	for block := range slices.Chunk(p, writeBlock) {
		if err := w.put(block, false); err != nil {
			return written, w.fail(err)
		}
		written += len(block)
	}
	return written, nil
}

func (w *Writer) put(p []byte, final bool) (err error) {
	if w.converter != nil {
		if w.encoded, err = w.converter.Convert(w.encoded[:0], p, final); err != nil {
			return err
		}
		p = w.encoded
	}
	if w.target != nil {
		err = w.target.begin()
	}
	if len(p) > 0 && err == nil {
		_, err = w.out.Write(p)
	}
	return err
}

// Close completes the file, or returns the error that dropped it. Further calls
// give the same answer.
func (w *Writer) Close() error {
	if w.done {
		return w.err
	}
	err := w.put(nil, true)
	if err == nil && w.compressor != nil {
		err = w.compressor.Close()
	}
	if err == nil && w.buffer != nil {
		err = w.buffer.Flush()
	}
	if err == nil && w.target != nil {
		err = w.target.complete()
	} else if err == nil && w.path == stdio {
		err = blocking.ConfirmOutput() // a script may go on to remove what it has copied
	}
	if err != nil {
		return w.fail(err)
	}
	*w = Writer{path: w.path, done: true}
	return nil
}

// Discard drops what was written and leaves the old file. After Close it does nothing.
func (w *Writer) Discard() {
	if w.target != nil {
		w.target.drop()
	}
	*w = Writer{path: w.path, done: true, err: w.err}
}

func (w *Writer) fail(err error) error {
	w.err = failure(w.path, "write", err)
	w.Discard()
	return w.err
}
