package plugins

import (
	"reflect"
	"runtime"
	"sync"

	"github.com/sennit/sennit/internal/bridge"
)

// Kind says what has happened to a plugin.
type Kind string

// The kinds of Event.
const (
	Loaded    Kind = "loaded"    // it runs, and did not before
	Reloaded  Kind = "reloaded"  // a new version has taken the place of the last
	Restarted Kind = "restarted" // one of its VMs has lost its state, and a new one takes the next call
	Removed   Kind = "removed"   // its files are gone, Remove was called, or Configure now skips it
	Failed    Kind = "failed"    // it did not load; its last good version, if any, stays
)

// Event is a change to one plugin.
type Event struct {
	// Set is given because the first events come before Open has returned.
	Set    *Set
	Plugin string
	Kind   Kind
	// Err is the reason for Failed and Restarted.
	Err error
}

// events is the queue in front of Config.OnChange.
type events struct {
	handler func(Event)

	mutex      sync.Mutex
	pending    []Event
	delivering bool
	// unhandled counts the events that the handler has yet to finish with.
	unhandled sync.WaitGroup
}

func (q *events) add(events ...Event) {
	if q.handler == nil {
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.unhandled.Add(len(events))
	q.pending = append(q.pending, events...)
}

// deliver empties the queue, unless another goroutine, or an outer call on this one, is doing so.
func (q *events) deliver() {
	switch {
	case q.handler == nil:
	case bridge.InsideCall(): // the handler may want the VM that is waiting for this goroutine
		go q.deliver()
	default:
		for q.deliverOne() {
		}
	}
}

func (q *events) deliverOne() bool {
	q.mutex.Lock()
	if q.delivering || len(q.pending) == 0 {
		q.mutex.Unlock()
		return false
	}
	event := q.pending[0]
	q.pending, q.delivering = q.pending[1:], true
	q.mutex.Unlock()
	defer func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		q.delivering = false
		q.unhandled.Done()
	}()
	runHandler(func() { q.handler(event) })
	return true
}

// reportRestart sends the event Restarted, unless the version is no longer in use. It does not wait for the
// handler, since the caller's deadline may have passed.
func (v *version) reportRestart(err error) {
	s := v.set
	if s.events.handler == nil {
		return
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.current(v.name) == v {
		s.events.add(Event{s, v.name, Restarted, err})
		go s.events.deliver()
	}
}

// runHandler runs one of the host's functions from Config, and marks the stack for insideHandler.
func runHandler(handler func()) { handler() }

// insideHandler reports whether this goroutine is in a host's handler, where Close would wait for its own
// caller.
func insideHandler() bool {
	return bridge.OnStack(runtime.FuncForPC(reflect.ValueOf(runHandler).Pointer()).Name())
}
