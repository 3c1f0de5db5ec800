package rows

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
)

// prepareScan sets up the fast path. Line ends stop its vector loop as a separator does, unless a row may hold them.
func (t *rowFormat) prepareScan(delimiter string) {
	run := 0
	for _, text := range t.Text {
		if text {
			t.runs, run = append(t.runs, run), 0
		} else {
			run++
		}
	}
	t.width = t.Width()
	if t.scans = t.width > 0 && scannable(t); !t.scans {
		return
	}
	separators := t.Sep
	if t.sep, t.spaced = t.Sep[0], t.Sep == table.Spaces; t.spaced {
		separators = " \t"
	}
	if delimiter == "" {
		separators += "\r\n"
	}
	t.syntax = number.NewSyntax(separators, t.spaced, t.CertainDecimal())
	t.syntax.StopAtIDs = true
}

// scannable is false where a number could swallow a separator or stand for a missing value.
func scannable(t *rowFormat) bool {
	return len(t.Sep) == 1 && strings.Contains(" \t,;|", t.Sep) && t.Sep[0] != t.Decimal &&
		!slices.ContainsFunc(t.Missing, func(word string) bool {
			_, n := floats.Token64([]byte(word), t.Decimal)
			return n > 0 && n == len(word)
		})
}

// fields is what is left of the line text[start:end]: text[at:end], or nothing at all if at is past end.
type fields struct {
	text           []byte
	start, at, end int
	sep            byte
	spaced         bool
	labels         [][]byte // the text cells of all the lines so far
}

// scan is the hot loop: it finds fields and parses numbers in one pass, without copying. It returns the count of
// numbers, or false for an unusual line, which table.Read must then read. row must have the length that roomFor gives.
func scan[T number.Float](t *rowFormat, f *fields, row []T) (n int, ok bool) {
	if line := f.text[f.at:f.end]; !t.scans || len(line) == 0 || t.MayNotBeRow(line) || t.Ragged && t.IsTooWide(line) {
		return 0, false
	}
	f.start = f.at
	for _, run := range t.runs {
		if run > 0 && fill(t, f, row[n:n+run]) < run {
			return 0, false
		}
		n += run
		mayBeEmpty := f.mayBeEmpty(t)
		label, plain := f.bareCell()
		if !plain && t.HasStandardQuotes() {
			label, plain = f.quotedCell()
		}
		if !plain {
			label, plain = f.cell()
		}
		if !plain || len(label) == 0 && !mayBeEmpty {
			return 0, false
		}
		f.labels = append(f.labels, label)
	}
	if n < len(row) {
		var count int
		count, f.at = number.Fill(row[n:], &t.syntax, f.text, f.at, f.end)
		if n += count; n < len(row) && !t.Ragged {
			n += fill(t, f, row[n:])
		}
	}
	return n, (n == len(row) || t.Ragged && n > 0) && (f.at > f.end || f.finished(t))
}

// roomFor tells the most numbers that a line can give.
func (t *rowFormat) roomFor(line []byte) int {
	if t.Ragged {
		return max(t.width, min(len(line)/2+1, table.MaxCells))
	}
	return t.width
}

// mayBeEmpty is false of the first cell, since a line that begins with an empty one may be only separators.
func (f *fields) mayBeEmpty(t *rowFormat) bool { return f.at > f.start && !f.spaced && !t.Ragged }

// fill reads numbers into dst, with NaN for missing ones, and returns their count.
func fill[T number.Float](t *rowFormat, f *fields, dst []T) (n int) {
	for {
		count, next := number.Fill(dst[n:], &t.syntax, f.text, f.at, f.end)
		n, f.at = n+count, next
		if n == len(dst) || f.at > f.end || t.Ragged {
			return n
		}
		rest := *f
		if cell, plain := rest.cell(); !plain || !t.IsMissing(cell) || len(cell) == 0 && !f.mayBeEmpty(t) {
			return n
		}
		dst[n], *f = T(math.NaN()), rest
		n++
	}
}

// cell takes the next field. It is plain unless it has quotes or blanks to remove.
func (f *fields) cell() (text []byte, plain bool) {
	if f.at > f.end {
		return nil, false
	}
	line, start := f.text[:f.end], f.at
	for start < len(line) && (line[start] == ' ' || f.spaced && line[start] == '\t') {
		start++
	}
	end := start
	for end < len(line) && line[end] != f.sep && line[end] != '\t' {
		end++
	}
	text, f.at = line[start:end], end+1
	return text, (end == len(line) || line[end] == f.sep || f.spaced) &&
		(end == start || line[start] != '"' && line[end-1] != ' ')
}

// finished reports whether no cell is left.
func (f *fields) finished(t *rowFormat) bool {
	for f.spaced && f.at < f.end && (f.text[f.at] == ' ' || f.text[f.at] == '\t') {
		f.at++
	}
	return f.at > f.end || f.at == f.end && (f.spaced || t.TrailingSep)
}

// bareCell is the fast path of cell, for a field with nothing to remove.
func (f *fields) bareCell() (text []byte, taken bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(f.text)-f.end < 8 {
		return nil, false
	}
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

// quotedCell takes the next field if it is in quotes, and ends with the closing one.
func (f *fields) quotedCell() (text []byte, taken bool) {
	if f.spaced || f.at >= f.end || f.text[f.at] != '"' {
		return nil, false
	}
	text, length := table.CutQuoted(f.text[f.at+1 : f.end])
	after := f.at + length + 2
	if length < 0 || after < f.end && f.text[after] != f.sep {
		return nil, false
	}
	f.at = after + 1
	return text, true
}
