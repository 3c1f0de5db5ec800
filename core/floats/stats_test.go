package floats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestStatsKernelGivesThePlainBits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1e300, 5e-324}
	for width := range 20 {
		var fast, plain Stats
		for round := range 200 {
			row := make([]float64, width)
			for i := range row {
				if row[i] = random.NormFloat64() + 1e9*float64(i%2); random.IntN(40) == 0 {
					row[i] = odd[random.IntN(len(odd))]
				}
			}
			if err := fast.Add(Vector{F64: row}); err != nil {
				t.Fatal(err)
			}
			if round == 0 {
				plain.columns = append(plain.columns, fast.columns...)
				continue
			}
			for i := range plain.columns {
				plain.columns[i].add(row[i*lanes:])
			}
		}
		if got, want := fmt.Sprint(fast.columns), fmt.Sprint(plain.columns); got != want {
			t.Fatalf("width %d:\n%s\n%s", width, got, want)
		}
	}
}

func TestStdAtEveryMagnitude(t *testing.T) {
	for exponent := -1070; exponent <= 1021; exponent++ {
		unit := math.Ldexp(1, exponent)
		var s Stats
		for _, k := range []float64{0, 4, -4} {
			x := k * unit
			if err := s.Add(Vector{F64: []float64{x, -x, 1, x, x}}); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := fmt.Sprint(s.Std().F64),
			fmt.Sprint([]float64{4 * unit, 4 * unit, 0, 4 * unit, 4 * unit}); got != want {
			t.Fatalf("2^%d: got %s, want %s", exponent, got, want)
		}
	}
}

func TestStatsSum(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	s := NewStats(7)
	if got := fmt.Sprint(s.Sum().F64[:1], s.Mean().F64[:1]); got != "[0] [NaN]" {
		t.Errorf("no rows gave %s", got)
	}
	for _, row := range [][]float64{
		{1e100, nan, inf, inf, 0x1p1023, 0x1p1023, nan},
		{1, nan, 1, 1, 0x1p1023, 0x1p1023, 2},
		{-1e100, nan, 1, -inf, -0x1p1023, 0x1p1023, 3},
	} {
		if err := s.Add(Vector{F64: row}); err != nil {
			t.Fatal(err)
		}
	}
	got := s.Sum().F64
	if math.Abs(got[4]/0x1p1023-1) > 1e-15 || fmt.Sprint(got[:4], got[5:]) != "[1 0 +Inf NaN] [+Inf 5]" {
		t.Errorf("got %v", got)
	}
}
