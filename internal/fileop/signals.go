package fileop

import (
	"os"
	"sync/atomic"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

// SignalSource passes this process's signals to a script.
type SignalSource interface {
	// Listen says whether the script has a listener for a signal.
	Listen(signal int, on bool)
	// Next waits for such a signal. It returns 0 once the script has ended.
	Next() int
	// StopBy stops the script if the signal would end the process, and reports whether it has.
	StopBy(signal int) bool
}

// Signals is set only by the sennit command, while it runs a script. The signals of any other host are its own.
var Signals atomic.Pointer[SignalSource]

// doSignals gives the process's signals only to a script that may run any program.
func (ps *Programs) doSignals(granted *Local, r ProgramRequest) (result ProgramResult, err error) {
	var source SignalSource
	if offered := Signals.Load(); offered != nil && granted.Programs.All {
		source = *offered
	}
	switch {
	case r.Op == Kill && source != nil && r.Flag && r.Pid == os.Getpid() && source.StopBy(r.Signal):
		result.Flag = true
	case r.Op == Kill:
		err = ps.kill(r.Pid, r.Signal, r.Flag && granted.Programs.All)
	case source == nil:
	case r.Op == Listen:
		source.Listen(r.Signal, r.Flag)
		result.Flag = true
	case r.Op == NextSignal:
		result.Signal = source.Next()
	case r.Op == Identify:
		result.Pid, result.Parent = os.Getpid(), os.Getppid()
	}
	return result, err
}

// kill takes a negative pid for a group, as the system's call does.
func (ps *Programs) kill(pid, signal int, mayReachAny bool) error {
	for _, p := range ps.all() {
		if p.Pid() == pid || p.Pid() == -pid && !mayReachAny {
			return cannotSignal(p.Signal(signal, pid < 0))
		}
	}
	if !mayReachAny {
		return fault.New(fault.Denied, "a script may signal only the programs that it is running").
			Advise(fault.Grant, "; the host can grant more with std.AllPrograms and Config.Trusted")
	}
	return cannotSignal(cleanup.Signal(pid, syscall.Signal(signal)))
}

func cannotSignal(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.IO, "cannot send the signal: %v", err).Because(err)
}
