package worker

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// statusOutOfMemory is how a worker's own watchdog ends it.
const statusOutOfMemory = 86

func lost(code fault.Code, cause error, format string, args ...any) *script.Error {
	return &script.Error{Code: code, Message: fmt.Sprintf(format, args...), Cause: errors.Join(script.ErrLost, cause)}
}

func isGarbled(err error) bool { return err != nil && errors.Is(err, wirebind.ErrGarbled) }

func garbled(err error) *script.Error {
	return lost(fault.Panic, nil, "the worker was stopped for breaking the protocol: %.200v", err)
}

func (p *process) outOfMemory() *script.Error {
	if p.limits.Memory < 0 {
		return lost(fault.Limit, nil, "the script asked for more memory than the system has")
	}
	return lost(fault.Limit, nil, "the script passed its memory limit of %s", humanize.IBytes(uint64(p.limits.Memory)))
}

// death waits for a worker whose pipe has broken, and says what ended it.
func (p *process) death() *script.Error {
	select {
	case <-p.ended:
	case <-time.After(10 * grace):
		p.kill(nil)
		<-p.ended
	}
	if reason := p.killedFor.Load(); reason != nil {
		return new(*reason)
	}
	words, state := string(p.lastWords.text), p.command.ProcessState
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(words, phrase) {
				return true
			}
		}
		return false
	}
	switch status, _ := state.Sys().(syscall.WaitStatus); {
	case says("stack overflow", "stack exceeds"):
		return lost(fault.Limit, nil, "the script passed its stack limit of %s", humanize.IBytes(uint64(p.limits.Stack)))
	case state.ExitCode() == statusOutOfMemory || says("out of memory", "cannot allocate memory", "VirtualAlloc"):
		return p.outOfMemory()
	case status.Signaled() && status.Signal() == syscall.SIGPIPE:
		return lost(fault.IO, syscall.EPIPE, "cannot print: %v", syscall.EPIPE)
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	return lost(fault.Panic, nil, "%s", strings.TrimSuffix(fmt.Sprintf("the worker died (%v): %.200s", state, firstLine), ": "))
}
