package tensor

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Get picks one position of each axis named in keys, and drops those axes.
func (t *Tensor) Get(ctx context.Context, keys map[string]Key) (*Tensor, error) {
	dims := slices.Sorted(maps.Keys(keys))
	positions, err := t.findAll(dims)
	if err != nil {
		return nil, err
	}
	base, strides := 0, stridesOf(t.axes)
	for i, at := range positions {
		position, err := t.axes[at].resolve(ctx, keys[dims[i]])
		if err != nil {
			return nil, err
		}
		base += position * strides[at]
	}
	l, kept := lanesOf(t.axes, func(position int) bool { return slices.Contains(positions, position) })
	return t.copyOut(ctx, kept, base, l.starts.run)
}

// Slice keeps count positions of dim, starting with first.
func (t *Tensor) Slice(ctx context.Context, dim string, first, count int) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	a := t.axes[at]
	switch {
	case first < 0:
		_, err := a.resolve(ctx, Position(first))
		return nil, err
	case count < 0:
		return nil, fault.New(fault.Argument, "cannot slice %d positions of %s; give a count of 0 or more",
			count, a.name)
	case count > a.size-first:
		return nil, fault.New(fault.Argument, "cannot slice %d positions of %s from the %s on: its size is %d; "+
			"start earlier, or take fewer", count, a.name, textutil.Ordinal(first), a.size)
	}
	a.size = count
	if a.labels != nil {
		texts := a.labels.texts[first : first+count : first+count]
		if count < len(a.labels.texts)/2 { // a few labels must not keep all the others alive
			texts = slices.Clone(texts)
		}
		a.labels = newLabelList(texts)
	}
	axes, strides := replaced(t.axes, at, 1, a), stridesOf(t.axes)
	var source view
	for i, stride := range strides {
		source.nest(axes[i].size, stride)
	}
	return t.copyOut(ctx, axes, first*strides[at], source.run)
}

// Take keeps the given positions of dim, in the given order. They may repeat.
func (t *Tensor) Take(ctx context.Context, dim string, keys ...Key) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	positions := make([]int, len(keys))
	for i, key := range keys {
		if ended(ctx, i) {
			return nil, ctx.Err()
		}
		if positions[i], err = t.axes[at].resolve(ctx, key); err != nil {
			return nil, err
		}
	}
	return t.take(ctx, at, positions)
}

func (t *Tensor) take(ctx context.Context, at int, positions []int) (*Tensor, error) {
	old := t.axes[at]
	taken := axis{name: old.name, size: len(positions)}
	if old.labels != nil {
		if err := reserveList(ctx, "labels", len(positions), labelBytes); err != nil {
			return nil, err
		}
		taken.labels = newLabelList(make([]string, len(positions)))
		for i, position := range positions {
			if ended(ctx, i) {
				return nil, ctx.Err()
			}
			taken.labels.texts[i] = old.labels.texts[position]
		}
	}
	inner := stridesOf(t.axes)[at]
	return t.copyOut(ctx, replaced(t.axes, at, 1, taken), 0, func(visit, most int) (offset, stride, count int) {
		line, within := visit/inner, visit%inner
		outer, position := line/len(positions), positions[line%len(positions)]
		return (outer*old.size+position)*inner + within, 1, min(most, inner-within)
	})
}

// copyOut makes a tensor of values picked from t. Like view.run, next says where the coming ones are, after base.
func (t *Tensor) copyOut(
	ctx context.Context, axes []axis, base int, next func(visit, most int) (offset, stride, count int),
) (*Tensor, error) {
	out, err := allocate(ctx, t.Bits(), axes)
	if err != nil {
		return nil, err
	}
	c := t.data.load()
	err = inParallel(ctx, out.Len(), 1, func(from, to int) {
		for from < to {
			offset, stride, count := next(from, to-from)
			c.copyRun(out, from, base+offset, stride, count)
			from += count
		}
	})
	if err != nil {
		return nil, err
	}
	return newTensor(axes, out).WithDType(t.dtype), nil
}

// copyRun copies count values, stride apart, to out from index at on. At the same width it keeps every bit.
func (c contents) copyRun(out floats.Vector, at, offset, stride, count int) {
	switch {
	case c.divisors != nil || out.Bits() != c.values.Bits():
		for i := range count {
			out.Set(at+i, c.at(offset+i*stride))
		}
	case out.F32 != nil:
		gather(out.F32[at:at+count], c.values.F32[offset:], stride)
	default:
		gather(out.F64[at:at+count], c.values.F64[offset:], stride)
	}
}

// Shuffle puts the positions of dim in a random order, which depends only on the seed and the size of the axis.
// It is the same on every system and in every release, so tensors shuffled with one seed stay in step.
func (t *Tensor) Shuffle(ctx context.Context, dim string, seed int64) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	if _, err := number.Reserve(ctx, t.Bits(), shapeOf(t.axes)...); err != nil {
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

// splitMix64 is the state of Steele, Lea and Flood's generator, https://prng.di.unimi.it/splitmix64.c.
type splitMix64 uint64

func (s *splitMix64) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
