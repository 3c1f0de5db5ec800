package worker

import (
	"cmp"
	"os"
	"os/signal"
	"syscall"

	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// The host runs a script's programs, under its own grant, since a sandboxed worker can start none.

// maxProgramRequests is apart from maxRequests, since these may wait for ever. A script waits for a program and for
// each of its pipes, and each wait may need a second request to end it.
const maxProgramRequests = 10 * fileop.MaxPrograms

// ControlProgram has the host perform the request.
func (c *fileClient) ControlProgram(r fileop.ProgramRequest) (fileop.ProgramResult, error) {
	answer, err := c.ask(&sideMessage{Verb: controlProgram, Program: &r})
	if err != nil || answer.Controlled == nil {
		return fileop.ProgramResult{}, err
	}
	if r.Op == fileop.Listen && r.Flag && answer.Controlled.Flag {
		// A signal for the whole group must not end the worker before the host has passed it on.
		signal.Notify(leftToHost, syscall.Signal(r.Signal))
	}
	return *answer.Controlled, nil
}

// leftToHost takes the signals that only the host acts on. Nothing reads it.
var leftToHost = make(chan os.Signal, 1)

func (s *fileServer) controlProgram(request, answer *sideMessage) (err error) {
	r := *request.Program
	*request = sideMessage{ID: request.ID} // a request that waits must hold no more than it needs
	if r.Op != fileop.StartProgram {
		r.Command = nil
	} else if r.Command != nil {
		const largest = maxMessage/2 - chunkSize
		r.Command.MaxOutput = min(cmp.Or(max(r.Command.MaxOutput, 0), largest), largest)
	}
	for i, redirect := range r.Redirects {
		if redirect.Kind == fileop.ToFile {
			descriptor, _ := s.descriptor(&sideMessage{Handle: uint64(redirect.Number)}) // without one, the start fails
			r.Redirects[i].Open(descriptor)
		}
	}
	answer.Controlled = new(fileop.ProgramResult)
	*answer.Controlled, err = s.programs.Do(s.granted, r)
	return err
}

// Home returns the path from which the host takes relative ones.
func (c *fileClient) Home() (string, error) {
	answer, err := c.ask(&sideMessage{Verb: homeFolder})
	return answer.Path, err
}

func (s *fileServer) home(answer *sideMessage) (err error) {
	answer.Path = pathname.Sandbox
	if withHome, ok := s.granted.(interface{ Home() (string, error) }); ok {
		answer.Path, err = withHome.Home()
	}
	return err
}
