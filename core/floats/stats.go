package floats

import (
	"math"

	"github.com/sennit/sennit/core/fault"
)

// Stats gathers statistics for each column of a series of equally long rows.
// NaN counts as missing, and a statistic with too few values is NaN. Results
// are 64 bits wide. The zero value is ready to use.
type Stats struct {
	rows, width int
	columns     []quartet
	// widened holds a 32-bit row while it is taken in.
	widened []float64
}

// column is the running statistics of one column, by Welford's algorithm. It works on distances from the first finite
// value, so that a large common offset does not cost a small spread its digits. Infinities are recorded only in min and
// max. Each value is multiplied by scale, a power of two that shrinks as larger values come, so that the squares never
// overflow.
type column struct {
	count    float64 // of finite values
	sum      compensatedSum
	origin   float64
	centre   float64 // mean distance from origin
	squares  float64 // sum of squared deviations
	min, max float64
	missing  float64
	scale    float64
}

const (
	scaleStep     = 0x1p600
	largestSquare = 0x1p900 // of a scaled value; the assembly has it too
)

const lanes = 4

// quartet is four columns side by side, so that one instruction updates them all.
// The assembly depends on the order of its fields.
type quartet struct {
	count, sum, lostFromSum, origin, centre, squares, min, max, missing, scale [lanes]float64
}

func (q *quartet) column(i int) column {
	return column{
		q.count[i], compensatedSum{q.sum[i], q.lostFromSum[i]}, q.origin[i], q.centre[i], q.squares[i],
		q.min[i], q.max[i], q.missing[i], q.scale[i],
	}
}

// NewStats returns statistics of so many columns, which have their results even before the first row.
func NewStats(width int) *Stats {
	s := &Stats{width: width, columns: make([]quartet, (width+lanes-1)/lanes)}
	for i := range width {
		q, lane := &s.columns[i/lanes], i%lanes
		q.min[lane], q.max[lane], q.scale[lane] = math.Inf(1), math.Inf(-1), scaleStep
	}
	return s
}

// Add takes in one row. In a zero Stats the first row fixes the width. A row of
// another width is refused and changes nothing.
func (s *Stats) Add(row Vector) error {
	if s.columns == nil {
		*s = *NewStats(row.Len())
	}
	if row.Len() != s.width {
		return fault.New(fault.Mismatch,
			"this vector has length %d, but the earlier ones have length %d; all must be equally long", row.Len(), s.width)
	}
	s.rows++
	values := row.F64
	if row.F32 != nil {
		s.widened = s.widened[:0]
		for _, x := range row.F32 {
			s.widened = append(s.widened, float64(x))
		}
		values = s.widened
	}
	for i := 0; i < len(s.columns); i++ {
		i += addFinite(s.columns[i:], values[i*lanes:])
		if i < len(s.columns) {
			s.columns[i].add(values[i*lanes:])
		}
	}
	return nil
}

// add is the portable version of the assembly kernel, and gives the same bits.
func (q *quartet) add(row []float64) {
	for i, x := range row[:min(len(row), lanes)] {
		if x < q.min[i] {
			q.min[i] = x
		}
		if x > q.max[i] {
			q.max[i] = x
		}
		if x*0 != 0 { // NaN or infinite
			if math.IsNaN(x) {
				q.missing[i]++
			}
			continue
		}
		scaled := float64(x * q.scale[i])
		for scaled*scaled >= largestSquare {
			q.shrink(i)
			scaled = float64(x * q.scale[i])
		}
		if q.count[i] == 0 {
			q.origin[i] = scaled
		}
		q.count[i]++
		total := q.sum[i] + x
		taken := total - q.sum[i]
		q.sum[i], q.lostFromSum[i] = total, q.lostFromSum[i]+((q.sum[i]-(total-taken))+(x-taken))
		distance := scaled - q.origin[i]
		step := distance - q.centre[i]
		q.centre[i] += step / q.count[i]
		q.squares[i] += float64(step * (distance - q.centre[i]))
	}
}

func (q *quartet) shrink(i int) {
	q.scale[i] /= scaleStep
	q.origin[i] /= scaleStep
	q.centre[i] /= scaleStep
	q.squares[i] = q.squares[i] / scaleStep / scaleStep
}

// Count returns the number of rows added.
func (s *Stats) Count() int { return s.rows }

// Sum returns each column's total, compensated for rounding on the way. That of no values is 0.
func (s *Stats) Sum() Vector {
	return s.each(func(c *column) float64 {
		if c.min <= c.max && (math.IsInf(c.min, 0) || math.IsInf(c.max, 0)) {
			return c.min + c.max // NaN for opposite infinities
		}
		if sum := c.sum.value(); finite(sum) {
			return sum
		}
		return (c.origin + c.centre) * c.count / c.scale // the running total overflowed, but the whole may not
	})
}

// Mean returns each column's mean.
func (s *Stats) Mean() Vector {
	return s.each(func(c *column) float64 {
		if math.IsInf(c.min, 0) || math.IsInf(c.max, 0) {
			return c.min + c.max // NaN for opposite infinities, and for no values
		}
		if sum := c.sum.value(); finite(sum) {
			return min(max(sum/c.count, c.min), c.max)
		}
		return (c.origin + c.centre) / c.scale
	})
}

// Std returns each column's sample standard deviation.
func (s *Stats) Std() Vector {
	return s.each(func(c *column) float64 {
		if c.count < 2 || math.IsInf(c.min, 0) || math.IsInf(c.max, 0) {
			return math.NaN()
		}
		return math.Sqrt(c.squares/(c.count-1)) / c.scale
	})
}

// Min returns each column's least value.
func (s *Stats) Min() Vector {
	return s.each(func(c *column) float64 { return c.unlessEmpty(c.min) })
}

// Max returns each column's greatest value.
func (s *Stats) Max() Vector {
	return s.each(func(c *column) float64 { return c.unlessEmpty(c.max) })
}

// Missing returns the number of NaNs in each column.
func (s *Stats) Missing() Vector {
	return s.each(func(c *column) float64 { return c.missing })
}

func (c *column) unlessEmpty(x float64) float64 {
	if c.min > c.max {
		return math.NaN()
	}
	return x
}

func (s *Stats) each(statistic func(*column) float64) Vector {
	values := make([]float64, s.width)
	var c column
	for i := range values {
		c = s.columns[i/lanes].column(i % lanes)
		values[i] = statistic(&c)
	}
	return Vector{F64: values}
}
