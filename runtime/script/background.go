package script

import (
	"context"
	"time"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// background runs a VM's timers and finished tasks while no caller has it.
type background struct {
	vm       *VM
	instance *bridge.Instance
	timer    *time.Timer
	// finished holds a token if a task has finished since it was last checked.
	finished chan struct{}
	// stopped is closed when the VM is freed.
	stopped chan struct{}
}

func startBackground(vm *VM, instance *bridge.Instance) *background {
	b := &background{vm: vm, instance: instance, timer: time.NewTimer(0), finished: make(chan struct{}, 1)}
	b.stopped = make(chan struct{})
	b.timer.Stop()
	instance.OnTaskFinished = func() {
		select {
		case b.finished <- struct{}{}:
		default:
		}
	}
	go b.run()
	return b
}

// schedule sets the timer for the engine's next work. The caller must hold the VM.
func (b *background) schedule() {
	if b.instance.Due.IsZero() {
		b.timer.Stop()
	} else {
		b.timer.Reset(time.Until(b.instance.Due))
	}
}

func (b *background) run() {
	defer b.timer.Stop()
	for {
		select {
		case <-b.stopped:
			return
		case <-b.timer.C:
		case <-b.finished:
		}
		b.vm.lock.take()
		b.runDue()
		b.vm.lock.release()
		b.vm.reports.deliver()
	}
}

// runDue runs the work that is due. It checks again once it holds the VM, since a call may have done the work
// meanwhile.
func (b *background) runDue() {
	vm, in := b.vm, b.instance
	if vm.background != b || vm.closing.Load() || vm.pooled.Load() && vm.tainted.Load() {
		return
	}
	if !isDue(in) {
		b.schedule()
		return
	}
	vm.report(vm.runLocked(context.Background(), false, func(ctx context.Context) error {
		if in.RunDue == nil {
			return nil
		}
		return in.RunDue(ctx)
	}))
}

// isDue reports whether the engine has timers to fire, or finished tasks to settle.
func isDue(in *bridge.Instance) bool {
	return in.HasFinished() || !in.Due.IsZero() && !in.Due.After(time.Now())
}

// runLeftovers does the work that earlier calls have left and that is now due. It comes before a call, and outside
// that call's timeout. The script's own failures go to OnError, so an error here is one that has ended the VM's
// state, or the caller's context.
func (vm *VM) runLeftovers(ctx context.Context) error {
	in := vm.instance
	if vm.background != nil || !in.Dialect.Promises || in.RunDue == nil || !isDue(in) {
		return nil
	}
	err := vm.withLimits(alarm.WithoutValues(ctx), in.RunDueBeforeCall)
	if err == nil || ctx.Err() != nil || !vm.pooled.Load() || !vm.tainted.Load() {
		return err
	}
	lost := *AsError(err)
	lost.Cause = ErrLost // the call has not begun, so the pool makes it on another VM
	return &lost
}
