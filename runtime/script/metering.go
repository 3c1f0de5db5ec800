package script

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// startMeter gives a new machine a meter, if anything needs its processor time.
func (vm *VM) startMeter(instance *bridge.Instance) {
	if vm.config.MaxCPU > 0 || instance.CPUKey != nil {
		vm.meter = alarm.NewMeter(vm.config.MaxCPU, instance.Remote)
		instance.Meter = vm.meter
	}
}

// doMetered is Instance.Do under MaxCPU. ctx is the call's own context, and callers is the one that it was made from.
func (vm *VM) doMetered(callers, ctx context.Context, call alarm.Call, work func(context.Context) error) (err error) {
	instance := vm.instance
	vm.meter.Begin(ctx, call)
	defer func() {
		used, exceeded := vm.meter.End()
		if instance.CPUKey != nil {
			if total, ok := callers.Value(instance.CPUKey).(*atomic.Int64); ok {
				total.Add(int64(used))
			}
		}
		if exceeded {
			err = stoppedFor(vm.meter.Err(), err)
		}
	}()
	return instance.Do(ctx, work)
}

// stoppedFor returns the error of a call that was aborted for a limit. err is what the call ended with, if anything,
// and has the position.
func stoppedFor(limit, err error) *Error {
	stopped := &Error{Code: fault.Limit, Message: limit.Error(), Cause: limit}
	if err != nil {
		at := AsError(err)
		stopped.File, stopped.Line, stopped.Column, stopped.Source = at.File, at.Line, at.Column, at.Source
		stopped.Stack, stopped.Dropped = at.Stack, at.Dropped
	}
	if errors.Is(err, ErrLost) {
		stopped.Cause = errors.Join(limit, ErrLost)
	}
	return stopped
}
