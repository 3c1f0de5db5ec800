package luavm

import (
	"context"
	"sync/atomic"
	"time"
)

var closed = func() chan struct{} {
	channel := make(chan struct{})
	close(channel)
	return channel
}()

// stopper is the one context that all of a VM's threads ever have, so a coroutine
// made in one call obeys the deadline of the next. The engine asks for Done before
// each instruction, and a nil channel is the cheapest answer.
type stopper struct{ stopped atomic.Bool }

func (*stopper) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*stopper) Value(any) any               { return nil }

func (s *stopper) Done() <-chan struct{} {
	if s.stopped.Load() {
		return closed
	}
	return nil
}

func (s *stopper) Err() error {
	if s.stopped.Load() {
		return context.Canceled
	}
	return nil
}
