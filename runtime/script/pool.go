package script

import (
	"container/list"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// Program is a compiled script, which any number of VMs can run.
type Program struct {
	engine Engine
	code   Code
}

// Compile compiles source once. Errors give its name, and its relative imports start from that path.
func Compile(e Engine, name, source string) (*Program, error) {
	if e == nil {
		return nil, noEngine()
	}
	code, err := e.Compile(name, source)
	if err == nil {
		err = code.Check()
	}
	if err != nil {
		return nil, AsError(err)
	}
	return &Program{e, code}, nil
}

// Pool runs calls on up to a fixed number of VMs, each of which has run the same
// program. A call waits for a free VM until its context ends; Config.Timeout starts
// once it has one. A VM keeps its state from call to call, through ordinary errors
// too. One that was interrupted in mid-step, panicked or exited is replaced, and
// errors.Is finds ErrLost in that call's error.
type Pool struct {
	program *Program
	// manager is nil unless the pool is a plugin's.
	manager manager
	config  Config
	exports []string
	reports *reports
	slots   []slot

	// waiting is the length of queue. While it is zero, a call takes a slot and puts it back without the mutex.
	waiting atomic.Int32
	mutex   sync.Mutex
	// queue has a chan *slot for each waiting call, in order of arrival.
	queue list.List
	// served is incremented whenever a waiting call gets a slot, and whenever a VM has started.
	served atomic.Uint64
	// seeking counts the calls that have a slot and wait for a seat. That wait has a limit of its own.
	seeking atomic.Int32

	// closing is closed by the Close that sets closed.
	closed  atomic.Bool
	closing chan struct{}
	drained func() error
	// abandoned is set by a Close that could not wait, so that each call frees its own VM.
	abandoned atomic.Bool
}

// slot is the place of one VM. Its other fields belong to whoever has changed its state to taken.
type slot struct {
	state atomic.Int32
	vm    *VM
	// exports is what the VM's program returned or exported.
	exports []string
	// seat is nil unless the manager counts VMs.
	seat bridge.Seat
}

// The states of a slot.
const (
	vacant = iota
	idle
	taken
)

// NewPool runs the program in a first VM. The others start when calls need them.
func NewPool(ctx context.Context, p *Program, c Config, size int) (*Pool, error) {
	if p == nil || size < 1 {
		return nil, AsError(fault.New(fault.Argument, "a pool needs a program from Compile, and a size of at least 1"))
	}
	if size > 1 {
		c.Stdin, c.Stdout, c.Stderr = stdio.Share(c.Stdin, c.Stdout, c.Stderr)
	}
	c, reports := c.prepared()
	defer reports.deliver()
	pool := &Pool{program: p, config: c, reports: reports, slots: make([]slot, size), closing: make(chan struct{})}
	pool.drained = sync.OnceValue(pool.drain)
	if pool.manager, _ = p.code.(manager); pool.manager != nil {
		pool.manager.Attach(pool.show)
	}
	first, err := pool.fill(ctx, pool.claim(vacant))
	if err != nil {
		return nil, err
	}
	for _, name := range first.exports {
		pool.exports = append(pool.exports, strings.Clone(name)) // it may be a piece of the engine's copy of the source
	}
	pool.put(first)
	return pool, nil
}

// Exports lists the functions that the program returned in a table or exported.
func (p *Pool) Exports() []string { return slices.Clone(p.exports) }

// Close waits for the running calls and frees the VMs. Other calls fail with ErrClosed. In a Go
// function that a script has called, Close waits for no call, and each VM is freed as its call ends.
func (p *Pool) Close() error {
	defer p.reports.deliver()
	if !p.closed.Swap(true) {
		close(p.closing)
	}
	if !p.isInUse() || !bridge.InsideCall() {
		return p.drained()
	}
	p.abandoned.Store(true)
	go func() {
		if err := p.drained(); err != nil {
			p.config.OnError(err)
			p.reports.deliver()
		}
	}()
	return nil
}

func (p *Pool) isInUse() bool {
	for i := range p.slots {
		if p.slots[i].state.Load() == taken {
			return true
		}
	}
	return false
}

// drain takes every slot for good.
func (p *Pool) drain() error {
	var errs []error
	for range p.slots {
		granted, _ := p.enqueue()
		s := <-granted
		if s.vm != nil {
			errs = append(errs, s.vm.close())
		}
		s.forget()
	}
	return failure(errors.Join(errs...))
}

// claim takes a slot that is in the given state, or returns nil. It prefers the first, so that the VMs which a burst
// has started fall idle afterwards.
func (p *Pool) claim(state int32) *slot {
	for i := range p.slots {
		if s := &p.slots[i]; s.state.Load() == state && s.state.CompareAndSwap(state, taken) {
			return s
		}
	}
	return nil
}

// take returns a slot with a working VM for one call, and waits if all of the pool's slots are taken.
func (p *Pool) take(ctx context.Context) (*slot, error) {
	if p.closed.Load() {
		return nil, closedError()
	}
	if p.waiting.Load() == 0 {
		if s := p.claim(idle); s != nil {
			return p.fill(ctx, s)
		}
	}
	if len(p.slots) == 1 && alarm.Inside(ctx, p) {
		return nil, waitsForItself()
	}
	granted, place := p.enqueue()
	s, err := p.await(ctx, granted)
	if err != nil {
		p.withdraw(granted, place)
		return nil, err
	}
	return p.fill(ctx, s)
}

// put gives a slot back. It looks for waiting calls after it has freed the slot, and enqueue looks for slots after it
// has counted its call, so one of the two always sees the other.
func (p *Pool) put(s *slot) {
	seat := s.seat
	if s.vm == nil {
		s.state.Store(vacant)
	} else {
		s.state.Store(idle)
	}
	if seat != nil {
		seat.Offer(p.waiting.Load() > 0)
	}
	p.serveQueue()
}

func (p *Pool) enqueue() (granted chan *slot, place *list.Element) {
	granted = make(chan *slot, 1)
	p.mutex.Lock()
	place = p.queue.PushBack(granted)
	p.waiting.Add(1)
	p.mutex.Unlock()
	p.serveQueue()
	return granted, place
}

// withdraw takes a call out of the queue, and passes on the slot that it may have been granted meanwhile.
func (p *Pool) withdraw(granted chan *slot, place *list.Element) {
	p.mutex.Lock()
	p.queue.Remove(place)
	p.waiting.Store(int32(p.queue.Len()))
	p.mutex.Unlock()
	if len(granted) > 0 {
		p.put(<-granted)
	}
}

// serveQueue hands the free slots to the calls that have waited longest.
func (p *Pool) serveQueue() {
	if p.waiting.Load() == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.queue.Len() > 0 {
		s := p.claim(idle)
		if s == nil {
			s = p.claim(vacant)
		}
		if s == nil {
			return
		}
		p.queue.Remove(p.queue.Front()).(chan *slot) <- s
		p.waiting.Add(-1)
		p.served.Add(1)
	}
}

// await waits for a slot for as long as the queue moves. It times out if the queue stalls, since the running
// calls may be waiting for this one.
func (p *Pool) await(ctx context.Context, granted chan *slot) (*slot, error) {
	if len(granted) > 0 {
		return <-granted, nil
	}
	if p.manager != nil {
		defer p.manager.Queued(ctx)()
	}
	var stallCheck <-chan time.Time
	if p.config.Timeout > 0 {
		ticker := time.NewTicker(waitTimeout(p.config.Timeout))
		defer ticker.Stop()
		stallCheck = ticker.C
	}
	for {
		served := p.served.Load()
		select {
		case s := <-granted:
			return s, nil
		case <-p.closing:
			return nil, closedError()
		case <-ctx.Done():
			return nil, stoppedWaiting(ctx)
		case <-stallCheck:
			if p.served.Load() == served && p.seeking.Load() == 0 {
				return nil, &Error{Code: fault.Limit,
					Message: "the call gave up waiting: every VM is in a Go function that has outlasted its time limit",
					Cause:   context.DeadlineExceeded}
			}
		}
	}
}

// fill returns a slot with a working VM in exchange for one that has been taken, or else frees that.
func (p *Pool) fill(ctx context.Context, s *slot) (*slot, error) {
	if s.vm != nil && !s.vm.isSpent() {
		return s, nil
	}
	return p.refill(ctx, s)
}

func (vm *VM) isSpent() bool { return vm.tainted.Load() || vm.machine.Lost() }

func (p *Pool) refill(ctx context.Context, s *slot) (filled *slot, err error) {
	defer func() {
		p.served.Add(1)
		if filled != s {
			s.discard()
			p.put(s)
		}
	}()
	s.discard()
	if ctx.Err() != nil {
		return nil, Stopped(ctx)
	}
	if p.manager != nil {
		return p.startManaged(ctx, s)
	}
	if err := p.start(ctx, s, p.program.engine, p.program.code); err != nil {
		return nil, err
	}
	return s, nil
}

// start runs code in a new VM. It leaves the VM in the slot even if that fails.
func (p *Pool) start(ctx context.Context, s *slot, engine Engine, code Code) error {
	vm, err := start(engine, p.config, p.reports)
	if err != nil {
		return err
	}
	s.vm, vm.owner, vm.seat = vm, p, s.seat
	err = vm.withLock(ctx, false, func(ctx context.Context) error {
		err := vm.machine.Run(ctx, code)
		s.exports = vm.machine.Exports()
		return err
	})
	vm.pooled.Store(err == nil)
	return err
}

// discard closes the slot's VM, if it has one.
func (s *slot) discard() {
	if s.vm != nil {
		s.vm.discard()
	}
	s.forget()
}

func (s *slot) forget() {
	if s.seat != nil {
		s.seat.Leave()
	}
	s.vm, s.exports, s.seat = nil, nil, nil
}

func (p *Pool) call(ctx context.Context, function string, args []any, result any) error {
	return p.use(ctx, func(vm *VM) error { return vm.lockAndCall(ctx, function, args, result) })
}

func (p *Pool) use(ctx context.Context, work func(*VM) error) error {
	defer p.reports.deliver()
	err := p.useOnce(ctx, work)
	if lostBeforeCall(err) { // nothing has run, so the call is retried, but the loss must still be reported
		p.config.OnError(err)
		return p.useOnce(ctx, work)
	}
	return err
}

func (p *Pool) useOnce(ctx context.Context, work func(*VM) error) error {
	s, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer p.finish(s)
	return work(s.vm)
}

// finish gives a slot back after its VM has run.
func (p *Pool) finish(s *slot) {
	if s.vm.tainted.Load() || p.abandoned.Load() {
		s.discard()
	}
	p.put(s)
}
