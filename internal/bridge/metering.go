package bridge

import "context"

// Meter measures the processor time of a VM's calls. It must hear of each wait, and of each change of goroutine.
type Meter interface {
	// Pause marks the start of a Go function or a wait. Its result goes to Resume.
	Pause(standard bool) (paused int)
	// Unpin is Pause for the host's code, and may be called on any goroutine.
	Unpin() (paused int)
	Resume(paused int)
	// Callback runs a callback inside the running call, on any goroutine.
	Callback(run func() error) error
	// Leftover keeps the work that an earlier call has left from using the running call's time.
	Leftover(context.Context) (_ context.Context, finish func())
}

// metering is the part of an Instance that serves its Meter.
type metering struct {
	// Meter is nil unless calls are metered.
	Meter Meter
	// CPUKey, if set, has calls metered. A call whose context has an *atomic.Int64 under this key adds its nanoseconds of
	// processor time to that.
	CPUKey any
	// function is the one that the script is calling, or nil. It is kept only for a Meter.
	function *Function
}

// Unpin must come before each call of the host's code that is not inside RunGo, such as its Write or Close, and repin
// after it. A metered call is locked to its thread, which that code must not notice. Any goroutine may call it.
func (m *metering) Unpin() (repin func()) {
	meter := m.Meter
	if meter == nil {
		return func() {}
	}
	paused := meter.Unpin()
	return func() { meter.Resume(paused) }
}

func (m *metering) setFunction(fn *Function) (outer *Function) {
	outer, m.function = m.function, fn
	return outer
}

// runMetered is RunGo for an instance that has a Meter.
func runMetered[R any](in *Instance, call func() (R, error), objects []*Object) (R, error) {
	switch fn := in.function; {
	case len(objects) > 0:
		defer in.Meter.Resume(in.Meter.Pause(objects[0].Class.Serial))
	case fn == nil || !fn.Computes:
		defer in.Meter.Resume(in.Meter.Pause(fn != nil && fn.Standard))
	}
	return runUnlocked(in, call, objects)
}

// meterCallback runs a callback inside the running call.
func (m *metering) meterCallback(run func() error) error {
	if m.Meter == nil {
		return run()
	}
	defer m.setFunction(m.setFunction(nil))
	return m.Meter.Callback(run)
}
