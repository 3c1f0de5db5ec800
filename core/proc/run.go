package proc

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/sennit/sennit/core/fault"
)

const errNoProgram = syscall.ENOENT

// pipes are made here, and not by exec.Cmd, so that they can be closed under a
// child that has outlived the program and cannot be found to be killed.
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
	err := p.connect(command, c, &result, stop)
	defer closeAll(p.ours)
	if err == nil {
		err = ctx.Err()
	}
	var kill func()
	if err == nil {
		kill, err = start(command, mayUseTerminal)
	}
	closeAll(p.theirs)
	if err != nil && ctx.Err() != nil {
		return Result{}, ctx.Err()
	} else if err != nil {
		return Result{}, cannotRun(c.Words[0], err)
	}

	stopWatching := context.AfterFunc(ctx, func() {
		kill()
		closeAll(p.ours)
	})
	var copying sync.WaitGroup
	for _, work := range p.work {
		copying.Go(work)
	}
	copying.Wait()
	// The program is reaped last, so that its number cannot pass to another before a kill.
	err = command.Wait()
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

func (p *pipes) connect(command *exec.Cmd, c Command, result *Result, stop func(error)) (err error) {
	collect := func(inherited bool, own *os.File, into *[]byte) (*os.File, error) {
		if inherited {
			return own, nil
		}
		return p.add(false, func(from *os.File) {
			var all bytes.Buffer
			var source io.Reader = from
			if c.MaxOutput > 0 {
				source = io.LimitReader(from, int64(c.MaxOutput)+1)
			}
			_, _ = all.ReadFrom(source) // only the end of the context makes it fail
			if c.MaxOutput > 0 && all.Len() > c.MaxOutput {
				stop(fault.New(fault.Limit, "%s printed more than the %d bytes that can be taken at once; have it write to a file",
					fault.Quote(c.Words[0]), c.MaxOutput))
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
		command.Stdout, err = collect(c.Inherit[1], os.Stdout, &result.Stdout)
	}
	if err == nil {
		command.Stderr, err = collect(c.Inherit[2], os.Stderr, &result.Stderr)
	}
	return err
}
