package arrayfile

import (
	"context"
	"errors"
	"io"

	"github.com/sennit/sennit/internal/sys/compression"
)

// mostRewinds bounds how often a compressed file is unpacked from its start again. Reading the headers and then the
// arrays of each width takes under half as many, so only an archive in a contrived order needs more.
const mostRewinds = 32

// unpackedFile reads a file that is compressed as a whole at any offset, without holding it in memory. To go back it
// starts again, so it suits a reader that mostly goes forward. It is for one goroutine.
type unpackedFile struct {
	ctx     context.Context
	packed  *io.SectionReader
	format  compression.Format
	reader  *compression.Reader // nil before the first read
	offset  int64               // of reader
	rewinds int
	held    *io.SectionReader // all of it, once there have been too many rewinds
}

// measure unpacks the file once to learn its size, which also verifies it, and returns a reader of the unpacked bytes.
func (u *unpackedFile) measure() (*io.SectionReader, error) {
	u.rewind()
	size, err := io.Copy(stoppableWriter{u.ctx, io.Discard}, u.reader)
	u.offset = size
	return io.NewSectionReader(u, 0, size), err
}

func (u *unpackedFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if u.held == nil && offset < u.offset {
		u.rewind()
		if u.rewinds > mostRewinds {
			if u.held, err = inMemory(u.ctx, u.reader); err != nil {
				u.rewind()
				return 0, err
			}
		}
	}
	if u.held != nil {
		return u.held.ReadAt(p, offset)
	}
	skipped, err := io.CopyN(stoppableWriter{u.ctx, io.Discard}, u.reader, offset-u.offset)
	if err == nil {
		n, err = io.ReadFull(u.reader, p)
	}
	u.offset += skipped + int64(n)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

func (u *unpackedFile) rewind() {
	u.release()
	u.reader, u.offset = compression.NewReader(whole(u.packed), u.format), 0
	u.rewinds++
}

func (u *unpackedFile) release() {
	if u.reader != nil {
		u.reader.Release()
	}
}
