package rows

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/sennit/sennit/core/floats"
)

// scanner is the hot loop: it finds fields and parses numbers in one pass, and
// declines any line that is unusual, for table.parse to read.
type scanner struct {
	checked, usable bool
	labels          [][]byte
	wide            []float64
	narrow          []float32
}

func (s *scanner) scan(t *table, line []byte) (Row, bool) {
	if !s.checked {
		s.checked, s.usable = true, scannable(t)
	}
	if !s.usable || t.hasCommentMark(line) {
		return Row{}, false
	}
	s.labels, s.wide, s.narrow = s.labels[:0], s.wide[:0], s.narrow[:0]
	sep, spaced := t.Sep[0], t.Sep == spaces
	column := 0
	for i := 0; ; i++ {
		for i < len(line) && line[i] == ' ' {
			i++
		}
		if i == len(line) && spaced {
			break
		}
		n := 0
		switch rest := line[i:]; {
		case t.isText(column):
			for n < len(rest) && rest[n] != sep && rest[n] != '\t' {
				n++
			}
			if n == 0 || rest[0] == '"' || rest[n-1] == ' ' {
				return Row{}, false
			}
			s.labels = append(s.labels, rest[:n])
		case t.single:
			var v float32
			if v, n = floats.Token32(rest, t.Decimal); n == 0 || v >= exactLimit || v <= -exactLimit {
				return Row{}, false
			}
			s.narrow = append(s.narrow, v)
		default:
			var v float64
			if v, n = floats.Token64(rest, t.Decimal); n == 0 || v >= exactLimit || v <= -exactLimit {
				return Row{}, false
			}
			s.wide = append(s.wide, v)
		}
		column++
		if i += n; i == len(line) {
			break
		}
		if line[i] != sep && (!spaced || line[i] != '\t') {
			return Row{}, false
		}
	}
	if column != len(t.text) && !t.ragged || len(s.wide)+len(s.narrow) == 0 {
		return Row{}, false
	}
	row := Row{Labels: copyLabels(s.labels)}
	if t.single {
		row.Values.F32 = slices.Clone(s.narrow)
	} else {
		row.Values.F64 = slices.Clone(s.wide)
	}
	return row, true
}

// scannable is false where a number could swallow a separator or stand for a missing value.
func scannable(t *table) bool {
	return len(t.Sep) == 1 && strings.Contains(" \t,;|", t.Sep) && t.Sep[0] != t.Decimal &&
		!slices.ContainsFunc(t.missing, func(word string) bool { return isNumber([]byte(word), t.Decimal) })
}

func copyLabels(cells [][]byte) []string {
	// One short label, the usual case, shares an allocation with its slice.
	type packed struct {
		labels [1]string
		text   [32]byte
	}
	if len(cells) == 1 && len(cells[0]) <= len(packed{}.text) {
		p := new(packed)
		p.labels[0] = unsafe.String(&p.text[0], copy(p.text[:], cells[0]))
		return p.labels[:]
	}
	labels := slices.Grow([]string(nil), len(cells))
	for _, c := range cells {
		labels = append(labels, string(c))
	}
	return labels
}
