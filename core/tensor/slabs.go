package tensor

import (
	"context"
	"math"
)

// slab is neighbouring lanes, seen as the columns of a table. The kernels take lanes in this form, which they have
// whenever the reduced axes are next to each other.
type slab struct {
	*foldSpace
	lane, offset int // of the first column, and of its first value
	grid
}

// shortLane bounds the lanes along the last axis that are folded side by side. A longer one is a slab by itself.
const shortLane = 512

// areSlabs reports whether eachSlab can visit the lanes.
func (l lanes) areSlabs() bool { return len(l.along) <= 1 && l.values.Len() > 0 }

// eachSlab covers the lanes with slabs. It calls begin for each task, which thus can have memory of its own.
func (l lanes) eachSlab(ctx context.Context, begin func() func(*slab)) error {
	rows, stride := 1, l.values.Len()
	if len(l.along) == 1 {
		rows, stride = l.along[0].size, l.along[0].stride
	}
	// The values are a series of tables, each of which is cut into slabs.
	count := l.starts.count()
	width, most, step := stride, foldWidth, 1
	if stride == 1 && rows < shortLane {
		width, most, step = count, min(foldWidth, stripWidth*shortLane/rows)&^(stripWidth-1), rows
	}
	across := pieces(width, most)
	return inParallel(ctx, count/width*across, rows*min(width, most), func(from, to int) {
		s, use := &slab{foldSpace: foldSpaces.Get().(*foldSpace)}, begin()
		defer foldSpaces.Put(s.foldSpace)
		for i := from; i < to; i++ {
			table, column := i/across, i%across*most
			s.lane, s.offset = table*width+column, table*rows*width+column*step
			s.grid = grid{rows, stride, min(most, width-column), step}
			use(s)
		}
	})
}

// foldSlab leaves the result for each column in the slab's state.
func foldSlab[T float](ctx context.Context, op fold, s *slab, values []T) {
	values = values[s.offset:]
	g, rest := s.grid, 0
	if g.step == 1 && g.stride*stripWidth <= foldWidth && g.rows >= 2*stripWidth {
		// Short rows are joined end to end, to fill whole strips.
		g, rest = grid{g.rows / stripWidth, g.stride * stripWidth, g.stride * stripWidth, 1}, g.rows%stripWidth*g.stride
	}
	rows, columns := g.rows, g.columns
	s.reset(op, columns)
	if op == foldSquares {
		repeat(s.centres[:columns], s.columns)
	}
	// The kernel goes down one strip after another, and the processor can read ahead in only a few rows at once.
	band := 8
	if columns <= stripWidth || g.step > 1 {
		band = 1024
	}
	for row := 0; row < rows && (row == 0 || !ended(ctx, row)); row += band {
		g.rows = min(band, rows-row)
		foldTable(op, s.foldSpace, values[row*g.stride:], g)
	}
	if rest > 0 {
		foldTable(op, s.foldSpace, values[rows*g.stride:], grid{1, 0, rest, 1})
	}
	if columns > s.columns {
		s.merge(op, s.columns, columns)
	}
}

// statistic is a reduction that has kernels.
type statistic int

const (
	sumOf statistic = iota
	meanOf
	deviationOf
	leastOf
	greatestOf
	lengthOf
)

// reduceSlabs sets out to a statistic of each lane. Where the range of a float may have spoilt that, it gives NaN.
func reduceSlabs[T float](ctx context.Context, l lanes, what statistic, out []T) error {
	values := valuesAs[T](l.values)
	return l.eachSlab(ctx, func() func(*slab) {
		var excess []float64
		return func(s *slab) {
			results, count := out[s.lane:][:s.columns], float64(s.rows)
			switch what {
			case sumOf, meanOf:
				if foldSlab(ctx, foldSum, s, values); what == sumOf {
					count = 1
				}
				for j := range results {
					results[j] = T((s.totals[j] + s.lost[j]) / count)
				}
			case leastOf, greatestOf:
				foldSlab(ctx, foldLeast+fold(what-leastOf), s, values)
				convert(results, s.totals[:])
			case lengthOf:
				clear(s.centres[:s.columns])
				foldSlab(ctx, foldSquares, s, values)
				for j := range results {
					squares := s.totals[j] + s.lost[j]
					if !isNarrow[T]() && squares < 0x1p-900 {
						squares = math.NaN()
					}
					results[j] = T(math.Sqrt(squares))
				}
			case deviationOf:
				// Each centre misses the mean by a rounding error, whose share of the squares is taken out again.
				foldSlab(ctx, foldSum, s, values)
				excess = excess[:0]
				for j := range results {
					s.centres[j] = (s.totals[j] + s.lost[j]) / count
					missed := math.FMA(-s.centres[j], count, s.totals[j]) + s.lost[j]
					excess = append(excess, missed/count*missed)
				}
				foldSlab(ctx, foldSquares, s, values)
				for j := range results {
					results[j] = T(math.Sqrt((s.totals[j] + s.lost[j] - excess[j]) / (count - 1)))
				}
			}
		}
	})
}

// softmaxSlabs takes the greatest value of a lane from the others, so that no exponential overflows.
func softmaxSlabs[T float](ctx context.Context, l lanes, out []T) error {
	values := valuesAs[T](l.values)
	return l.eachSlab(ctx, func() func(*slab) {
		var operands []T
		// withTotals combines each value with the total of its column.
		withTotals := func(s *slab, op operator, from []T) {
			// The operands serve for a run of values, and again for each that is a step further on.
			length, step, end := s.columns, s.stride, s.offset+(s.rows-1)*s.stride+(s.columns-1)*s.step+1
			if s.step > 1 {
				length, step = end-s.offset, end-s.offset
			} else if s.columns == s.stride {
				length *= min(s.rows, pieces(2*blockSize, s.columns))
				step = length
			}
			if len(operands) < length {
				operands = make([]T, length)
			}
			if s.step > 1 {
				stretch(operands[:length], s.totals[:], 0, s.step)
			} else {
				convert(operands[:s.columns], s.totals[:])
				repeat(operands[:length], s.columns)
			}
			for i, at := 1, s.offset; at < end && !ended(ctx, i); i, at = i+1, at+step {
				run := out[at:min(at+length, end)]
				if operate(op, run, from[at:], operands); op == opSub {
					exponentiate(run, run)
				}
			}
		}
		return func(s *slab) {
			foldSlab(ctx, foldGreatest, s, values)
			withTotals(s, opSub, values)
			foldSlab(ctx, foldSum, s, out)
			operate(opAdd, s.totals[:s.columns], s.totals[:], s.lost[:])
			withTotals(s, opDiv, out)
		}
	})
}
