package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// Finish gives the program its Input, collects its output within MaxOutput and the Cutoff, waits for it and closes it.
// When ctx ends, the program and its children are killed, and the error is the context's.
func (p *Process) Finish(parent context.Context) (Result, error) {
	defer p.Close()
	c := p.asked
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	reached, reach := context.WithCancelCause(context.Background())
	defer reach(nil)
	stopWatching := context.AfterFunc(ctx, p.Close)
	stopCutoff := context.AfterFunc(reached, func() {
		p.signalTree(cmp.Or(c.Cutoff.Signal, killSignal))
		p.closePipes()
	})
	if c.Cutoff.After > 0 {
		defer time.AfterFunc(c.Cutoff.After, func() { reach(errors.New("timeout")) }).Stop()
	}
	var copying sync.WaitGroup
	var stdout, stderr []byte
	copying.Go(func() { stdout = p.collect(1, "stdout", stop, reach) })
	copying.Go(func() { stderr = p.collect(2, "stderr", stop, reach) })
	if input := p.Input(); input != nil {
		_, _ = input.Write(c.Input) // a program need not read all of its input
		p.ClosePipe(0)
	}
	copying.Wait()
	result, err := p.Wait()
	result.Stdout, result.Stderr = stdout, stderr
	if !stopCutoff() {
		result.CutOff = context.Cause(reached).Error()
	}
	if !stopWatching() {
		return Result{}, cmp.Or(parent.Err(), context.Cause(ctx))
	}
	p.closePipes()
	return result, err
}

func (p *Process) collect(stream int, name string, stop, reach func(error)) []byte {
	if p.pipes[stream].file == nil {
		return nil
	}
	var all bytes.Buffer
	var source io.Reader = p.pipes[stream].file
	most, cutoff := p.asked.MaxOutput, p.asked.Cutoff.Output[stream-1]
	if limit := min(cmp.Or(most, cutoff), cmp.Or(cutoff, most)); limit > 0 {
		source = io.LimitReader(source, int64(limit)+1)
	}
	_, _ = all.ReadFrom(source) // only the end of the context or the cutoff makes it fail
	if cutoff > 0 && all.Len() > cutoff {
		reach(errors.New(name))
	} else if most > 0 && all.Len() > most {
		stop(fault.New(fault.Limit, "%s printed more than the %d bytes that can be taken at once; "+
			"have it write to a file", fault.Quote(p.asked.Words[0]), most))
	}
	return all.Bytes()
}
