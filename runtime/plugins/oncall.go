package plugins

import (
	"context"
	"sync/atomic"
	"time"
)

// CallInfo describes one call of a hook, for Config.OnCall.
type CallInfo struct {
	// Plugin is the plugin's name, and Hook is the hook's as the host has spelled it.
	Plugin, Hook string
	// Wall is how long the caller waited. CPU is the processor time that the plugin used, as script.Config.MaxCPU counts
	// it. Both include the start of a VM, if the call needed one.
	Wall, CPU time.Duration
	// Err is the call's failure, or nil.
	Err error
}

// cpuKey finds, in a call's context, the sum of the processor time that one version's VMs use for it.
type cpuKey struct{ version *version }

// cpuKey returns the bridge.Instance.CPUKey of the version's VMs.
func (v *version) cpuKey() any {
	if v.set.config.OnCall == nil {
		return nil
	}
	return cpuKey{v}
}

// timedCall is the context of a call that OnCall is to hear of.
type timedCall struct {
	context.Context
	version *version
	cpu     atomic.Int64
}

func (c *timedCall) Value(key any) any {
	if key == (cpuKey{c.version}) {
		return &c.cpu
	}
	return c.Context.Value(key)
}

// call calls a hook, and tells OnCall. The caller must hold the version.
func call[R any](ctx context.Context, v *version, hook, export string, args []any) (R, error) {
	onCall := v.set.config.OnCall
	if onCall == nil {
		return callExport[R](ctx, v, export, args)
	}
	timed, began := &timedCall{Context: ctx, version: v}, time.Now()
	value, err := callExport[R](timed, v, export, args)
	info := CallInfo{Plugin: v.name, Hook: hook, Wall: time.Since(began), CPU: time.Duration(timed.cpu.Load()), Err: err}
	runHandler(func() { onCall(info) })
	return value, err
}
