package web

import (
	"sync"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// exchangeBytes estimates what an exchange holds besides its messages.
const exchangeBytes = 4 << 10

// maxStallTime is how long a request waits while no connection comes free, before it takes that of an unread body.
// Scripts often look only at a status, and leave the body. It is a variable for the sake of tests.
var maxStallTime = 5 * time.Second

// exchanges bounds what the exchanges of one VM hold.
type exchanges struct {
	// turn is held by the first of the requests that wait for a connection.
	turn  chan struct{}
	freed chan struct{}
	once  sync.Once

	mutex          sync.Mutex
	connected      map[*exchange]*connection
	connectedBytes int
	// whole has the sizes of the responses that have all come, and wholeBytes their sum.
	whole      map[*exchange]int
	wholeBytes int
	// lastFreed is when a connection last came free without being taken away.
	lastFreed time.Time
}

type connection struct {
	// bytes is for the request, which the transport keeps until the response has come, and for reading ahead.
	bytes int
	// idleSince is zero while the script waits for the server.
	idleSince time.Time
}

// admit waits until x may have a connection.
func (e *exchanges) admit(x *exchange, requestBytes int) error {
	e.once.Do(func() { e.turn, e.freed = make(chan struct{}, 1), make(chan struct{}, 1) })
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-x.ctx.Done():
	}
	for x.ctx.Err() == nil {
		admitted, unread := e.tryAdmit(x, requestBytes+aheadBytes)
		if admitted {
			return nil
		} else if unread != nil {
			unread.fail(fault.New(fault.Limit, "the body was dropped, since too many responses were unread and another "+
				"request needed a connection; read or cancel each body sooner"))
			continue
		}
		select {
		case <-e.freed:
		case <-time.After(maxStallTime / 10):
		case <-x.ctx.Done():
		}
	}
	return x.ctx.Err()
}

// tryAdmit gives x a connection if one is free. Otherwise it may take one from an exchange, which the caller must end.
func (e *exchanges) tryAdmit(x *exchange, bytes int) (admitted bool, unread *exchange) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.connected == nil {
		e.connected, e.whole = map[*exchange]*connection{}, map[*exchange]int{}
	}
	if x.ctx.Err() != nil { // remove has been called, or is about to be
		return false, nil
	} else if n := len(e.connected); n == 0 || n < bridge.MaxOpenFiles() && bytes <= x.maxHeld-e.connectedBytes {
		e.connected[x], e.connectedBytes = &connection{bytes: bytes}, e.connectedBytes+bytes
		return true, nil
	}
	oldest := time.Now().Add(-maxStallTime)
	if e.lastFreed.After(oldest) {
		return false, nil
	}
	for other, c := range e.connected {
		if !c.idleSince.IsZero() && c.idleSince.Before(oldest) {
			unread, oldest = other, c.idleSince
		}
	}
	e.disconnect(unread)
	return false, unread
}

// setIdle says whether the script is leaving the body of x unread.
func (e *exchanges) setIdle(x *exchange, idle bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if c := e.connected[x]; c != nil && idle {
		c.idleSince = time.Now()
	} else if c != nil {
		c.idleSince = time.Time{}
	}
}

// arrived counts a response that has all come by its size, and no longer as a connection, if there is room for it.
func (e *exchanges) arrived(x *exchange, size int) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if size += exchangeBytes; size <= x.maxHeld-e.wholeBytes && e.disconnect(x) {
		e.whole[x], e.wholeBytes, e.lastFreed = size, e.wholeBytes+size, time.Now()
	}
}

func (e *exchanges) remove(x *exchange) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.disconnect(x) {
		e.lastFreed = time.Now()
	}
	e.wholeBytes -= e.whole[x]
	delete(e.whole, x)
}

// disconnect reports whether x had a connection. The caller must hold the mutex.
func (e *exchanges) disconnect(x *exchange) bool {
	c := e.connected[x]
	if c == nil {
		return false
	}
	e.connectedBytes -= c.bytes
	delete(e.connected, x)
	select {
	case e.freed <- struct{}{}:
	default:
	}
	return true
}
