package script

import (
	"context"
	"sync/atomic"

	"github.com/sennit/sennit/internal/bridge"
)

// manager is a Code that takes part in running its pool. Only package plugins has one.
type manager interface {
	// Attach is given the pool's way to show an entry.
	Attach(show func(context.Context, Entry) (string, error))
	// Queued is told of a call that waits for one of the pool's slots. The function that it gives ends the wait.
	Queued(context.Context) func()
	// Admit waits until one more VM may open. It gives no seat if VMs are not counted, or after a Substitute.
	Admit(context.Context, bridge.Occupant) (bridge.Seat, error)
	// Launch calls start, which runs code in a new VM. An error from Launch closes that VM.
	Launch(_ context.Context, _ bridge.Seat,
		start func(context.Context, Engine, Code) (exports []string, _ error)) error
}

// startManaged starts a VM in a slot, unless another slot's VM comes free while it waits for a seat.
func (p *Pool) startManaged(ctx context.Context, s *slot) (_ *slot, err error) {
	o := &occupant{pool: p, slot: s}
	p.seeking.Add(1)
	s.seat, err = p.manager.Admit(ctx, o)
	p.seeking.Add(-1)
	if err != nil {
		return nil, AsError(err)
	} else if o.substitute != nil {
		return p.fill(ctx, o.substitute)
	}
	err = p.manager.Launch(ctx, s.seat, func(ctx context.Context, engine Engine, code Code) ([]string, error) {
		err := p.start(ctx, s, engine, code)
		return s.exports, err
	})
	if err != nil {
		return nil, AsError(err)
	}
	return s, nil
}

func (p *Pool) show(ctx context.Context, entry Entry) (shown string, err error) {
	err = p.use(ctx, func(vm *VM) error {
		return vm.withLock(ctx, false, func(ctx context.Context) (err error) {
			shown, err = vm.machine.Show(ctx, entry)
			return err
		})
	})
	return shown, err
}

// occupant implements bridge.Occupant. The manager calls it under a lock, so only Evict may call the seat.
type occupant struct {
	pool             *Pool
	slot, substitute *slot
	// runningLeftovers says that the slot is taken, but not by a call.
	runningLeftovers atomic.Bool
}

func (o *occupant) Claim(isRecent func() bool) bridge.Use {
	if !o.slot.state.CompareAndSwap(idle, taken) {
		if o.runningLeftovers.Load() {
			return bridge.HasWork
		}
		return bridge.InCall
	}
	use := o.slot.vm.closeIfUnused(isRecent)
	if use != bridge.Unused {
		o.slot.state.Store(idle)
		o.pool.serveQueue()
	}
	return use
}

// closeIfUnused marks the VM as closing, unless that would cut something short.
func (vm *VM) closeIfUnused(isRecent func() bool) (use bridge.Use) {
	if !vm.lock.try() {
		return bridge.HasWork
	}
	defer vm.lock.release()
	if isRecent() {
		use = bridge.InCall
	} else if !vm.isSpent() {
		use = vm.instance.CurrentUse()
	}
	if use == bridge.Unused {
		vm.closing.Store(true)
	}
	return use
}

func (o *occupant) Seize(reason error) bool {
	if !o.slot.state.CompareAndSwap(idle, taken) {
		return false
	}
	o.slot.vm.report(reason)
	return true
}

func (o *occupant) Evict() {
	o.slot.discard()
	o.pool.put(o.slot)
	if o.pool.reports.waiting.Load() {
		go o.pool.reports.deliver() // the handler may call the plugin whose call is evicting this one
	}
}

func (o *occupant) RunLeftovers() {
	if o.pool.config.Background || !o.slot.state.CompareAndSwap(idle, taken) {
		return
	}
	o.runningLeftovers.Store(true)
	go func() {
		defer o.pool.reports.deliver()
		defer o.pool.finish(o.slot)
		defer o.runningLeftovers.Store(false)
		vm := o.slot.vm
		vm.lock.take()
		defer vm.lock.release()
		if !vm.isSpent() {
			vm.report(vm.runLeftovers(context.Background()))
		}
	}()
}

func (o *occupant) Substitute() bool {
	if len(o.pool.slots) > 1 {
		o.substitute = o.pool.claim(idle)
	}
	return o.substitute != nil
}
