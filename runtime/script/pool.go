package script

import (
	"context"
	"errors"
	"slices"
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
	config  Config
	exports []string
	reports *reports
	// Each of the pool's slots is in idle, in vacant, or taken by a call.
	idle    chan *VM
	vacant  chan struct{}
	closing chan struct{}
	refuse  func()
	drained func() error
	// abandoned is set by a Close that could not wait, so that each call frees its own VM.
	abandoned atomic.Bool
	// served is incremented whenever a call gets a slot or a VM.
	served atomic.Uint64
}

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
	pool := &Pool{
		program: p, config: c, reports: reports,
		idle: make(chan *VM, size), vacant: make(chan struct{}, size), closing: make(chan struct{}),
	}
	pool.refuse = sync.OnceFunc(func() { close(pool.closing) })
	pool.drained = sync.OnceValue(pool.drain)
	first, err := pool.start(ctx)
	if err != nil {
		return nil, err
	}
	pool.exports = first.machine.Exports()
	pool.idle <- first
	for range size - 1 {
		pool.vacant <- struct{}{}
	}
	return pool, nil
}

// Exports lists the functions that the program returned in a table or exported.
func (p *Pool) Exports() []string { return slices.Clone(p.exports) }

// Close waits for the running calls and frees the VMs. Other calls fail with ErrClosed. In a Go
// function that a script has called, Close waits for no call, and each VM is freed as its call ends.
func (p *Pool) Close() error {
	defer p.reports.deliver()
	p.refuse()
	if len(p.idle)+len(p.vacant) == cap(p.idle) || !bridge.InsideCall() {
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

func (p *Pool) isClosing() bool {
	select {
	case <-p.closing:
		return true
	default:
		return false
	}
}

func (p *Pool) drain() error {
	var errs []error
	for range cap(p.idle) {
		select {
		case vm := <-p.idle:
			errs = append(errs, vm.close())
		case <-p.vacant:
		}
	}
	return failure(errors.Join(errs...))
}

func (p *Pool) start(ctx context.Context) (*VM, error) {
	if ctx.Err() != nil {
		return nil, Stopped(ctx)
	}
	vm, err := start(p.program.engine, p.config, p.reports)
	if err != nil {
		return nil, err
	}
	vm.owner = p
	run := func(ctx context.Context) error { return vm.machine.Run(ctx, p.program.code) }
	if err := vm.withLock(ctx, false, run); err != nil {
		vm.discard()
		return nil, err
	}
	vm.pooled.Store(true)
	return vm, nil
}

// take returns a VM for one call, and waits if all of the pool's slots are taken.
func (p *Pool) take(ctx context.Context) (*VM, error) {
	if p.isClosing() {
		return nil, closedError()
	}
	select {
	case vm := <-p.idle:
		return p.fill(ctx, vm)
	default:
	}
	if cap(p.idle) == 1 && alarm.Inside(ctx, p) {
		return nil, waitsForItself()
	}
	return p.await(ctx)
}

// await waits for a slot for as long as the queue moves. It times out if the queue stalls, since the running
// calls may be waiting for this one.
func (p *Pool) await(ctx context.Context) (*VM, error) {
	var stallCheck <-chan time.Time
	if p.config.Timeout > 0 {
		ticker := time.NewTicker(waitTimeout(p.config.Timeout))
		defer ticker.Stop()
		stallCheck = ticker.C
	}
	for {
		served := p.served.Load()
		select {
		case vm := <-p.idle:
			return p.fill(ctx, vm)
		case <-p.vacant:
			return p.fill(ctx, nil)
		case <-p.closing:
			return nil, closedError()
		case <-ctx.Done():
			return nil, stoppedWaiting(ctx)
		case <-stallCheck:
			if p.served.Load() == served {
				return nil, &Error{Code: fault.Limit,
					Message: "the call gave up waiting: every VM is in a Go function that has outlasted its time limit",
					Cause:   context.DeadlineExceeded}
			}
		}
	}
}

// fill returns a working VM for a slot that has been taken, or else frees the slot.
func (p *Pool) fill(ctx context.Context, vm *VM) (*VM, error) {
	defer p.served.Add(1)
	if vm != nil && !vm.tainted.Load() && !vm.machine.Lost() {
		return vm, nil
	} else if vm != nil {
		vm.discard()
	}
	p.served.Add(1)
	vm, err := p.start(ctx)
	if err != nil {
		p.vacant <- struct{}{}
	}
	return vm, err
}

func (p *Pool) call(ctx context.Context, function string, args []any, result any) error {
	defer p.reports.deliver()
	err := p.callOnce(ctx, function, args, result)
	if lostBeforeCall(err) { // nothing has run, so the call is retried, but the loss must still be reported
		p.config.OnError(err)
		return p.callOnce(ctx, function, args, result)
	}
	return err
}

func (p *Pool) callOnce(ctx context.Context, function string, args []any, result any) error {
	vm, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if vm.tainted.Load() || p.abandoned.Load() {
			vm.discard()
			p.vacant <- struct{}{}
		} else {
			p.idle <- vm
		}
	}()
	return vm.lockAndCall(ctx, function, args, result)
}
