// Package linereader turns bytes into records: it decompresses, decodes and splits, in that order. It is the reader
// behind package lines, with the further calls that the readers of tables and of JSON Lines need.
//
//   - source.go peeks at the first bytes, for a compression format and a byte order mark.
//   - decompress.go explains damaged data, and refuses archives.
//   - window.go holds the decoded text that has not been consumed yet.
//   - reader.go splits that text into records, and json.go has the line ends of JSON Lines.
//   - skip.go goes on after a bad record, and shard.go reads a byte range of a file.
//   - block.go hands runs of records to other goroutines.
//   - position.go maps an index in the text back to a line, a column and an offset in the source.
//   - copy.go streams the text to a writer without splitting it.
package linereader

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// DefaultMaxLine is the most bytes in a record unless Options.MaxLine is set.
const DefaultMaxLine = 256 << 20

// Options has the fields of lines.Options, which documents them and converts to this type.
type Options struct {
	Path      string
	Encoding  utf.Encoding
	Binary    bool
	Replace   bool
	Delimiter string
	MaxLine   int
	Range     *Range
}

// Reader gives the records of one input in order.
type Reader struct {
	window
	delimiter []byte
	maxLine   int
	next      int // where in buf the next record begins
	// The next LF is at lf or later, and the next CR at cr or later, so no byte is searched twice. With a delimiter
	// only lf is used.
	lf, cr  int
	afterCR bool // an LF that comes next belongs to the last line end
	start   int  // where in buf the last record begins
	length  int
	line    int
	// rawStart is where a block's text lies in the window whose source the decoder holds.
	rawStart int
	json     jsonLine
	err      error
	// skippable says that err concerns only the last record, so Skip may clear it. cut says that the end of that record
	// has been found already.
	skippable, cut bool
}

// NewReader reads records from src, which it never closes. Without a Range it
// reads nothing until Next.
func NewReader(src io.Reader, o Options) (*Reader, error) { return newReader(src, o, false) }

// NewJSONReader is NewReader for JSON Lines, where a lone CR is white space unless it stands between two values.
func NewJSONReader(src io.Reader, o Options) (*Reader, error) { return newReader(src, o, true) }

func newReader(src io.Reader, o Options, isJSON bool) (*Reader, error) {
	r := &Reader{window: window{src: src, options: o, isJSON: isJSON}, delimiter: []byte(o.Delimiter), maxLine: o.MaxLine}
	var err error
	switch {
	case o.MaxLine < 0:
		err = fault.New(fault.Argument, "`max_line` must be 1 or more, not %d", o.MaxLine)
	case !o.Binary && !utf8.Valid(r.delimiter):
		err = fault.New(fault.Argument, "`delimiter` %s is not text; to cut at bytes, set `encoding` to \"binary\"",
			fault.Quote(o.Delimiter))
	case o.Range != nil:
		err = r.openShard()
	}
	if err != nil {
		return nil, Failure(o.Path, err)
	}
	if r.maxLine == 0 {
		r.maxLine = DefaultMaxLine
	}
	return r, nil
}

// Next returns the next record without its end, or io.EOF. The bytes are valid
// until the next call. After an error every call returns that error, unless
// Skip clears it.
func (r *Reader) Next() ([]byte, error) {
	if r.cr == r.ready && !r.afterCR && r.err == nil { // the usual case: the rest of the window has no CR
		if n := bytes.IndexByte(r.buf[r.next:r.ready], '\n'); n >= 0 && n <= r.maxLine {
			r.line, r.start, r.length, r.next = r.line+1, r.next, n, r.next+n+1
			return r.buf[r.start:][:n:n], nil
		}
	}
	for r.err == nil {
		end, after := r.findEnd()
		if end < 0 {
			if r.stop != io.EOF || r.next == r.ready {
				r.err = r.refill()
				continue
			}
			end, after = r.ready, r.ready
		}
		r.line++
		r.start, r.length, r.next = r.next, end-r.next, after
		if r.length > r.maxLine {
			r.err, r.skippable, r.cut = r.tooLong(), true, true
			break
		}
		return r.buf[r.start:end:end], nil
	}
	if r.err == errSkipping {
		r.err = r.skipRest()
		return r.Next()
	}
	return nil, r.err
}

// findEnd gives a negative end if the window holds no whole record.
func (r *Reader) findEnd() (end, after int) {
	switch {
	case len(r.delimiter) > 0:
		return r.findDelimiter()
	case r.isJSON:
		return r.findJSONLineEnd()
	}
	return r.findLineEnd()
}

// findLineEnd gives a line as soon as its CR has come, since a pipe may never
// send another byte.
func (r *Reader) findLineEnd() (end, after int) {
	text := r.buf[:r.ready]
	if r.afterCR && r.next < len(text) {
		r.afterCR = false
		if text[r.next] == '\n' {
			r.next++
		}
	}
	r.lf = IndexFrom(text, max(r.lf, r.next), '\n')
	if r.cr < r.lf {
		r.cr = IndexFrom(text, max(r.cr, r.next), '\r')
	}
	if r.cr < r.lf {
		r.afterCR = true
		return r.cr, r.cr + 1
	}
	if r.lf == len(text) {
		return -1, 0
	}
	return r.lf, r.lf + 1
}

// IndexFrom returns the index of the first c at or after from, or len(text).
func IndexFrom(text []byte, from int, c byte) int {
	if i := bytes.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}

func (r *Reader) findDelimiter() (end, after int) {
	from := max(r.lf, r.next)
	if i := bytes.Index(r.buf[from:r.ready], r.delimiter); i >= 0 {
		return from + i, from + i + len(r.delimiter)
	}
	r.lf = r.ready - len(r.delimiter) + 1
	return -1, 0
}

// refill reads more text for the unfinished record, or returns the reason why there is none.
func (r *Reader) refill() error {
	unfinished := r.ready - r.next
	overlong := unfinished-max(len(r.delimiter)-1, r.json.undecided) > r.maxLine
	if r.stop == nil && !overlong {
		r.slide()
		return nil
	}
	if r.stop == io.EOF {
		return io.EOF
	}
	r.line++
	r.start, r.length = r.next, unfinished
	r.skippable, r.cut = overlong || r.malformed, false
	if overlong {
		return r.tooLong()
	}
	e := Failure(r.options.Path, r.stop)
	e.Line = r.Line()
	if e.Code == fault.Encoding {
		e.Column = utf8.RuneCount(r.buf[r.next:r.ready]) + 1
	}
	return e
}

// slide drops the records that have been given from the window, and reads once.
func (r *Reader) slide() {
	r.forget(r.next)
	r.lf, r.cr = max(r.lf-r.next, 0), max(r.cr-r.next, 0)
	r.start, r.length, r.next = 0, 0, 0
	r.fill()
}

func (r *Reader) tooLong() error {
	e := r.Locate(fault.New(fault.Limit,
		"the line is longer than %d bytes; raise the option `max_line`", r.maxLine).
		Advise(fault.Delimiter, ", or set `delimiter` if lines end in another way"), 0)
	e.Column = 0
	return e
}

// Line returns the number of the last record, from 1. In a shard it is 0.
func (r *Reader) Line() int {
	if r.options.Range != nil {
		return 0
	}
	return r.line
}

// Close releases the decompressor and the buffers. It leaves the source open.
func (r *Reader) Close() {
	r.release()
	r.start, r.length, r.skippable = 0, 0, false
	if r.err == nil || r.err == errSkipping {
		r.err = Failure(r.options.Path, fs.ErrClosed)
	}
}

// ReadAll returns the whole of src, decompressed and decoded, with its line ends
// as they are. More than limit bytes are refused; a limit of 0 or less is none.
func ReadAll(src io.Reader, o Options, limit int) ([]byte, error) {
	r, err := NewReader(src, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.noOffsets = true
	for r.stop == nil {
		r.growForFile(limit)
		if r.fill(); limit > 0 && r.ready > limit {
			return nil, Failure(o.Path, fault.New(fault.Limit,
				"the text has more than the %d bytes that can be read at once; read it in pieces with `lines`", limit))
		}
	}
	all := r.buf[:r.ready]
	if r.stop == io.EOF {
		return all, nil
	}
	e := Failure(o.Path, r.stop)
	if e.Code == fault.Encoding && o.Range == nil {
		var at position
		at.advance(all)
		return nil, at.locate(e)
	}
	return nil, e
}

// Unread gives up the bytes that have been taken from the source but not yet given as a record, so that another reader
// can have them. The next record comes from whatever the source then gives. afterCR says that an LF which comes next
// is the rest of a line's end. It fails if the rest makes no sense without the start: the input is compressed, or its
// encoding has a state or a byte order. It also fails in the middle of a record that is being skipped.
func (r *Reader) Unread() (rest []byte, afterCR, ok bool) {
	if r.in == nil || r.err == io.EOF {
		return nil, false, true
	}
	if r.decompressor != nil || r.encoding.Stateful() || r.encoding.UnitSize() > 1 || r.err == errSkipping {
		return nil, false, false
	}
	if r.afterCR && r.next < r.ready {
		if r.afterCR = false; r.buf[r.next] == '\n' {
			r.next++
		}
	}
	r.forget(r.next)
	rest = r.buf
	if r.decoder != nil {
		rest = r.decoder.raw
		dropped := r.decoder.dropped
		r.decoder = newDecoder(r.encoding, r.options.Replace)
		r.decoder.dropped = dropped
	}
	rest, afterCR = slices.Concat(rest, r.in.head), r.afterCR
	r.buf, r.in.head, r.ready, r.block = r.buf[:0], nil, 0, 0
	r.next, r.start, r.length, r.lf, r.cr, r.afterCR = 0, 0, 0, 0, 0, false
	r.json = jsonLine{}
	if r.err == nil { // what ended the text lay in the bytes that have gone
		r.stop, r.in.err, r.malformed = nil, nil, false
	}
	return rest, afterCR, true
}
