package floats

import (
	"math"
	"slices"
)

const histogramBins = 16

// Histogram counts finite values in up to 16 equal bins, in one pass and in constant memory. A bin's width is the
// least power of two for which the bins reach from the least value to the greatest, and its edges are multiples
// of that. So the counts are exact, whatever the order of the values. The zero value is ready to use.
type Histogram struct {
	// counts begins at the bin of min.
	counts   [histogramBins]int
	min, max float64
	// width is 0 for as long as all values are equal.
	width float64
	// first is the number of the bin of min, counted from the one that begins at zero.
	first float64
}

// Add counts x, unless it is NaN or infinite.
func (h *Histogram) Add(x float64) {
	if !finite(x) {
		return
	}
	if h.counts[0] == 0 {
		h.min, h.max = x, x
	} else if x < h.min || x > h.max {
		h.extend(min(h.min, x), max(h.max, x))
	}
	h.counts[h.index(x)]++
}

func (h *Histogram) index(x float64) int {
	if h.width == 0 {
		return 0
	}
	return int(binOf(x, h.width) - h.first)
}

func binOf(x, width float64) float64 {
	bin := math.Floor(x / width)
	if bin == 0 && x < 0 { // the quotient has underflowed
		return -1
	}
	return bin
}

func (h *Histogram) extend(low, high float64) {
	width := h.width
	if width == 0 {
		// Start a little too narrow, so that doubling finds the least width.
		_, exponent := math.Frexp(min(high-low, math.MaxFloat64))
		width = max(math.Ldexp(1, exponent-6), math.SmallestNonzeroFloat64)
	}
	for binOf(high, width)-binOf(low, width) >= histogramBins {
		width *= 2
	}
	old := *h
	h.min, h.max, h.width, h.first = low, high, width, binOf(low, width)
	if h.width == old.width && h.first == old.first {
		return
	}
	h.counts = [histogramBins]int{}
	// An old bin lies within one new bin, so any point of it tells which.
	h.counts[h.index(old.min)] = old.counts[0]
	for i := 1; i < histogramBins; i++ {
		if old.counts[i] > 0 {
			h.counts[h.index((old.first+float64(i))*old.width)] += old.counts[i]
		}
	}
}

// Counts returns the bins from that of the least value to that of the greatest.
func (h *Histogram) Counts() []int {
	if h.counts[0] == 0 {
		return nil
	}
	return slices.Clone(h.counts[:h.index(h.max)+1])
}

// String draws each bin as a block character, in proportion to the fullest. Only an empty bin is a space.
func (h *Histogram) String() string {
	const lowestBlock, heights = '▁', 8
	counts, fullest := h.Counts(), slices.Max(h.counts[:])
	bars := make([]rune, len(counts))
	for i, count := range counts {
		bars[i] = ' '
		if count > 0 {
			bars[i] = lowestBlock + rune(max(math.Round(heights*float64(count)/float64(fullest)), 1)) - 1
		}
	}
	return string(bars)
}
