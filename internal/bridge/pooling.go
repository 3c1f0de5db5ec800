package bridge

// Package plugins closes the idle VMs of many pools. These types are what it and script.Pool say to each other.

// Occupant is a pool's VM, as the set that counts it sees it.
type Occupant interface {
	// Claim takes the VM from its pool if it is Unused, and then Evict must follow. It never waits. isRecent is asked
	// once no call can reach the VM, and true counts as InCall.
	Claim(isRecent func() bool) Use
	// Seize is Claim for a VM that is in no call, whatever else it has. It queues the reason for the pool's OnError.
	Seize(reason error) bool
	// Evict closes a claimed VM.
	Evict()
	// RunLeftovers starts the due work of a VM that would otherwise keep it until its next call. It never waits.
	RunLeftovers()
	// Substitute is for a VM that has yet to start. It reports whether its call has taken another of the pool instead.
	Substitute() bool
}

// Seat is one VM's place among those that a set may have open.
type Seat interface {
	// Touch notes that the VM has just run.
	Touch()
	// Offer says that the VM is back in its pool. queued says that other calls are waiting for it.
	Offer(queued bool)
	// Leave says that the VM is closed.
	Leave()
}

// Use is what keeps a VM from being idle.
type Use int

// The kinds of Use.
const (
	Unused Use = iota
	InCall
	// HasWork means timers or tasks, or that one of them or a callback is running.
	HasWork
	// HasCallbacks can outlast the host's hold on them, until the next garbage collection.
	HasCallbacks
)

// CurrentUse tells what closing the instance between calls would cut short.
func (in *Instance) CurrentUse() Use {
	if !in.Due.IsZero() {
		return HasWork
	}
	for _, t := range in.unfinished {
		if !t.abandoned && (in.Dialect.Promises || !t.Ready()) {
			return HasWork
		}
	}
	for _, target := range in.targets {
		if target.Value() != nil {
			return HasCallbacks
		}
	}
	return Unused
}
