package worker

import (
	"cmp"
	"context"
	"io/fs"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// The host runs a script's programs, under its own grant, since a sandboxed worker can start none.

// maxPrograms bounds the programs that one worker runs at once. It is well under maxRequests, since each program may
// need a second request to kill it, and files need requests too.
const maxPrograms = maxRequests / 4

// Run has the host run a program, and kill it when ctx ends.
func (c *fileClient) Run(ctx context.Context, command proc.Command) (proc.Result, error) {
	select {
	case c.programs <- struct{}{}:
		defer func() { <-c.programs }()
	case <-ctx.Done():
		return proc.Result{}, ctx.Err()
	}
	command.MaxOutput = min(cmp.Or(command.MaxOutput, maxMessage), maxMessage/2-chunkSize)
	prepared, err := c.ask(&sideMessage{Verb: prepareProgram})
	if err != nil {
		return proc.Result{}, err
	}
	release := func() { _, _ = c.ask(&sideMessage{Verb: closeFile, Handle: prepared.Handle}) } // that cannot fail
	defer release()
	defer context.AfterFunc(ctx, release)()
	answer, err := c.ask(&sideMessage{Verb: runProgram, Handle: prepared.Handle, Command: &command})
	if err != nil || answer.Ran == nil {
		return proc.Result{}, cmp.Or(ctx.Err(), err)
	}
	return *answer.Ran, nil
}

// Home returns the path from which the host takes relative ones.
func (c *fileClient) Home() (string, error) {
	answer, err := c.ask(&sideMessage{Verb: homeFolder})
	return answer.Path, err
}

// programSlot is held among the open files, so that closing it kills the program.
type programSlot struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func (*programSlot) Read([]byte) (int, error) { return 0, fs.ErrInvalid }

func (p *programSlot) Close() error {
	p.cancel()
	return nil
}

func (s *fileServer) prepareProgram(ctx context.Context, answer *sideMessage) (err error) {
	slot := new(programSlot)
	slot.ctx, slot.cancel = context.WithCancel(ctx)
	answer.Handle, err = s.keep(&servedFile{reader: slot})
	return err
}

func (s *fileServer) runProgram(request, answer *sideMessage) (err error) {
	file := s.find(request)
	if file == nil || request.Command == nil {
		return context.Canceled
	}
	slot, ok := file.reader.(*programSlot)
	if !ok {
		return fault.New(fault.Argument, "the handle is not a program's")
	}
	runner, ok := s.granted.(interface {
		Run(context.Context, proc.Command) (proc.Result, error)
	})
	if !ok {
		runner = proc.Grant{}
	}
	command := *request.Command
	command.MaxOutput = min(max(command.MaxOutput, 1), maxMessage/2)
	s.programs.RLock()
	defer s.programs.RUnlock()
	answer.Ran = new(proc.Result)
	*answer.Ran, err = runner.Run(slot.ctx, command)
	return err
}

func (s *fileServer) home(answer *sideMessage) (err error) {
	answer.Path = pathname.Sandbox
	if withHome, ok := s.granted.(interface{ Home() (string, error) }); ok {
		answer.Path, err = withHome.Home()
	}
	return err
}
