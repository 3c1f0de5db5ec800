package wire

import (
	"runtime"
	"sync"
	"time"
	"weak"

	"github.com/sennit/sennit/core/fault"
)

// maxReferences bounds what one side can make the other hold.
const maxReferences = 1 << 20

// references keeps values alive while the other side holds their numbers.
type references[T any] struct {
	last   uint64
	values map[uint64]T
}

func (r *references[T]) add(value T) (uint64, error) {
	if len(r.values) >= maxReferences {
		return 0, fault.New(fault.Limit, "more than %d functions and objects are held across the worker's pipe",
			maxReferences)
	}
	if r.values == nil {
		r.values = map[uint64]T{}
	}
	r.last++
	r.values[r.last] = value
	return r.last, nil
}

func (r *references[T]) release(refs []uint64) {
	for _, ref := range refs {
		delete(r.values, ref)
	}
}

// peer is the state that the host and the guest each have.
type peer struct {
	Errors
	transport Transport
	dropped   dropped
}

// ask sends a request, and gives the reply or the error in it.
func (p *peer) ask(r request, values *Message) (*Message, error) {
	values.Request = r
	reply, err := p.transport(values)
	if err == nil && reply.Failure != nil {
		err = p.Decode(reply.Failure)
	}
	return reply, err
}

// answer makes the reply to a request.
func (p *peer) answer(reply *Message, err error) *Message {
	if err != nil {
		return &Message{Failure: p.Encode(err)}
	}
	return reply
}

// A value is kept on one side until the other side's garbage collector finds its proxy unused. That collector
// does not see the value's size, so it has to be run explicitly.

// dropped collects the references whose proxies have become garbage.
type dropped struct {
	mutex sync.Mutex
	refs  []uint64
	// callbacks holds the host's proxies, so that Collect need not wait for their cleanups to run.
	callbacks map[uint64]weak.Pointer[node]
}

// releaseWith lets go of ref once holder is garbage.
func releaseWith[T any](p *peer, holder *T, ref uint64) {
	runtime.AddCleanup(holder, p.dropped.add, ref)
}

func (h *Host) trackCallback(n *node) {
	h.dropped.mutex.Lock()
	defer h.dropped.mutex.Unlock()
	if h.dropped.callbacks == nil {
		h.dropped.callbacks = map[uint64]weak.Pointer[node]{}
	}
	h.dropped.callbacks[n.ref] = weak.Make(n)
	releaseWith(&h.peer, n, n.ref)
}

func (d *dropped) add(ref uint64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.refs = append(d.refs, ref)
	delete(d.callbacks, ref)
}

func (d *dropped) take() (refs []uint64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	refs, d.refs = d.refs, nil
	return refs
}

// Collect runs the host's collector, and gives the callbacks that Go code no longer holds,
// for Guest.Reclaim. Any goroutine may call it.
func (h *Host) Collect() (refs []uint64) {
	runtime.GC()
	d := &h.dropped
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for ref, proxy := range d.callbacks {
		if proxy.Value() == nil {
			refs = append(refs, ref)
		}
	}
	return append(refs, d.refs...)
}

// Reclaim frees the callbacks that collect says the host has dropped, and reports whether
// there were any. Meanwhile the script can hand over no more. Any goroutine may call it.
func (g *Guest) Reclaim(collect func() []uint64) bool {
	g.callbacksMutex.Lock()
	defer g.callbacksMutex.Unlock()
	held := len(g.callbacks.values)
	if held > 0 {
		g.callbacks.release(collect())
	}
	return len(g.callbacks.values) < held
}

// pacer runs the guest's collector after a few of the host's values have arrived, since
// each may be large, but for no more than a tenth of the time.
type pacer struct {
	arrived int
	nextRun time.Time
}

func (p *pacer) collectIfDue() {
	const few = 16
	if p.arrived < few || time.Now().Before(p.nextRun) {
		return
	}
	began := time.Now()
	runtime.GC()
	p.arrived, p.nextRun = 0, time.Now().Add(9*time.Since(began))
}
