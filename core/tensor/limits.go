package tensor

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// addressableBytes bounds a tensor whose context sets no limit, since Go panics at a slice much larger.
const addressableBytes = min(math.MaxInt, 1<<40)

type maxBytesKey struct{}

// WithMaxBytes returns a context in which no operation makes a tensor, or a list, of over n bytes.
// If n is not positive, there is no limit.
func WithMaxBytes(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, maxBytesKey{}, n)
}

// Reserve returns the number of values in a shape, or an error if so many of that width are more than the context
// allows, or it has ended. It takes no memory: call it before making the values.
func Reserve(ctx context.Context, bits int, shape ...int) (count int, err error) {
	if bits != 32 && bits != 64 {
		return 0, fault.New(fault.Argument, "`bits` is %d; it must be 32 or 64", bits)
	}
	if count, err = countValues(shape); err != nil {
		return 0, err
	}
	if limit := maxBytes(ctx); count > limit/(bits/8) {
		return 0, fault.New(fault.Limit, "a %d-bit tensor of shape %s takes %.0f bytes, and the limit is %d; "+
			"work on a part of it, or raise MaxBytes", bits, formatShape(shape), float64(count)*float64(bits/8), limit)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return count, nil
}

// allocate returns the values of a result, all 0.
func allocate(ctx context.Context, bits int, axes []axis) (floats.Vector, error) {
	count, err := Reserve(ctx, bits, shapeOf(axes)...)
	if err != nil {
		return floats.Vector{}, err
	}
	return makeVector(bits, count), nil
}

// reserveList is Reserve for a list of things other than values.
func reserveList(ctx context.Context, things string, count, bytesEach int) error {
	if limit := maxBytes(ctx); count > limit/bytesEach {
		return fault.New(fault.Limit, "%d %s take %.0f bytes, and the limit is %d; work on fewer, or raise MaxBytes",
			count, things, float64(count)*float64(bytesEach), limit)
	}
	return ctx.Err()
}

func maxBytes(ctx context.Context) int {
	if limit, _ := ctx.Value(maxBytesKey{}).(int); limit > 0 {
		return min(limit, addressableBytes)
	}
	return addressableBytes
}

// countValues multiplies the sizes. Those of an empty shape must not overflow either, so that no stride can.
func countValues(shape []int) (int, error) {
	count := 1
	for _, size := range shape {
		if size < 0 {
			return 0, fault.New(fault.Argument, "the shape %s has a negative size; give 0 or more", formatShape(shape))
		}
		if size > math.MaxInt/count {
			return 0, fault.New(fault.Limit, "the shape %s is too large for any memory; check its sizes",
				formatShape(shape))
		}
		count *= max(size, 1)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	return count, nil
}

func formatShape(shape []int) string {
	return strings.ReplaceAll(fmt.Sprint(shape), " ", ", ")
}

// taskCost is about how many values one task handles: enough to be worth a goroutine, and well under the number
// that would delay a deadline.
const taskCost = 1 << 16

// inParallel calls work on ranges that cover count items, each of which handles cost values. The ranges do not
// depend on the number of cores. If one item can take long, work must itself return early when the context ends.
func inParallel(ctx context.Context, count, cost int, work func(from, to int)) error {
	if count == 0 {
		return ctx.Err()
	}
	perTask := max(1, taskCost/max(cost, 1))
	tasks := pieces(count, perTask)
	var started atomic.Int64
	runTasks := func() {
		for ctx.Err() == nil {
			task := started.Add(1) - 1
			if task >= int64(tasks) {
				return
			}
			from := int(task) * perTask
			work(from, from+min(perTask, count-from))
		}
	}
	var others sync.WaitGroup
	for range min(tasks, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(runTasks)
	}
	runTasks()
	others.Wait()
	return ctx.Err()
}

// pieces returns how many pieces of a size it takes to cover count.
func pieces(count, size int) int { return count/size + min(count%size, 1) }

// ended reports whether the context has ended, but asks it only at every so many steps of a loop.
func ended(ctx context.Context, step int) bool { return step%4096 == 0 && ctx.Err() != nil }
