package rows

import (
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
)

// scanner is the hot loop: it finds fields and parses numbers in one pass, and
// declines any line that is unusual, for table.parse to read.
type scanner struct {
	checked, usable bool
	spaced          bool
	syntax          number.Syntax
	runs            []int // how many numbers stand before each text column
	width           int   // numbers in all
	padded          []byte
	wide            slab[float64]
	narrow          slab[float32]
	labels          slab[string]
	labelText       slab[byte]
}

// slabBytes is the size of the allocation that small rows share. Keeping one row alive therefore keeps at most
// that much for its labels, and as much for its values.
const slabBytes = 512

// slab saves narrow rows an allocation each.
type slab[T any] []T

// room gives at least n unused elements, and take claims the first n of them.
func (s *slab[T]) room(n int) []T {
	if len(*s) < n {
		var element T
		size := slabBytes / int(unsafe.Sizeof(element))
		*s = make([]T, max(n, size-size%n))
	}
	return *s
}

func (s *slab[T]) take(n int) []T {
	taken := s.room(n)[:n:n]
	*s = (*s)[n:]
	if len(*s) == 0 {
		*s = nil // an empty slice would keep a wide row alive
	}
	return taken
}

// prepare takes the line ends that may follow a row where it lies. They stop the vector loop as a separator does.
func (s *scanner) prepare(t *rowFormat, lineEnds string) {
	s.checked, s.usable = true, scannable(t)
	if !s.usable {
		return
	}
	separators := t.Sep
	s.spaced = t.Sep == table.Spaces
	if s.spaced {
		separators = " \t"
	}
	s.syntax = number.NewSyntax(separators+lineEnds, s.spaced, t.CertainDecimal())
	s.syntax.StopAtIDs = true
	run := 0
	for _, text := range t.Text {
		if text {
			s.runs, run = append(s.runs, run), 0
		} else {
			run++
			s.width++
		}
	}
	s.usable = s.width > 0
}

// scannable is false where a number could swallow a separator or stand for a missing value.
func scannable(t *rowFormat) bool {
	return len(t.Sep) == 1 && strings.Contains(" \t,;|", t.Sep) && t.Sep[0] != t.Decimal &&
		!slices.ContainsFunc(t.Missing, func(word string) bool {
			_, n := floats.Token64([]byte(word), t.Decimal)
			return n > 0 && n == len(word)
		})
}

// Lines between these lengths are copied to where the vector loop has room on both sides.
const minPadded, maxPadded = 8, 32 << 10

// scan sets the labels and values of row, if it reports true.
func (s *scanner) scan(t *rowFormat, line []byte, row *Row) (ok bool) {
	if !s.checked {
		s.prepare(t, "")
	}
	if !s.usable || len(line) == 0 || s.declines(t, line) || t.Ragged && t.IsTooWide(line) {
		return false
	}
	var f fields // a literal would be built elsewhere and copied, which stalls
	f.text, f.end, f.sep, f.spaced = line, len(line), t.Sep[0], s.spaced
	if minPadded <= len(line) && len(line) <= maxPadded {
		f.at, f.end = number.MarginBefore, number.MarginBefore+len(line)
		if len(s.padded) < f.end+number.MarginAfter {
			s.padded = make([]byte, 2*f.end+number.MarginAfter)
		}
		f.text = s.padded
		copy(f.text[f.at:], line)
		f.text[f.end] = f.sep
	}
	row.Labels = nil
	if len(s.runs) > 0 {
		row.Labels = s.labels.take(len(s.runs))
	}
	if t.single {
		row.Values.F32, ok = scanFields(s, &s.narrow, &f, t, row.Labels)
	} else {
		row.Values.F64, ok = scanFields(s, &s.wide, &f, t, row.Labels)
	}
	if shared := row.Labels; slices.ContainsFunc(shared, func(label string) bool { return len(label) > slabBytes/16 }) {
		row.Labels = slices.Clone(shared)
		clear(shared) // or its neighbours would keep a long label alive
	}
	return ok
}

// declines reports whether a line's start suggests that it is not a row.
func (s *scanner) declines(t *rowFormat, line []byte) bool {
	return t.MayNotBeRow(line)
}

// fields is what is left of a line: text[at:end], or nothing at all if at is past end.
type fields struct {
	text    []byte
	at, end int
	sep     byte
	spaced  bool
}

func scanFields[T number.Float](s *scanner, store *slab[T], f *fields, t *rowFormat, labels []string) ([]T, bool) {
	values, n := store.room(s.width), 0
	if !t.Ragged {
		values = values[:s.width]
	}
	for i, run := range s.runs {
		if run > 0 {
			count := fill(s, f, t, values[n:n+run])
			n += count
			if count < run {
				return nil, false
			}
		}
		label, plain := f.cell()
		if !plain || len(label) == 0 {
			return nil, false
		}
		kept := s.labelText.take(len(label))
		labels[i] = unsafe.String(&kept[0], copy(kept, label))
	}
	n += fill(s, f, t, values[n:])
	if !t.Ragged {
		if n < s.width || !f.finished(t) {
			return nil, false
		}
		return store.take(n), true
	}
	// The spare capacity stays with the slab, so that a short row keeps no more memory alive than it uses.
	for n == len(values) && !f.finished(t) {
		*store = append(values, make([]T, n)...)
		values = *store
		n += fill(s, f, t, values[n:])
	}
	if n == 0 || !f.finished(t) {
		return nil, false
	}
	return slices.Clone(values[:n]), true
}

// fill reads numbers into dst, with NaN for missing ones, and returns their count.
func fill[T number.Float](s *scanner, f *fields, t *rowFormat, dst []T) (n int) {
	for {
		count, next := number.Fill(dst[n:], &s.syntax, f.text, f.at, f.end)
		n, f.at = n+count, next
		if n == len(dst) || f.at > f.end || t.Ragged {
			return n
		}
		rest := *f
		if cell, plain := rest.cell(); !plain || !t.IsMissing(cell) || len(cell) == 0 && (f.spaced || n == 0) {
			return n // with the first cell empty, the line may be only separators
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
