package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// backoff counts the workers that have died in a row, with no call answered between them.
type backoff struct{ deaths atomic.Int64 }

const (
	freeDeaths = 2
	firstPause = 20 * time.Millisecond
	maxPause   = 2 * time.Second
)

// wait delays the next start, so that a script which always kills its worker cannot overload the machine with
// restarts.
func (b *backoff) wait(ctx context.Context) error {
	extra := b.deaths.Load() - freeDeaths
	if extra <= 0 {
		return nil
	}
	pause := min(firstPause<<min(extra-1, 10), maxPause)
	if deadline, ok := ctx.Deadline(); ok {
		pause = min(pause, time.Until(deadline)/2) // the pause alone must not fail a healthy call
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return script.Stopped(ctx)
	}
}
