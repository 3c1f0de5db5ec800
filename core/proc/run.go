package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
)

const (
	errNoProgram = syscall.ENOENT
	killSignal   = 9
)

// pipes holds the pipes to a program. They are made here, and not by exec.Cmd, so that we can close them even if a
// child of the program has outlived it, still holds them, and cannot be found to be killed.
type pipes struct {
	ours, theirs []*os.File
	work         []func()
}

func (p *pipes) add(toProgram bool, use func(ours *os.File)) (theirs *os.File, err error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	if toProgram {
		ours, theirs = theirs, ours
	}
	p.ours, p.theirs = append(p.ours, ours), append(p.theirs, theirs)
	p.work = append(p.work, func() { use(ours) })
	return theirs, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}

func run(parent context.Context, command *exec.Cmd, c Command, mayUseTerminal bool) (Result, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	var result Result
	var p pipes
	reached, reach := context.WithCancelCause(context.Background())
	defer reach(nil)
	err := p.connect(command, c, &result, stop, reach)
	defer closeAll(p.ours)
	if err == nil {
		err = ctx.Err()
	}
	var send func(signal int)
	if err == nil {
		send, err = start(command, c, mayUseTerminal)
	}
	closeAll(p.theirs)
	if err != nil && ctx.Err() != nil {
		return Result{}, ctx.Err()
	} else if err != nil {
		return Result{}, cannotRun(c.Words[0], err)
	}

	stopWatching := context.AfterFunc(ctx, func() {
		send(killSignal)
		closeAll(p.ours)
	})
	stopCutoff := context.AfterFunc(reached, func() {
		send(cmp.Or(c.Cutoff.Signal, killSignal))
		closeAll(p.ours)
	})
	if c.Cutoff.After > 0 {
		defer time.AfterFunc(c.Cutoff.After, func() { reach(errors.New("timeout")) }).Stop()
	}
	var copying sync.WaitGroup
	for _, work := range p.work {
		copying.Go(work)
	}
	copying.Wait()
	// The program is reaped last, so that the system cannot give its process id to another while we may still kill it.
	err = command.Wait()
	if !stopCutoff() {
		result.CutOff = context.Cause(reached).Error()
	}
	switch finished := stopWatching(); {
	case !finished && parent.Err() != nil:
		return Result{}, parent.Err()
	case !finished:
		return Result{}, context.Cause(ctx)
	case command.ProcessState == nil:
		return Result{}, cannotRun(c.Words[0], err)
	}
	result.Status = command.ProcessState.ExitCode()
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		const firstSignalStatus = 128
		result.Signal = int(status.Signal())
		result.Status = firstSignalStatus + result.Signal
	}
	return result, nil
}

func (p *pipes) connect(command *exec.Cmd, c Command, result *Result, stop, reach func(error)) (err error) {
	collect := func(descriptor int, name string, own *os.File, into *[]byte) (io.Writer, error) {
		if c.Inherit[descriptor] {
			return own, nil
		} else if c.Discard[descriptor-1] {
			return nil, nil // which exec.Cmd takes for the null device
		}
		return p.add(false, func(from *os.File) {
			var all bytes.Buffer
			var source io.Reader = from
			cutoff := c.Cutoff.Output[descriptor-1]
			if limit := min(cmp.Or(c.MaxOutput, cutoff), cmp.Or(cutoff, c.MaxOutput)); limit > 0 {
				source = io.LimitReader(from, int64(limit)+1)
			}
			_, _ = all.ReadFrom(source) // only the end of the context or the cutoff makes it fail
			if cutoff > 0 && all.Len() > cutoff {
				reach(errors.New(name))
			} else if c.MaxOutput > 0 && all.Len() > c.MaxOutput {
				stop(fault.New(fault.Limit, "%s printed more than the %d bytes that can be taken at once; "+
					"have it write to a file", fault.Quote(c.Words[0]), c.MaxOutput))
			}
			*into = all.Bytes()
		})
	}
	if c.Inherit[0] {
		command.Stdin = os.Stdin
	} else if len(c.Input) > 0 {
		command.Stdin, err = p.add(true, func(to *os.File) {
			_, _ = to.Write(c.Input) // a program need not read all of its input
			_ = to.Close()
		})
	}
	if err == nil {
		command.Stdout, err = collect(1, "stdout", os.Stdout, &result.Stdout)
	}
	if err == nil {
		command.Stderr, err = collect(2, "stderr", os.Stderr, &result.Stderr)
	}
	return err
}
