// Package lines turns bytes into records: it decompresses, decodes and splits, in that order. gzip, zstd, xz and bzip2
// are recognised by their first bytes. A [Reader] gives one record at a time, [ReadAll] gives the whole text, and
// [Convert] rewrites it in another encoding.
package lines

import (
	"io"

	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/utf"
)

// DefaultMaxLine is the most bytes in a record unless Options.MaxLine is set.
const DefaultMaxLine = linereader.DefaultMaxLine

// Options say how to read. The zero value reads lines of UTF-8, or of the encoding that a byte order mark shows.
type Options struct {
	Path      string // for errors
	Encoding  utf.Encoding
	Binary    bool   // give bytes: nothing is decoded, and a byte order mark stays
	Replace   bool   // put U+FFFD for bad input instead of failing
	Delimiter string // split at exactly this, instead of at LF, CRLF and CR
	MaxLine   int    // in decoded bytes; 0 means DefaultMaxLine
	Range     *Range // read only this shard of the input, which must be an io.Seeker
}

// Range has the byte offsets Start and Stop, both int64. It selects the records that begin at Start or later and before
// Stop, so that ranges which meet cover each record once. The first record begins at 0, even after a byte order mark.
// A negative Stop is the end of the file.
type Range = linereader.Range

// Reader gives the records of one input in order.
type Reader struct{ inner *linereader.Reader }

// NewReader reads records from src, which it never closes. Without a Range it reads nothing until Next.
func NewReader(src io.Reader, o Options) (*Reader, error) {
	inner, err := linereader.NewReader(src, linereader.Options(o))
	if err != nil {
		return nil, err
	}
	return &Reader{inner}, nil
}

// Next returns the next record without its line end, or io.EOF. The bytes are valid until the next call. After an
// error every call returns that error, unless Skip clears it.
func (r *Reader) Next() ([]byte, error) { return r.inner.Next() }

// Line returns the number of the last record, from 1. In a shard it is 0.
func (r *Reader) Line() int { return r.inner.Line() }

// Skip clears the error that Next has given, if it is about one record that is too long or is not text. Next then goes
// on after that record. Skip reports false for any other error.
func (r *Reader) Skip() bool { return r.inner.Skip() }

// Unread gives up the bytes that have been read ahead, so that another reader of the same source can go on from the
// last record. afterCR says that an LF which comes next is the rest of a line end. ok is false if the rest cannot be
// read without the start, as when the input is compressed or is UTF-16.
func (r *Reader) Unread() (rest []byte, afterCR, ok bool) { return r.inner.Unread() }

// Close releases the decompressor and the buffers. It leaves the source open.
func (r *Reader) Close() { r.inner.Close() }

// ReadAll returns the whole of src, decompressed and decoded, with its line ends as they are. More than limit bytes
// are refused; a limit of 0 or less is none.
func ReadAll(src io.Reader, o Options, limit int) ([]byte, error) {
	return linereader.ReadAll(src, linereader.Options(o), limit)
}
