package worker

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// turn is one request of the host's, with all the work that it causes, under one context.
type turn struct {
	number uint64
	ctx    context.Context
}

// turnStack tracks the nested requests. It belongs to the goroutine that is talking to the worker.
type turnStack struct {
	turns    []turn // the outermost first
	lastTurn uint64
	// depth counts the requests that have had no reply yet.
	depth int
	// nesting says that the next callback opens the innermost turn.
	nesting bool
	// leftovers holds the failures that the worker has reported for Config.OnError.
	leftovers []*failure
	// unwound is what the latest reply said of how the script came to its end.
	unwound  bool
	instance *bridge.Instance
}

// supervisor runs a callback that has its own context in a new turn, which can be interrupted separately.
type supervisor struct{ *machine }

func (supervisor) CallbackFailed() {}
func (supervisor) AllowUnwinding() {}

func (s supervisor) Nest(ctx context.Context, work func(context.Context) error) error {
	p := s.process
	ctx, finish := alarm.Within(p.turns[0].ctx, ctx)
	defer finish()
	number := p.beginTurn(ctx)
	defer p.endTurn()
	p.nesting = true
	defer func() { p.nesting = false }()
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() { p.interruptTurn(number, finished) })()
	err := work(ctx)
	if p.turns[0].ctx.Err() != nil {
		<-ctx.Done() // the call's end may have stopped the work a moment before it ends ctx
	}
	if err != nil && ctx.Err() != nil && !p.hasEnded() {
		return script.Stopped(ctx)
	}
	return err
}

func (p *process) beginTurn(ctx context.Context) (number uint64) {
	p.lastTurn++
	p.turns = append(p.turns, turn{p.lastTurn, ctx})
	return p.lastTurn
}

func (p *process) endTurn() {
	p.turns[len(p.turns)-1] = turn{}
	p.turns = p.turns[:len(p.turns)-1]
}

// endedTurn returns the number of the outermost turn, or else the innermost, if its context has ended.
func (p *process) endedTurn() uint64 {
	for _, t := range []turn{p.turns[0], p.turns[len(p.turns)-1]} {
		if t.ctx.Err() != nil {
			return t.number
		}
	}
	return 0
}
