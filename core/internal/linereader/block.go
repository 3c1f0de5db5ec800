package linereader

import (
	"bytes"
	"io"
	"slices"
)

// BlockMargin is how many spare bytes a block's memory has before and after its text, for loops that read wide.
const BlockMargin = 64

// Block is a run of whole records that has been cut from a Reader, so that another goroutine can work on it.
// The zero value is ready for NextBlock, and keeps its memory from one to the next.
type Block struct {
	// Padded is the text with BlockMargin bytes on each side. The last record may lack its end. Unless a
	// delimiter is set, the first margin ends with the line end that came before the text.
	Padded []byte
	// Line is the number of the first record, or 0 in a shard.
	Line int
	// start is a Reader whose window is just this block, from which Reader makes copies.
	start Reader
}

// Text returns the block without its margins.
func (b *Block) Text() []byte { return b.Padded[BlockMargin : len(b.Padded)-BlockMargin] }

// Reader returns a reader of the block's records, which reports their positions in the whole input.
func (b *Block) Reader() *Reader {
	r := b.start
	r.buf = b.Text()
	r.ready, r.stop = len(r.buf), io.EOF
	return &r
}

// NextPadded is Next for a block's Reader. It returns where in Block.Padded the record lies, or 0 after the last.
func (r *Reader) NextPadded() (at, end int) {
	length := -1
	if r.cr == r.ready && !r.afterCR { // no CR is left, and no line of a block is too long
		length = bytes.IndexByte(r.buf[r.next:], '\n')
	}
	if length >= 0 {
		r.line, r.start, r.length, r.next = r.line+1, r.next, length, r.next+length+1
	} else if _, err := r.Next(); err != nil {
		return 0, 0
	}
	return BlockMargin + r.start, BlockMargin + r.start + r.length
}

// A block is full at blockRecords records, since what is parsed from short lines takes many times their memory. Lines
// are counted countedBytes at a time, so a block may have that much more.
const blockRecords, countedBytes = 2048, 8 << 10

// NextBlock takes the whole records that have arrived, at least one, until the block is full. It fails as Next does.
func (r *Reader) NextBlock(into *Block) error {
	before, _, err := r.NextWithBreak()
	if err != nil {
		return err
	}
	from := r.start
	into.Line = r.Line()
	into.start = Reader{
		window:    window{options: r.options, encoding: r.encoding, origin: r.origin, dropped: r.dropped + int64(from)},
		delimiter: r.delimiter, maxLine: r.maxLine, line: r.line - 1,
	}
	if r.decoder != nil {
		r.decoder.marked = true
		into.start.decoder = &decoder{raw: r.decoder.raw, dropped: r.decoder.dropped}
		into.start.dropped, into.start.rawStart = r.dropped, from
	}
	r.skipWholeRecords()
	var margin [BlockMargin]byte
	padded := slices.Grow(into.Padded[:0], r.next-from+2*BlockMargin)
	into.Padded = append(append(append(padded, margin[:]...), r.buf[from:r.next]...), margin[:]...)
	if len(r.delimiter) == 0 {
		copy(into.Padded[BlockMargin-len(before):], before)
	}
	return nil
}

// skipWholeRecords passes over those that are in the window, and counts them.
func (r *Reader) skipWholeRecords() {
	full := r.line + blockRecords
	for len(r.delimiter) == 0 && !r.afterCR && r.line < full {
		rest := r.buf[r.next:min(r.ready, r.next+min(countedBytes, r.maxLine))]
		if rest = rest[:bytes.LastIndexByte(rest, '\n')+1]; len(rest) == 0 || bytes.IndexByte(rest, '\r') >= 0 {
			break
		}
		r.line, r.next = r.line+bytes.Count(rest, []byte{'\n'}), r.next+len(rest)
		r.start, r.length = r.next-1, 0 // NextWithBreak needs only the end of the last record
	}
	for r.line < full {
		next, afterCR := r.next, r.afterCR
		end, after := r.findEnd()
		if end < 0 || end-r.next > r.maxLine { // left for Next to finish or refuse
			r.next, r.afterCR = next, afterCR
			return
		}
		r.line, r.start, r.length, r.next = r.line+1, r.next, end-r.next, after
	}
}

// NextWithBreak is Next, and also gives the exact line end or delimiter that stands between the last record and
// this one. A record's own end cannot be given with it, since the LF after a CR may not have come yet.
func (r *Reader) NextWithBreak() (before string, record []byte, err error) {
	first, afterCR, lastEnd := r.line == 0, r.afterCR, r.dropped+int64(r.start+r.length)
	record, err = r.Next()
	switch {
	case err != nil || first:
	case len(r.delimiter) > 0:
		before = r.options.Delimiter
	case !afterCR:
		before = "\n"
	case r.dropped+int64(r.start)-lastEnd == int64(len("\r")):
		before = "\r"
	default:
		before = "\r\n"
	}
	return before, record, err
}
