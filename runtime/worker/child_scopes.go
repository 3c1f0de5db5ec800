package worker

import (
	"context"
	"sync"
	"time"
)

// scopeContexts makes a context for each of the host's requests, which the host can cancel with an interrupt
// message.
type scopeContexts struct {
	mutex sync.Mutex
	// outermost serves every scope until one is interrupted, which spares each call a context of its own.
	outermost context.Context
	// running holds the outermost scope, and those that callbacks have nested in it.
	running []runningScope
	// interrupted is the latest scope that the host wants stopped. The interrupt can arrive before the request
	// does.
	interrupted uint64
}

type runningScope struct {
	number uint64
	cancel context.CancelFunc
}

func (s *scopeContexts) beginOutermost(scope uint64, deadline int64) context.Context {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.outermost == nil || s.outermost.Err() != nil {
		s.running = make([]runningScope, 1)
		s.outermost, s.running[0].cancel = context.WithCancel(context.Background())
	}
	s.running[0].number = scope
	if s.interrupted == scope {
		s.running[0].cancel()
	}
	if deadline == 0 {
		return s.outermost
	}
	return &hostDeadline{s.outermost, time.Unix(0, deadline)}
}

// hostDeadline reports a deadline but does not enforce it, since the host does that.
type hostDeadline struct {
	context.Context
	at time.Time
}

func (d *hostDeadline) Deadline() (time.Time, bool) { return d.at, true }

func (s *scopeContexts) beginNested(parent context.Context, scope uint64) (_ context.Context, end func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	ctx, cancel := context.WithCancel(parent)
	s.running = append(s.running, runningScope{scope, cancel})
	if s.interrupted == scope {
		cancel()
	}
	return ctx, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.running = s.running[:len(s.running)-1]
		cancel()
	}
}

func (s *scopeContexts) interrupt(scope uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.interrupted = max(s.interrupted, scope)
	for _, running := range s.running {
		if running.number == scope {
			running.cancel()
		}
	}
}
