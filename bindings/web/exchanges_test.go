package web

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const testConnections = 8

func newTestExchange(all *exchanges) *exchange {
	return newExchange(context.Background(), nil, all, testConnections*aheadBytes)
}

// fill takes every connection, with exchanges that wait for their servers.
func fill(t *testing.T, all *exchanges) (open []*exchange) {
	for range testConnections {
		x := newTestExchange(all)
		if err := all.admit(x, 0); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { x.fail(errClosed) })
		open = append(open, x)
	}
	return open
}

func TestOnlyAnUnreadBodyLosesItsConnection(t *testing.T) {
	defer func(usual time.Duration) { maxStallTime = usual }(maxStallTime)
	maxStallTime = time.Millisecond
	all := new(exchanges)
	open := fill(t, all)
	impatient := newTestExchange(all)
	time.AfterFunc(20*maxStallTime, func() { impatient.fail(errClosed) })
	if all.admit(impatient, 0) == nil {
		t.Fatal("a request passed the bound on connections")
	}
	all.setIdle(open[7], true)
	if err := all.admit(newTestExchange(all), 0); err != nil {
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
		all.arrived(x, 2*aheadBytes)
	}
	if free := testConnections - len(all.connected); free != 3 {
		t.Errorf("%d connections are free, want 3", free)
	}
	for _, x := range open {
		x.fail(errClosed)
	}
	if len(all.connected) != 0 || len(all.whole) != 0 || all.wholeBytes+all.connectedBytes != 0 {
		t.Errorf("%d connections and %d bytes are still held", len(all.connected), all.wholeBytes+all.connectedBytes)
	}
}

func TestABodyInManyPiecesArrivesUnasked(t *testing.T) {
	all := new(exchanges)
	x, body := fill(t, all)[0], strings.Repeat("a", 100)
	pieces := iotest.OneByteReader(strings.NewReader(body))
	x.readAhead(&http.Response{Request: new(http.Request), Body: io.NopCloser(pieces)})
	if string(x.ahead) != body || all.connected[x] != nil {
		t.Errorf("%d bytes have come, and the connection is %v", len(x.ahead), all.connected[x])
	}
	if x.fail(errClosed); x.ahead != nil {
		t.Error("a dropped body is still held")
	}
}
