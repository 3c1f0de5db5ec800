package tensor

import (
	"math"
	"sync"
)

// fold is a way to turn each column of a table into one number. The kernels know these by their numbers.
type fold int

const (
	foldSum     fold = iota
	foldSquares      // of the distances from the column's centre
	foldLeast
	foldGreatest
)

const (
	stripWidth = 16               // columns that a kernel takes at once
	foldWidth  = 129 * stripWidth // columns in a foldSpace; a power of two would have its lists collide in the cache
)

// foldSpace is the state of each column that is being folded. Sums are in 64 bits, and those of 64-bit values also
// keep what rounding lost.
type foldSpace struct{ totals, lost, centres [foldWidth]float64 }

var foldSpaces = sync.Pool{New: func() any { return new(foldSpace) }}

func (s *foldSpace) reset(op fold, columns int) {
	if op < foldLeast {
		clear(s.totals[:columns])
		clear(s.lost[:columns])
		return
	}
	start := math.Inf(1)
	if op == foldGreatest {
		start = -start
	}
	fill(s.totals[:columns], start)
}

// grid is the layout of a table, whose rows start stride apart and whose columns step apart.
type grid struct{ rows, stride, columns, step int }

// foldTable adds the values of a table to the state of their columns.
func foldTable[T float](op fold, s *foldSpace, values []T, g grid) {
	if done := foldVectors(op, s, values, g); done < g.columns {
		plainFold(op, s, values, g, done)
	}
}

func plainFold[T float](op fold, s *foldSpace, values []T, g grid, firstColumn int) {
	for j := firstColumn; j < g.columns; j++ {
		total, lost, centre := s.totals[j], s.lost[j], s.centres[j]
		for i := range g.rows {
			x := float64(values[i*g.stride+j*g.step])
			if op == foldSquares {
				x = float64((x - centre) * (x - centre)) // The conversion forbids fusing.
			}
			switch {
			case op == foldLeast:
				total = min(total, x)
			case op == foldGreatest:
				total = max(total, x)
			case isNarrow[T]():
				total += x
			default:
				total, lost = addExactly(total, lost, x)
			}
		}
		s.totals[j], s.lost[j] = total, lost
	}
}

// merge folds the state of each later column into the one among the first width that it repeats.
func (s *foldSpace) merge(op fold, width, columns int) {
	for j := range width {
		total, lost := s.totals[j], s.lost[j]
		for i := j + width; i < columns; i += width {
			// Most values lose the first comparison, which is far cheaper than min and max.
			switch x := s.totals[i]; {
			case op < foldLeast:
				total, lost = addExactly(total, lost+s.lost[i], x)
			case op == foldLeast && !(x > total):
				total = min(total, x)
			case op == foldGreatest && !(x < total):
				total = max(total, x)
			}
		}
		s.totals[j], s.lost[j] = total, lost
	}
}

// addExactly adds x to a total, and the rounding error of that to lost. It is Knuth's TwoSum.
func addExactly(total, lost, x float64) (float64, float64) {
	next := total + x
	taken := next - total
	return next, lost + ((total - (next - taken)) + (x - taken))
}
