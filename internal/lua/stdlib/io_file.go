package stdlib

import (
	"bufio"
	"errors"
	"io"
	"runtime"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/sys/blocking"
)

type buffering int

const (
	fullyBuffered buffering = iota
	lineBuffered
	unbuffered
)

const bufferSize = 16 << 10

// file is a buffered stream with one position for both reading and writing, as in C. The stock one buffers the two
// apart, so a write after a read lands at the wrong position.
type file struct {
	source  io.Reader    // nil when it cannot be read
	sink    io.Writer    // nil when it cannot be written
	seeker  io.Seeker    // nil when it has no position
	release func() error // nil for a standard stream, which stays open

	reader     *bufio.Reader
	writer     *bufio.Writer
	buffering  buffering
	mustWrite  bool // a failed write raises an error, since scripts never check those to stdout
	needsClose bool // release does more than the garbage collector would
	textMode   bool // a line ends with CRLF in the file, and with LF in the script
	closed     bool
}

func (f *file) startReading() (*bufio.Reader, error) {
	if f.source == nil {
		return nil, syscall.EBADF
	}
	if f.reader == nil {
		f.reader = bufio.NewReaderSize(f.source, bufferSize)
	}
	return f.reader, f.flush()
}

// unread counts the bytes that have been read ahead of the script.
func (f *file) unread() int64 {
	if f.reader == nil {
		return 0
	}
	return int64(f.reader.Buffered())
}

// giveBack hands over what has been read ahead, for the next reader of standard input.
func (f *file) giveBack() (rest []byte, afterCR, ok bool) {
	if f.reader != nil {
		rest, _ = f.reader.Peek(f.reader.Buffered()) // cannot fail within the buffer
		f.reader.Reset(f.source)
	}
	return rest, false, true
}

func (f *file) unwritten() bool { return f.writer != nil && f.writer.Buffered() > 0 }

func (f *file) write(text string) error {
	if f.sink == nil {
		return syscall.EBADF
	}
	if f.unread() > 0 {
		// A device has no position to go back to.
		if _, err := f.seek(0, io.SeekCurrent); err != nil && !errors.Is(err, syscall.ESPIPE) {
			return err
		}
	}
	if f.textMode {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.buffering == unbuffered {
		_, err := io.WriteString(f.sink, text)
		return err
	}
	if f.writer == nil {
		f.writer = bufio.NewWriterSize(f.sink, bufferSize)
	}
	_, err := f.writer.WriteString(text)
	if err == nil && f.buffering == lineBuffered && strings.Contains(text, "\n") {
		return f.flush()
	}
	return err
}

func (f *file) flush() error {
	if f.mustWrite {
		return blocking.SyncOutput()
	}
	if f.writer == nil {
		return nil
	}
	return f.writer.Flush()
}

func (f *file) seek(offset int64, whence int) (int64, error) {
	if f.seeker == nil {
		return 0, syscall.ESPIPE
	}
	if err := f.flush(); err != nil {
		return 0, err
	}
	if whence == io.SeekCurrent {
		offset -= f.unread()
	}
	position, err := f.seeker.Seek(offset, whence)
	if err == nil && f.reader != nil {
		f.reader.Reset(f.source)
	}
	return position, err
}

func (f *file) close() error {
	err := errors.Join(f.flush(), f.release())
	*f = file{closed: true}
	return err
}

func (l *IO) write(L *lua.LState, f *file, first int) int {
	for i := first; i <= L.GetTop(); i++ {
		wasFlushed := !f.unwritten()
		err := f.write(Text(L, i))
		if wasFlushed && f.unwritten() {
			l.files.unflushed[f] = struct{}{}
		}
		if err != nil && f.mustWrite {
			L.RaiseError("cannot write to standard output: %v", err)
		}
		if err != nil {
			return pushOutcome(L, err)
		}
	}
	return pushOutcome(L, nil)
}

func seek(L *lua.LState) int {
	f := checkFile(L)
	whence := checkOption(L, 2, "cur", "set", "cur", "end") // in the order of io's constants
	var offset int64
	if L.Get(3) != lua.LNil {
		offset = wideInteger(L, 3)
	}
	position, err := f.seek(offset, whence)
	if err != nil {
		return pushOutcome(L, err)
	}
	return pushNumber(L, float64(position))
}

// setvbuf gives the standard streams no buffer of their own, to keep their order with print.
func setvbuf(L *lua.LState) int {
	f := checkFile(L)
	mode := buffering(checkOption(L, 2, "", "full", "line", "no"))
	if f.release != nil {
		f.buffering = mode
	} else if f.mustWrite && mode != fullyBuffered {
		return pushOutcome(L, blocking.ReleaseOutput())
	}
	return pushOutcome(L, f.flush())
}

// hasTextMode says that C translates line ends in a stream that is opened without "b". Here that
// is done above the buffer, so positions stay exact. Unlike in C, Ctrl-Z does not end a file.
var hasTextMode = runtime.GOOS == "windows"

// setMode is lfs.setmode. It returns true and the file's former mode, which is binary wherever there is no other.
func setMode(L *lua.LState) int {
	f, former := checkFile(L), "binary"
	if f.textMode {
		former = "text"
	}
	f.textMode = checkOption(L, 2, "", "binary", "text") == 1 && hasTextMode
	L.Push(lua.LTrue)
	interp.PushString(L, former)
	return 2
}
