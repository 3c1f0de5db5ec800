package floats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// countInTwoPasses finds the range first, and then the width by trying each from the least.
func countInTwoPasses(values []float64) []int {
	low, high, width := slices.Min(values), slices.Max(values), math.SmallestNonzeroFloat64
	if low == high {
		return []int{len(values)}
	}
	for !finite(high/width) || !finite(low/width) || binOf(high, width)-binOf(low, width) >= histogramBins {
		width *= 2
	}
	counts := make([]int, int(binOf(high, width)-binOf(low, width))+1)
	for _, x := range values {
		counts[int(binOf(x, width)-binOf(low, width))]++
	}
	return counts
}

func TestHistogramAgreesWithTwoPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, 5e-324, -5e-324, math.MaxFloat64, -math.MaxFloat64, 1, math.Nextafter(1, 2), 1e300, -1e-300}
	for round := range 1500 {
		var h Histogram
		values := make([]float64, 1+random.IntN(2+round%40))
		offset := []float64{0, 1e15, -7}[random.IntN(3)]
		for i := range values {
			values[i] = offset + random.NormFloat64()*math.Pow10(random.IntN(3))
			if round%3 == 0 {
				values[i] = odd[random.IntN(len(odd))]
			}
			h.Add(values[i])
			h.Add([]float64{math.NaN(), math.Inf(-1)}[i%2])
		}
		if got, want := h.Counts(), countInTwoPasses(values); !slices.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", values, got, want)
		}
	}
}

func TestHistogramDrawsARareValue(t *testing.T) {
	var h Histogram
	if h.String() != "" {
		t.Errorf("no values gave %q", h.String())
	}
	for i := range 300 {
		h.Add(float64(i % 3 / 2))
	}
	if h.Add(8); h.String() != "█▄      ▁" {
		t.Errorf("got %q", h.String())
	}
}
