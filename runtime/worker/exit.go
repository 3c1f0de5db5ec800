package worker

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

// statusOutOfMemory is the exit status with which a worker's own watchdog ends it.
const statusOutOfMemory = 86

func lost(code fault.Code, cause error, format string, args ...any) *script.Error {
	return &script.Error{Code: code, Message: fmt.Sprintf(format, args...), Cause: errors.Join(script.ErrLost, cause)}
}

func isGarbled(err error) bool { return err != nil && errors.Is(err, wire.ErrGarbled) }

func protocolError(err error) *script.Error {
	return lost(fault.Panic, nil, "the worker was stopped for breaking the protocol: %.200v", err)
}

func (p *process) outOfMemory() *script.Error {
	if p.limits.Memory < 0 {
		return lost(fault.Limit, nil, "the script asked for more memory than the system has")
	}
	return lost(fault.Limit, nil, "the script passed its memory limit of %s", humanize.IBytes(uint64(p.limits.Memory)))
}

// exitError waits for a worker whose pipe has broken, and returns an error that says why it ended.
func (p *process) exitError() *script.Error {
	select {
	case <-p.ended:
	case <-time.After(10 * grace):
		p.kill(nil)
		<-p.ended
	}
	if reason := p.killedFor.Load(); reason != nil {
		return new(*reason)
	}
	crashText, state := string(p.crashReport.text), p.command.ProcessState
	reportMentions := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(crashText, phrase) {
				return true
			}
		}
		return false
	}
	switch status, _ := state.Sys().(syscall.WaitStatus); {
	case reportMentions("stack overflow", "stack exceeds"):
		return lost(fault.Limit, nil, "the script passed its stack limit of %s", humanize.IBytes(uint64(p.limits.Stack)))
	case state.ExitCode() == statusOutOfMemory ||
		reportMentions("out of memory", "cannot allocate memory", "VirtualAlloc"):
		return p.outOfMemory()
	case status.Signaled() && status.Signal() == syscall.SIGPIPE:
		return lost(fault.IO, syscall.EPIPE, "cannot print: %v", syscall.EPIPE)
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(crashText), "\n")
	return lost(fault.Panic, nil, "%s", strings.TrimSuffix(fmt.Sprintf("the worker died (%v): %.200s", state, firstLine),
		": "))
}
