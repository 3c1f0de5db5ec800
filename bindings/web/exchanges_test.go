package web

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"
)

func newTestExchange(all *exchanges) *exchange {
	x := &exchange{all: all, maxHeld: 3 * exchangeBytes}
	x.ctx, x.stop = context.WithCancelCause(context.Background())
	x.uploaded, x.upload = io.Pipe()
	return x
}

// fill takes every connection, with exchanges that wait for their servers.
func fill(t *testing.T, all *exchanges) (open []*exchange) {
	for range maxConnections {
		x := newTestExchange(all)
		if err := all.admit(x); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { x.fail(errClosed) })
		open = append(open, x)
	}
	return open
}

func shortenTime(t *testing.T, limit *time.Duration) {
	usual := *limit
	*limit = time.Millisecond
	t.Cleanup(func() { *limit = usual })
}

func TestOnlyAnUnreadBodyLosesItsConnection(t *testing.T) {
	shortenTime(t, &maxStallTime)
	all := new(exchanges)
	open := fill(t, all)
	impatient := newTestExchange(all)
	time.AfterFunc(20*maxStallTime, func() { impatient.fail(errClosed) })
	if all.admit(impatient) == nil {
		t.Fatal("a request passed the bound on connections")
	}
	all.setIdle(open[7], true)
	if err := all.admit(newTestExchange(all)); err != nil {
		t.Fatal(err)
	}
	for i, x := range open {
		if cause := context.Cause(x.ctx); (cause != nil) != (i == 7) {
			t.Errorf("exchange %d ended with %v", i, cause)
		}
	}
}

func TestWholeBodiesGiveUpTheirConnectionsWhileThereIsRoom(t *testing.T) {
	all := new(exchanges)
	open := fill(t, all)
	for _, x := range open {
		all.arrived(x, 0)
	}
	if free := maxConnections - len(all.connected); free != 3 {
		t.Errorf("%d connections are free, want 3", free)
	}
	for _, x := range open {
		x.fail(errClosed)
	}
	if len(all.connected) != 0 || len(all.whole) != 0 || all.wholeBytes != 0 {
		t.Errorf("%d connections and %d bytes are still held", len(all.connected), all.wholeBytes)
	}
}

func TestAnUnreadBodyExpires(t *testing.T) {
	shortenTime(t, &maxIdleTime)
	all := new(exchanges)
	x := fill(t, all)[0]
	all.setIdle(x, true)
	<-x.ctx.Done()
	if cause := context.Cause(x.ctx); !strings.Contains(cause.Error(), "went unread") {
		t.Errorf("the cause is %v", cause)
	}
}
