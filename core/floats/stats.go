package floats

import (
	"math"

	"github.com/sennit/sennit/core/fault"
)

// Stats gathers statistics for each column of a series of equally long rows.
// NaN counts as missing, and a statistic with too few values is NaN. Results
// are 64 bits wide. The zero value is ready to use.
type Stats struct {
	rows    int
	columns []column
}

// column runs Welford's recurrence on distances from its first finite value, so
// that a large offset takes no digits from a small spread. Infinities are
// recorded in min and max alone.
type column struct {
	count    float64 // of finite values
	sum      compensatedSum
	origin   float64
	centre   float64 // mean distance from origin
	squares  float64 // sum of squared deviations
	min, max float64
	missing  float64
}

// Add takes in one row. The first row fixes the width; a row of another width
// is refused and changes nothing.
func (s *Stats) Add(row Vector) error {
	if s.rows == 0 {
		s.columns = make([]column, row.Len())
		for i := range s.columns {
			s.columns[i] = column{min: math.Inf(1), max: math.Inf(-1)}
		}
	}
	if row.Len() != len(s.columns) {
		return fault.New(fault.Mismatch, "this vector has length %d, but the earlier ones have length %d; all must be equally long", row.Len(), len(s.columns))
	}
	s.rows++
	if row.F32 != nil {
		addRow(s.columns, row.F32)
	} else {
		addRow(s.columns, row.F64)
	}
	return nil
}

func addRow[F float32 | float64](columns []column, row []F) {
	columns = columns[:len(row)]
	for i, element := range row {
		c, x := &columns[i], float64(element)
		if x < c.min {
			c.min = x
		}
		if x > c.max {
			c.max = x
		}
		if x*0 != 0 { // NaN or infinite
			if math.IsNaN(x) {
				c.missing++
			}
			continue
		}
		if c.count == 0 {
			c.origin = x
		}
		c.count++
		c.sum.add(x)
		distance := x - c.origin
		step := distance - c.centre
		c.centre += step / c.count
		c.squares += float64(step * (distance - c.centre))
	}
}

// Count returns the number of rows added.
func (s *Stats) Count() int { return s.rows }

// Mean returns each column's mean.
func (s *Stats) Mean() Vector {
	return s.each(func(c *column) float64 {
		if math.IsInf(c.min, 0) || math.IsInf(c.max, 0) {
			return c.min + c.max // NaN for opposite infinities, and for no values
		}
		if sum := c.sum.value(); finite(sum) {
			return min(max(sum/c.count, c.min), c.max)
		}
		return c.origin + c.centre
	})
}

// Std returns each column's sample standard deviation.
func (s *Stats) Std() Vector {
	return s.each(func(c *column) float64 {
		if c.count < 2 || math.IsInf(c.min, 0) || math.IsInf(c.max, 0) {
			return math.NaN()
		}
		return math.Sqrt(c.squares / (c.count - 1))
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
	values := make([]float64, len(s.columns))
	for i := range values {
		values[i] = statistic(&s.columns[i])
	}
	return Vector{F64: values}
}
