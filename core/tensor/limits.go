package tensor

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

// WithMaxBytes returns a context in which no operation makes a tensor, or a list, of over n bytes.
// If n is not positive, there is no limit.
func WithMaxBytes(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, number.MaxBytesKey{}, n)
}

// allocate returns the values of a result, all 0.
func allocate(ctx context.Context, bits int, axes []axis) (floats.Vector, error) {
	count, err := number.Reserve(ctx, bits, shapeOf(axes)...)
	if err != nil {
		return floats.Vector{}, err
	}
	values := floats.Make(bits, count, count)
	preferHugePages(values.F32)
	preferHugePages(values.F64)
	return values, nil
}

// reserveList is number.Reserve for a list of things other than values.
func reserveList(ctx context.Context, things string, count, bytesEach int) error {
	if limit := number.MaxBytes(ctx); count > limit/bytesEach {
		return fault.New(fault.Limit, "%d %s take %.0f bytes, and the limit is %d; work on fewer, or raise MaxBytes",
			count, things, float64(count)*float64(bytesEach), limit)
	}
	return ctx.Err()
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
