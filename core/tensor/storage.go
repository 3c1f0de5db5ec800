package tensor

import (
	"context"
	"sync"

	"github.com/sennit/sennit/core/floats"
)

type float interface{ float32 | float64 }

// contents is the values of a tensor, with a division that may still be due.
//
// Normalize puts off dividing the rows of a 32-bit table by their lengths, so that a table of embeddings can be
// normalized, picked from and searched without a second copy of it. Those operations divide as they read, and get
// the very values that the copy would hold. Any other has the copy made, once.
type contents struct {
	values   floats.Vector
	divisors []float32 // one for each run of width values, or nil if values is final
	width    int
}

func (c contents) at(offset int) float64 {
	if c.divisors == nil {
		return c.values.At(offset)
	}
	return float64(c.values.F32[offset] / c.divisors[offset/c.width])
}

// storage holds the contents of all tensors that differ only in how their axes are named, labelled or grouped.
type storage struct {
	mutex    sync.Mutex
	contents contents
}

// load returns the contents as they are. The nil storage of a zero Tensor holds the number 0.
func (s *storage) load() contents {
	if s == nil {
		return contents{values: floats.Make(64, 1, 1)}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.contents
}

// dense returns the final values. Normalize has already checked their size against the limit.
func (s *storage) dense(ctx context.Context) (floats.Vector, error) {
	if c := s.load(); c.divisors == nil {
		return c.values, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.contents
	if c.divisors == nil {
		return c.values, nil
	}
	divided := make([]float32, len(c.values.F32))
	err := inParallel(ctx, len(c.divisors), c.width, func(from, to int) {
		for row := from; row < to; row++ {
			out, divisor := divided[row*c.width:][:c.width], c.divisors[row]
			for i, x := range c.values.F32[row*c.width:][:c.width] {
				out[i] = x / divisor
			}
		}
	})
	if err != nil {
		return floats.Vector{}, err
	}
	s.contents = contents{values: floats.Vector{F32: divided}}
	return s.contents.values, nil
}
