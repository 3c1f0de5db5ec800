package worker

import (
	"context"
	"sync"
	"time"
)

// turnContexts makes a context for each of the host's requests, which the host can cancel with an interrupt
// message.
type turnContexts struct {
	mutex sync.Mutex
	// outermost serves every turn until one is interrupted, which spares each call a context of its own.
	outermost context.Context
	// running holds the outermost turn, and those that callbacks have nested in it.
	running []runningTurn
	// interrupted is the latest turn that the host wants stopped. The interrupt can arrive before the request
	// does.
	interrupted uint64
}

type runningTurn struct {
	number uint64
	cancel context.CancelFunc
}

func (t *turnContexts) beginOutermost(turn uint64, deadline int64) context.Context {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.outermost == nil || t.outermost.Err() != nil {
		t.running = make([]runningTurn, 1)
		t.outermost, t.running[0].cancel = context.WithCancel(context.Background())
	}
	t.running[0].number = turn
	if t.interrupted == turn {
		t.running[0].cancel()
	}
	if deadline == 0 {
		return t.outermost
	}
	return &hostDeadline{t.outermost, time.Unix(0, deadline)}
}

// hostDeadline reports a deadline but does not enforce it, since the host does that.
type hostDeadline struct {
	context.Context
	at time.Time
}

func (d *hostDeadline) Deadline() (time.Time, bool) { return d.at, true }

func (t *turnContexts) beginNested(parent context.Context, turn uint64) (_ context.Context, end func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	ctx, cancel := context.WithCancel(parent)
	t.running = append(t.running, runningTurn{turn, cancel})
	if t.interrupted == turn {
		cancel()
	}
	return ctx, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.running = t.running[:len(t.running)-1]
		cancel()
	}
}

func (t *turnContexts) interrupt(turn uint64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.interrupted = max(t.interrupted, turn)
	for _, running := range t.running {
		if running.number == turn {
			running.cancel()
		}
	}
}
