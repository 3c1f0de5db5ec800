package stdio

import (
	"context"
	"io"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

// This file lets an event loop read standard input without blocking: it calls Take, and when that gives nothing, runs
// Await on another goroutine. What Await reads stays in the Input, so no byte is lost if the loop no longer wants it.

// awaitSize is the most that one Await reads.
const awaitSize = 64 << 10

// wait is a running call of Await.
type wait struct {
	cancel context.CancelFunc
	done   chan struct{}
}

// Take returns up to limit of the bytes that have been read from the stream and that no reader has used.
func (in *Input) Take(limit int) ([]byte, error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if err := in.takeBack(); err != nil {
		return nil, err
	}
	if in.afterCR && len(in.returned) > 0 {
		if in.afterCR = false; in.returned[0] == '\n' {
			in.returned = in.returned[1:]
		}
	}
	count := min(limit, len(in.returned))
	taken := in.returned[:count:count]
	in.returned = in.returned[count:]
	return taken, nil
}

// Await returns when Take is worth calling again, and reports whether the stream has ended. It closes source, which
// must end a read that waits. Another reader that claims the stream ends the wait too.
func (in *Input) Await(ctx context.Context, source io.ReadCloser) (ended bool, err error) {
	closeSource := sync.OnceFunc(func() { _ = source.Close() }) // nothing was written
	defer closeSource()
	reading, cancel := context.WithCancel(ctx)
	defer cancel()
	own := &wait{cancel, make(chan struct{})}
	if running := in.beginWait(own); running == nil {
		return false, nil
	} else if running != own {
		select {
		case <-running.done:
		case <-ctx.Done():
		}
		return false, ctx.Err()
	}
	var data []byte
	defer func() { in.endWait(data) }()
	defer context.AfterFunc(reading, closeSource)()
	buffer := make([]byte, awaitSize)
	count, err := source.Read(buffer)
	if data = buffer[:count]; count < awaitSize/2 {
		data = append([]byte(nil), data...) // a script that keeps a short line must not keep the whole buffer
	}
	switch {
	case count > 0 || reading.Err() != nil || ctx.Err() != nil:
		return false, ctx.Err()
	case err == nil || err == io.EOF:
		return err != nil, nil
	}
	return false, fault.New(fault.IO, "cannot read standard input: %v", err).Because(err)
}

// beginWait returns the wait that now runs, or nil if there may be something to take already.
func (in *Input) beginWait(own *wait) *wait {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.waiting == nil && in.last == nil && len(in.returned) == 0 {
		in.waiting = own
	}
	return in.waiting
}

func (in *Input) endWait(data []byte) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	close(in.waiting.done)
	in.waiting, in.returned = nil, data // no reader can claim the stream during a wait, so none has given bytes back
}

// stopWaiting ends a running Await, whose read would otherwise race with a reader's. The caller must hold the mutex,
// which is released meanwhile.
func (in *Input) stopWaiting() {
	for in.waiting != nil {
		running := in.waiting
		in.mutex.Unlock()
		running.cancel()
		<-running.done
		in.mutex.Lock()
	}
}
