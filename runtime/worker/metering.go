package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/runtime/internal/alarm"
)

// The worker times a metered call as the host would in-process, and its reply has the result. At MaxCPU it stops the
// script and tells the host, which ends the call's context, and kills a worker that does not stop.

// metering is the host's account of one worker's processor time.
type metering struct {
	// meter is the VM's, from its first metered call. The side link reads it too.
	meter atomic.Pointer[alarm.Meter]
	// charged is the sum for all the calls so far, and began is when the latest did.
	charged time.Duration
	began   time.Time
}

// beginMetering reports whether the outermost request that is about to be sent is metered.
func (p *process) beginMetering() bool {
	meter, _ := p.instance.Meter.(*alarm.Meter)
	if !meter.InCall() {
		return false
	}
	p.meter.Store(meter)
	p.began = time.Now()
	return true
}

func (p *process) charge(used time.Duration) {
	if meter := p.meter.Load(); meter.InCall() && used > 0 {
		p.charged += used
		meter.Charge(used)
	}
}

// chargeLastCall estimates the time of a call that the worker has not survived. The worker must have ended.
func (p *process) chargeLastCall() {
	if state := p.command.ProcessState; state != nil && !p.began.IsZero() {
		p.charge(min(state.UserTime()+state.SystemTime()-p.charged, time.Since(p.began)))
	}
}

// passedCPU runs on a goroutine of the side link. The worker does not end the call until it has returned.
func (p *process) passedCPU() {
	if meter := p.meter.Load(); meter != nil {
		meter.Exceed()
	}
}

// handleMetered is handle for an outermost request whose processor time the host wants.
func (c *child) handleMetered(ctx context.Context, request, answer *message) error {
	if c.meter == nil {
		c.meter = alarm.NewMeter(c.maxCPU, false)
		c.instance.Meter = c.meter
	}
	c.meter.Begin(ctx, alarm.AbortFunc(func() {
		c.scopes.interrupt(request.Scope)
		_, _ = c.side.ask(&sideMessage{Verb: passedCPU}) // this fails only if the host has gone
	}))
	defer func() { answer.CPU, _ = c.meter.End() }()
	return c.handle(ctx, request, answer)
}

// unmetered runs work that an in-process VM does outside its calls.
func (c *child) unmetered(work func()) {
	if c.meter != nil {
		defer c.meter.Resume(c.meter.Pause(false))
	}
	work()
}
