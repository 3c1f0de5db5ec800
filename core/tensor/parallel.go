package tensor

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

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
