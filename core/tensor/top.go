package tensor

import (
	"cmp"
	"context"

	"github.com/sennit/sennit/core/fault"
)

// Hit is one of the greatest values of a tensor.
type Hit struct {
	Position int
	Label    string // empty if the axis has no labels
	Value    float64
}

const hitBytes = 32

// Top returns the k greatest values of a tensor that has one axis, greatest first, or all if there are fewer.
// Equal values keep their order, and NaN comes last.
func (t *Tensor) Top(ctx context.Context, k int) ([]Hit, error) {
	if len(t.axes) != 1 {
		return nil, fault.New(fault.Mismatch, "`top` needs a tensor of one axis, and %s has %d; "+
			"drop others with `get`, or join them with `flatten`", describe(t.axes), len(t.axes))
	}
	if k < 0 {
		return nil, fault.New(fault.Argument, "`top` cannot give %d values; ask for 0 or more", k)
	}
	k = min(k, t.axes[0].size)
	if err := reserveList(ctx, "results of `top`", k, hitBytes); err != nil {
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	best := make(hitHeap, k)
	if values.F32 != nil {
		keepGreatest(ctx, best, values.F32)
	} else {
		keepGreatest(ctx, best, values.F64)
	}
	for last := k - 1; last >= 0 && !ended(ctx, last); last-- {
		best[0], best[last] = best[last], best[0]
		best[:last].sink(0)
		if labels := t.axes[0].labels; labels != nil {
			best[last].Label = labels.texts[best[last].Position]
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return best, nil
}

// hitHeap is a binary heap with the worst hit first.
type hitHeap []Hit

func keepGreatest[T float](ctx context.Context, best hitHeap, values []T) {
	if len(best) == 0 {
		return
	}
	for i := len(best) - 1; i >= 0 && !ended(ctx, i); i-- {
		best[i] = Hit{Position: i, Value: float64(values[i])}
		best.sink(i)
	}
	worst := T(best[0].Value)
	for from := len(best); from < len(values) && ctx.Err() == nil; from += taskCost {
		for i, x := range values[from:min(from+taskCost, len(values))] {
			if x <= worst || !cmp.Less(worst, x) { // The first test settles nearly all, and the second those with NaN.
				continue
			}
			best[0] = Hit{Position: from + i, Value: float64(x)}
			best.sink(0)
			worst = T(best[0].Value)
		}
	}
}

func (h hitHeap) isWorse(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].Value, h[j].Value), h[j].Position-h[i].Position) < 0
}

func (h hitHeap) sink(at int) {
	for child := 2*at + 1; child < len(h); at, child = child, 2*child+1 {
		if child+1 < len(h) && h.isWorse(child+1, child) {
			child++
		}
		if !h.isWorse(child, at) {
			return
		}
		h[at], h[child] = h[child], h[at]
	}
}
