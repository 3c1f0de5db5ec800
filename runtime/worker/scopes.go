package worker

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// scope is the work that runs under one context: a request of the host's, or a callback inside it that has a context of
// its own. The host interrupts a scope by its number.
type scope struct {
	number uint64
	ctx    context.Context
}

// scopeStack tracks the nested requests. It belongs to the goroutine that is talking to the worker.
type scopeStack struct {
	scopes    []scope // the outermost first
	lastScope uint64
	// depth counts the requests that have had no reply yet.
	depth int
	// nesting says that the worker has yet to hear of the innermost scope, so the next request must carry its number.
	nesting bool
	// leftovers holds the failures that the worker has reported for Config.OnError.
	leftovers []*failure
	// unwound is the field Unwound of the latest reply.
	unwound  bool
	instance *bridge.Instance
}

// supervisor runs a callback that has its own context in a new scope, which can be interrupted separately.
type supervisor struct{ *machine }

func (supervisor) CallbackFailed() {}
func (supervisor) AllowUnwinding() {}

func (s supervisor) Nest(ctx context.Context, work func(context.Context) error) error {
	p := s.process
	ctx, finish := alarm.Within(p.scopes[0].ctx, ctx)
	defer finish()
	number := p.beginScope(ctx)
	defer p.endScope()
	p.nesting = true
	defer func() { p.nesting = false }()
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() { p.interruptScope(number, finished) })()
	err := work(ctx)
	if p.scopes[0].ctx.Err() != nil {
		<-ctx.Done() // the call's end may have stopped the work a moment before it ends ctx
	}
	if err != nil && ctx.Err() != nil && !p.hasEnded() {
		return script.Stopped(ctx)
	}
	return err
}

func (p *process) beginScope(ctx context.Context) (number uint64) {
	p.lastScope++
	p.scopes = append(p.scopes, scope{p.lastScope, ctx})
	return p.lastScope
}

func (p *process) endScope() {
	p.scopes[len(p.scopes)-1] = scope{}
	p.scopes = p.scopes[:len(p.scopes)-1]
}

// endedScope returns the number of the outermost scope, or else the innermost, if its context has ended.
func (p *process) endedScope() uint64 {
	for _, s := range []scope{p.scopes[0], p.scopes[len(p.scopes)-1]} {
		if s.ctx.Err() != nil {
			return s.number
		}
	}
	return 0
}
