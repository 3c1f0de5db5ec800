//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/sennit/sennit/internal/sys/cleanup"
)

func checkWords(string, []string) error { return nil }

// start gives the program a process group, so that one signal ends its children too. At a
// terminal it stays in ours, since a program in another group could not ask for a password there.
func start(command *exec.Cmd, c Command, mayUseTerminal bool) (signalTree func(signal int), err error) {
	ownGroup := c.Detached || !mayUseTerminal || !hasTerminal()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: ownGroup && !c.Detached, Setsid: c.Detached}
	return func(signal int) {
		if !ownGroup && signal == int(syscall.SIGINT) && signal == int(cleanup.StopSignal.Load()) {
			return // the terminal has sent Ctrl-C to our whole group, and many programs give up at a second one
		}
		pid := command.Process.Pid
		reaped := errors.Is(signalOne(command.Process, 0), os.ErrProcessDone)
		if !reaped && (!ownGroup || signal == killSignal) { // any other signal must not arrive twice
			cleanup.SignalTree(pid, syscall.Signal(signal))
		}
		// The system gives no other process the number while the group has a member.
		if ownGroup && (!reaped || syscall.Kill(pid, 0) == syscall.ESRCH) {
			_ = syscall.Kill(-pid, syscall.Signal(signal)) // it may have gone already
		}
	}, command.Start()
}

func signalOne(process *os.Process, signal int) error { return process.Signal(syscall.Signal(signal)) }

func hasTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	return err == nil && terminal.Close() == nil
}
