package rows

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/lines"
)

// Batch is some rows of a table side by side. It is valid only until the function that was given it returns.
type Batch struct {
	Rows int
	// Values holds the numbers of each row in turn, as many for each as the layout is wide.
	Values floats.Vector
	// labels holds the text cells of each row in turn.
	labels     [][]byte
	labelCount int
	// lines is where in the file each row is.
	lines []int
	// groups belongs to Summarize. It lasts as long as the batch's memory does, which one goroutine keeps.
	groups batchGroups
}

// Label gives a row's cell in a text column. Both count from 0, the second among the text columns alone.
func (b *Batch) Label(row, label int) []byte { return b.labels[row*b.labelCount+label] }

// Line gives a row's line number, or 0 in a shard.
func (b *Batch) Line(row int) int { return b.lines[row] }

func (b *Batch) reset(t *rowFormat) {
	b.labelCount, b.groups.ofRows = len(t.LabelColumns()), b.groups.ofRows[:0]
	b.Rows, b.labels, b.lines = 0, b.labels[:0], b.lines[:0]
	if t.single {
		b.Values.F32 = slices.Grow(b.Values.F32[:0], 1) // never nil, which tells the width
	} else {
		b.Values.F64 = b.Values.F64[:0]
	}
}

func (b *Batch) add(row *Row) {
	b.Rows++
	b.lines = append(b.lines, row.Line)
	b.Values.F64, b.Values.F32 = append(b.Values.F64, row.Values.F64...), append(b.Values.F32, row.Values.F32...)
	for _, label := range row.Labels {
		b.labels = append(b.labels, []byte(label))
	}
}

// blockParser reads a block without knowing what came before it, as if it began with a row.
type blockParser struct {
	table   *rowFormat
	scanner scanner
	block   lines.Block
	batch   Batch
}

// parse reports false for a block that holds anything which only the reader's own parser can judge:
// an error, or a quoted cell that may go on in the next block.
func (p *blockParser) parse(own *parser) bool {
	p.batch.reset(p.table)
	if !p.scanner.checked {
		p.scanner.prepare(p.table, "\r\n")
	}
	if p.scanner.usable && own.options.Lines.Delimiter == "" && p.scanAll() {
		return true
	}
	p.batch.reset(p.table)
	plain := own.over(p.block.Reader())
	var row Row
	for {
		if err := plain.next(&row); err != nil {
			return errors.Is(err, io.EOF) && plain.isIndependent()
		}
		p.batch.add(&row)
	}
}

// scanAll is the fast path, for a block of ordinary rows that end in LF or CRLF. It reads them where they lie.
func (p *blockParser) scanAll() (ok bool) {
	if p.table.single {
		p.batch.Values.F32, ok = scanBlock(p, p.batch.Values.F32)
	} else {
		p.batch.Values.F64, ok = scanBlock(p, p.batch.Values.F64)
	}
	return ok
}

func scanBlock[T number.Float](p *blockParser, values []T) (_ []T, ok bool) {
	t, s, b := p.table, &p.scanner, &p.batch
	text, last := p.block.Padded, len(p.block.Padded)-lines.BlockMargin
	if crs := bytes.Count(p.block.Text(), []byte{'\r'}); crs > 0 && crs != countLineEndsWithCR(p.block.Text()) {
		return values, false
	}
	var f fields
	f.text, f.sep, f.spaced = text, t.Sep[0], s.spaced
	for at, line, step := lines.BlockMargin, p.block.Line, min(p.block.Line, 1); at < last; line += step {
		end := last
		if length := bytes.IndexByte(text[at:last], '\n'); length >= 0 {
			end = at + length
		}
		f.at, f.end, at = at, end, end+1
		if text[f.end-1] == '\r' {
			f.end--
		}
		if f.at >= f.end || s.declines(t, text[f.at:f.end]) {
			return values, false
		}
		values = slices.Grow(values, s.width)[:len(values)+s.width]
		b.labels, ok = scanInPlace(s, &f, t, values[len(values)-s.width:], b.labels)
		if !ok {
			return values, false
		}
		b.Rows++
		b.lines = append(b.lines, line)
	}
	return values, true
}

// countLineEndsWithCR counts a CR at the very end too, since its LF may not have arrived with it.
func countLineEndsWithCR(text []byte) int {
	count := bytes.Count(text, []byte("\r\n"))
	if bytes.HasSuffix(text, []byte{'\r'}) {
		count++
	}
	return count
}

func scanInPlace[T number.Float](s *scanner, f *fields, t *rowFormat, values []T, labels [][]byte) (_ [][]byte, ok bool) {
	for _, run := range s.runs {
		if run > 0 && fill(s, f, t, values[:run]) < run {
			return labels, false
		}
		values = values[run:]
		label, plain := f.bareCell()
		if !plain && t.HasStandardQuotes() {
			label, plain = f.quotedCell()
		}
		if !plain {
			label, plain = f.cell()
		}
		// A row whose first cell is empty may be only separators.
		if !plain || len(label) == 0 && (f.spaced || t.isText(0) && len(labels)%len(s.runs) == 0) {
			return labels, false
		}
		labels = append(labels, label)
	}
	return labels, (len(values) == 0 || fill(s, f, t, values) == len(values)) && f.finished(t)
}

// bareCell is the fast path of cell, for a field with nothing to remove. It reads up to eight bytes past the line.
func (f *fields) bareCell() (text []byte, taken bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	end := f.at
	for ; end < f.end; end += 8 {
		word := binary.LittleEndian.Uint64(f.text[end:])
		seps, tabs := word^(ones*uint64(f.sep)), word^(ones*'\t')
		// The lowest bit that is set marks the first byte that is zero in either.
		if found := ((seps-ones)&^seps | (tabs-ones)&^tabs) & highs; found != 0 {
			end += bits.TrailingZeros64(found) / 8
			break
		}
	}
	end = min(end, f.end)
	if end <= f.at || end < f.end && f.text[end] != f.sep {
		return nil, false
	}
	text = f.text[f.at:end]
	if text[0] == ' ' || text[0] == '"' || text[len(text)-1] == ' ' {
		return nil, false
	}
	f.at = end + 1
	return text, true
}

// quotedCell takes the next field if it is in quotes, has none inside, and ends with the closing one.
func (f *fields) quotedCell() (text []byte, taken bool) {
	if f.spaced || f.at >= f.end || f.text[f.at] != '"' {
		return nil, false
	}
	length := bytes.IndexByte(f.text[f.at+1:f.end], '"')
	after := f.at + length + 2
	if length < 0 || after < f.end && f.text[after] != f.sep {
		return nil, false
	}
	text, f.at = f.text[f.at+1:after-1], after+1
	return text, true
}
