package tensor

import (
	"context"
	"math/bits"
)

// Shuffle puts the positions of dim in a random order, which depends only on the seed and the size of the axis.
// It is the same on every system and in every release, so tensors shuffled with one seed stay in step.
func (t *Tensor) Shuffle(ctx context.Context, dim string, seed int64) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	if _, err := Reserve(ctx, t.Bits(), shapeOf(t.axes)...); err != nil {
		return nil, err
	}
	if err := reserveList(ctx, "shuffled positions", t.axes[at].size, 8); err != nil {
		return nil, err
	}
	// The order must never change. Position i, from 0 up, is appended to the list and then swapped with the entry at
	// floor(r * (i+1) / 2^64), where r is the next output of SplitMix64 with the seed as its first state.
	order, random := make([]int, t.axes[at].size), splitMix64(seed)
	for i := range order {
		if ended(ctx, i) {
			return nil, ctx.Err()
		}
		j, _ := bits.Mul64(random.next(), uint64(i)+1)
		order[i] = order[j]
		order[j] = i
	}
	return t.take(ctx, at, order)
}

// splitMix64 is the state of Steele, Lea and Flood's generator.
type splitMix64 uint64

func (s *splitMix64) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
