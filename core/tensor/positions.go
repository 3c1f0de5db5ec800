package tensor

import (
	"context"

	"github.com/sennit/sennit/core/fault"
)

// Range returns the positions along a new axis, counted from first. Positions are 64 bits wide, since 32 would round
// those past 2^24.
func Range(ctx context.Context, name string, first, size int) (*Tensor, error) {
	axes, err := checkAxes([]Axis{{Name: name, Size: size}})
	if err != nil {
		return nil, err
	}
	out, err := allocate(ctx, 64, axes)
	if err != nil {
		return nil, err
	}
	err = inParallel(ctx, size, 1, func(from, to int) {
		for i := from; i < to; i++ {
			out.F64[i] = float64(first) + float64(i)
		}
	})
	if err != nil {
		return nil, err
	}
	return newTensor(axes, out), nil
}

// Argmax returns the position of the greatest value along dim, in 64 bits, and drops that axis. Of equal values it
// takes the first. As in NumPy, the first NaN wins, so the value there is that of [Tensor.Max]. It refuses an empty
// axis.
func (t *Tensor) Argmax(ctx context.Context, dim string) (*Tensor, error) {
	return t.locate(ctx, dim, "greatest", 1)
}

// Argmin is [Tensor.Argmax] for the least value.
func (t *Tensor) Argmin(ctx context.Context, dim string) (*Tensor, error) {
	return t.locate(ctx, dim, "least", -1)
}

// locate finds where the values times sign are greatest.
func (t *Tensor) locate(ctx context.Context, dim, extreme string, sign float32) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	length, stride := t.axes[at].size, stridesOf(t.axes)[at]
	if length == 0 {
		return nil, fault.New(fault.Mismatch, "the axis %s of %s is empty, so it has no %s value; check its `size` first",
			t.axes[at].name, describe(t.axes), extreme)
	}
	kept := replaced(t.axes, at, 1)
	out, err := allocate(ctx, 64, kept)
	if err != nil {
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	if values.Bits() == 32 {
		err = locateAll(ctx, out.F64, values.F32, length, stride, sign)
	} else {
		err = locateAll(ctx, out.F64, values.F64, length, stride, float64(sign))
	}
	if err != nil {
		return nil, err
	}
	return newTensor(kept, out), nil
}

// locateAll takes the values as tables of length rows and width columns, and searches each column.
func locateAll[T float](ctx context.Context, out []float64, values []T, length, width int, sign T) error {
	if width <= 1 {
		return inParallel(ctx, len(out), length, func(from, to int) {
			for i := from; i < to; i++ {
				out[i] = float64(locateInRun(ctx, values[i*length:][:length], sign))
			}
		})
	}
	groups := pieces(width, blockSize)
	return inParallel(ctx, len(out)/width*groups, length*min(width, blockSize), func(from, to int) {
		var best [blockSize]T
		for i := from; i < to; i++ {
			table, first := i/groups, i%groups*blockSize
			count, columns := min(blockSize, width-first), values[table*length*width+first:]
			for j, x := range columns[:count] {
				best[j] = x * sign
			}
			for row := 1; row < length && !ended(ctx, row); row++ {
				noteGreater(out[table*width+first:], best[:], columns[row*width:][:count], sign, float64(row))
			}
		}
	})
}

func locateInRun[T float](ctx context.Context, run []T, sign T) (position int) {
	best := run[0] * sign
	for from := 0; from < len(run) && (from == 0 || ctx.Err() == nil); from += taskCost {
		for i, x := range run[from:min(from+taskCost, len(run))] {
			if x *= sign; x <= best {
				continue
			}
			if best, position = x, from+i; isNaN(x) {
				return position
			}
		}
	}
	return position
}

func noteGreater[T float](positions []float64, best, row []T, sign T, position float64) {
	positions, best = positions[:len(row)], best[:len(row)]
	for j, x := range row {
		if x *= sign; x <= best[j] || isNaN(best[j]) {
			continue
		}
		best[j], positions[j] = x, position
	}
}

func isNaN[T float](x T) bool { return x != x }
