package bridge

import "sync/atomic"

// progress tells a watcher on another goroutine whether the script is running, or waiting for Go code.
type progress struct {
	// OnWake is called when the script goes on after WakeAfterGo.
	OnWake func()
	// OnAllocation, if set, is called before a large allocation, and may refuse it.
	OnAllocation func(bytes int) error
	// OnGrowth, if set, is called before a large list moves to more memory, and may stop the call.
	OnGrowth func(bytes int) error

	// steps counts, in its upper bits, the changes between script and Go code. Its lowest bit is set in Go code.
	steps     uint32
	wakeAfter atomic.Bool
}

// EnterGo marks the start of Go code that may wait. Its result goes to LeaveGo.
func (p *progress) EnterGo() (before uint32) { return p.step(1) }

// LeaveGo marks the end of that code.
func (p *progress) LeaveGo(before uint32) {
	p.step(before & 1)
	if p.wakeAfter.Load() {
		p.wakeWatcher()
	}
}

// enterScript marks the start of a callback, inside Go code.
func (p *progress) enterScript() (before uint32) {
	before = p.steps
	p.LeaveGo(0)
	return before
}

func (p *progress) step(inGo uint32) (before uint32) {
	before = p.steps
	p.steps = before&^1 + 2 + inGo
	return before
}

func (p *progress) wakeWatcher() {
	if p.wakeAfter.Swap(false) {
		p.OnWake()
	}
}

// WakeAfterGo asks for one call of OnWake. Any goroutine may call it.
func (p *progress) WakeAfterGo() { p.wakeAfter.Store(true) }

// Progress returns a count that changes whenever the script enters or leaves Go code. Any goroutine may call it.
// The count is not atomic, since that would slow every call of a Go function. A racing read of one word gives a
// value that was written (https://go.dev/ref/mem#restrictions), and a sample needs no more.
//
//go:norace
func (p *progress) Progress() (steps uint32, inGo bool) {
	steps = p.steps
	return steps, steps&1 != 0
}

// Allocating announces an allocation by a built-in function. A loop of large ones can take all of the process's
// memory between two samples.
func (p *progress) Allocating(bytes int) error {
	const large = 16 << 10
	if bytes < large || p.OnAllocation == nil {
		return nil
	}
	return p.OnAllocation(bytes)
}
