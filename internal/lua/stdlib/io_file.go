package stdlib

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"syscall"
)

type buffering int

const (
	fullyBuffered buffering = iota
	lineBuffered
	unbuffered
)

const bufferSize = 16 << 10

// file is a stream with one position for reading and writing, as in C.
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

func (f *file) unread() int64 {
	if f.reader == nil {
		return 0
	}
	return int64(f.reader.Buffered())
}

// giveBack empties the buffer for another reader of standard input.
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
