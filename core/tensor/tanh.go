package tensor

import (
	"context"
	"math"
	"sync"
)

// Tanh returns the hyperbolic tangent of each value.
func (t *Tensor) Tanh(ctx context.Context) (*Tensor, error) {
	return t.mapRuns(ctx, tanhAll[float32], tanhAll[float64])
}

const (
	tanhSteps  = 32 // in each unit of the table
	tanhEnd    = 20 // from here on tanh rounds to 1
	tanhMiddle = tanhSteps * tanhEnd
)

var tanhTable = sync.OnceValue(func() *[2*tanhMiddle + 1]float64 {
	var table [2*tanhMiddle + 1]float64
	for i := range table {
		table[i] = -math.Tanh(float64(tanhMiddle-i) / tanhSteps) // The middle is -0, which adds to either zero unseen.
	}
	return &table
})

// tanhAll splits each value into the nearest step of the table and a rest, which is small enough for a short Taylor
// series. With a and b as their tangents, that of the sum is a + b(1 - a²)/(1 + ab). Unlike math.Tanh it needs no
// exponential, and no branch that ordinary values would mispredict.
func tanhAll[T float](out, values []T) {
	// Adding this rounds a number to a whole one, and leaves its place in the table in the low bits.
	const rounder = 0x1.8p52 + tanhMiddle
	table, out := tanhTable(), out[:len(values)]
	var buffer [blockSize]float64
	for from := 0; from < len(values); from += blockSize {
		block := buffer[:min(blockSize, len(values)-from)]
		gather(block, values[from:], 1)
		for i, x := range block {
			if x*x < tanhEnd*tanhEnd {
				rounded := x*tanhSteps + rounder
				a, rest := table[uint16(math.Float64bits(rounded))], x-(rounded-rounder)/tanhSteps
				square := rest * rest
				b := rest * (1 + square*(-1.0/3+square*(2.0/15+square*(-17.0/315))))
				block[i] = a + b*(1-a*a)/(1+a*b)
			} else {
				block[i] = max(-1, min(x, 1))
			}
		}
		gather(out[from:][:len(block)], block, 1)
	}
}
