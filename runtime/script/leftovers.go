package script

import (
	"context"
	"time"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// isDue reports whether the engine has timers to fire, or finished tasks to settle.
func isDue(in *bridge.Instance) bool {
	return in.HasFinished() || !in.Due.IsZero() && !in.Due.After(time.Now())
}

// runLeftovers does the work that earlier calls have left and that is now due. It comes before a call, and outside
// that call's timeout. The script's own failures go to OnError, so an error here is one that has ended the VM's
// state, or the caller's context.
func (vm *VM) runLeftovers(ctx context.Context) error {
	in := bridge.Of(vm.machine.Instance())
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
