package worker

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// grace is how long an interrupted script has to stop by itself.
const grace = 200 * time.Millisecond

// within does one call's work, interrupting and then killing the worker if ctx ends first.
func (p *process) within(ctx context.Context, work func() error) error {
	p.scope.Store(p.beginScope(ctx))
	defer p.endScope()
	p.memory.enter()
	p.alarm.Arm(ctx)
	err := func() (err error) {
		defer func() {
			if recovered := recover(); recovered != nil { // from the host's own writer or conversion
				cause, _ := recovered.(error)
				p.kill(lost(fault.Panic, cause, "a Go function panicked: %v", recovered))
				err = p.exitError()
			}
			p.finished <- struct{}{}
			if !p.alarm.Disarm() || len(p.finished) > 0 {
				<-p.finished
			}
			p.memory.leave()
		}()
		return work()
	}()
	if isGarbled(err) {
		p.kill(protocolError(err))
		return p.exitError()
	}
	if late := p.lateFailure; late != nil {
		p.lateFailure = nil
		failure := script.AsError(stdio.CannotPrint(late))
		if err != nil {
			failure.Dropped = script.AsError(err).Dropped
		}
		return failure
	}
	if err == nil || ctx.Err() == nil {
		return err
	}
	failed, stopped := script.AsError(err), script.Stopped(ctx)
	if errors.Is(err, errOverdue) {
		stopped.Message += ", and had to be killed"
		stopped.Cause = errors.Join(stopped.Cause, script.ErrLost)
	} else if failed.Code != script.Canceled && !errors.Is(err, context.Canceled) {
		return err
	}
	stopped.Dropped = failed.Dropped
	stopped.File, stopped.Line, stopped.Column, stopped.Source, stopped.Stack = failed.File, failed.Line, failed.Column,
		failed.Source, failed.Stack
	return stopped
}

var errOverdue = errors.New("the worker did not stop when told to")

// interrupt runs on the alarm's goroutine.
func (p *process) interrupt() { p.interruptScope(p.scope.Load(), p.finished) }

// interruptScope interrupts a scope, and kills the worker if the scope does not end in time. Time that the worker
// spends waiting for one slow Go function does not count.
func (p *process) interruptScope(number uint64, finished <-chan struct{}) {
	go p.side.send(&sideMessage{Verb: interrupt, ID: number}) //nolint:errcheck // a worker that cannot be told is killed
	const graceChecks = 10
	ticker := time.NewTicker(grace / graceChecks)
	defer ticker.Stop()
	for late := 0; late < graceChecks; {
		select {
		case <-finished:
			return
		case <-ticker.C:
			if !p.waiting.Load() || p.entered.Swap(false) {
				late++
			}
		}
	}
	p.kill(lost(fault.Limit, errOverdue, "%v", errOverdue))
	<-finished
}

// request sends m and serves the worker's own requests until the reply comes.
// It returns the reply even if that holds a failure.
func (p *process) request(m *message) (*message, error) {
	switch {
	case p.nesting:
		m.Scope, m.Position, p.nesting = p.scopes[len(p.scopes)-1].number, p.instance.Position(p.instance.Caller()), false
	case p.depth == 0:
		m.Scope, m.Metered = p.scope.Load(), m.Verb != start && p.beginMetering()
		if deadline, bounded := p.scopes[0].ctx.Deadline(); bounded {
			m.Deadline = deadline.UnixNano()
		}
	}
	p.depth++
	defer func() { p.depth-- }()
	p.waiting.Store(false)
	defer p.waiting.Store(true)
	err := p.main.send(m)
	if refusal, ok := err.(*fault.Error); ok {
		return nil, refusal
	}
	if err != nil && m.Verb == call { // it died while idle, so a pool can safely try another
		died := p.exitError()
		died.Cause = script.ErrLost
		return nil, died
	}
	for err == nil {
		received := new(message)
		err = p.main.receive(received)
		if err == nil && received.Verb == reply {
			p.leftovers, p.unwound, p.instance.Due = received.Leftovers, received.Unwound, time.Time{}
			p.charge(received.CPU)
			if received.Due != 0 {
				p.instance.Due = time.Unix(0, received.Due)
			}
			if received.Failure != nil {
				return received, received.Failure.decode(&p.host.Errors)
			}
			return received, nil
		} else if err == nil {
			err = p.serve(received)
		}
	}
	if isGarbled(err) {
		p.kill(protocolError(err))
	}
	return nil, p.exitError()
}

func (p *process) serve(request *message) error {
	switch {
	case request.Verb == invoke && request.Values != nil:
		p.entered.Store(true)
		p.waiting.Store(true)
		values := p.callGo(request)
		p.waiting.Store(false)
		answer := &message{Values: values}
		if values.Failure != nil {
			answer.Scope = p.endedScope()
		}
		err := p.main.send(answer)
		if refusal, ok := err.(*fault.Error); ok {
			return p.main.send(&message{Values: &wire.Message{Failure: p.host.Encode(refusal)}})
		}
		return err
	case request.Verb == writeStdout || request.Verb == writeStderr:
		return p.write(p.outputs[request.Verb-writeStdout], request)
	}
	return wire.ErrGarbled
}

// callGo hides the running call's context values from work that an earlier call has left.
func (p *process) callGo(request *message) *wire.Message {
	if request.Flag {
		defer p.instance.Restore(p.instance.ActFor(0, alarm.WithoutValues(p.scopes[0].ctx)))
	}
	return p.host.Serve(request.Values)
}

// write passes output to the host's writer. If the worker is not waiting for the reply, a failure ends the
// call.
func (p *process) write(out io.Writer, request *message) error {
	if request.Level != nil {
		out = stdio.At(out, *request.Level)
	}
	var err error
	if request.Text != "" && out != nil && p.lateFailure == nil {
		_, err = io.WriteString(out, request.Text)
	}
	if request.Flag {
		return p.main.send(&message{Values: &wire.Message{Failure: p.host.Encode(err)}})
	}
	if err != nil {
		p.lateFailure = err
		return p.side.send(&sideMessage{Verb: interrupt, ID: p.scope.Load()})
	}
	return nil
}

// invoke is the wire.Transport.
func (p *process) invoke(values *wire.Message) (*wire.Message, error) {
	if p.hasEnded() {
		return nil, p.exitError()
	}
	answer, err := p.request(&message{Verb: invoke, Values: values})
	switch {
	case err != nil:
		return nil, err
	case answer.Values == nil:
		return nil, wire.ErrGarbled
	}
	return answer.Values, nil
}
