package tensor

import (
	"math"

	"github.com/sennit/sennit/core/floats"
)

// tally is what a statistic remembers of the blocks of values that it has seen. Each uses a few of the fields.
type tally struct {
	count         float64 // of values before the block that is being added
	total, lost   float64 // a running sum or length, and what rounding took from the sum
	extreme       float64 // the least or the greatest value
	origin        float64 // the first value, which is taken from the others to keep their digits
	mean, squares float64 // the mean relative to origin, and the sum of squared distances from it
}

func addToSum(t *tally, block []float64) {
	total, lost := t.total, t.lost
	for _, x := range block {
		total, lost = addExactly(total, lost, x)
	}
	t.total, t.lost = total, lost
}

func (t *tally) sum() float64 {
	if math.IsNaN(t.lost) { // The total is not finite, so there is nothing to correct.
		return t.total
	}
	return t.total + t.lost
}

func (t *tally) average() float64 { return t.sum() / t.count }

// addToSpread takes two passes over the block, and merges it with the earlier ones by Chan's formula.
func addToSpread(t *tally, block []float64) {
	if t.count == 0 {
		t.origin = block[0]
	}
	var mean, squares float64
	for _, x := range block {
		mean += x - t.origin
	}
	count := float64(len(block))
	mean /= count
	for _, x := range block {
		distance := x - t.origin - mean
		squares += float64(distance * distance) // The conversion forbids fusing, which only some processors do.
	}
	shift, share := mean-t.mean, count/(t.count+count)
	t.squares += squares + float64(t.count*share*shift*shift)
	t.mean += float64(shift * share)
}

func (t *tally) deviation() float64 {
	if t.count < 2 {
		return math.NaN()
	}
	return math.Sqrt(t.squares / (t.count - 1))
}

func addToLeast(t *tally, block []float64) {
	least := t.extreme
	if t.count == 0 {
		least = block[0]
	}
	for _, x := range block {
		least = min(least, x)
	}
	t.extreme = least
}

func addToGreatest(t *tally, block []float64) {
	greatest := t.extreme
	if t.count == 0 {
		greatest = block[0]
	}
	for _, x := range block {
		greatest = max(greatest, x)
	}
	t.extreme = greatest
}

func (t *tally) extremeValue() float64 {
	if t.count == 0 {
		return math.NaN()
	}
	return t.extreme
}

func addToLength(t *tally, block []float64) {
	length := floats.Norm(floats.Vector{F64: block})
	if t.count == 0 || math.IsNaN(length) || math.IsNaN(t.total) {
		t.total += length // Hypot would let an infinity hide a NaN.
	} else {
		t.total = math.Hypot(t.total, length)
	}
}

func (t *tally) length() float64 { return t.total }
