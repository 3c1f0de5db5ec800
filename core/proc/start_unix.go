//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/sennit/sennit/internal/sys/cleanup"
)

func checkWords(string, []string) error { return nil }

// start gives the program a process group, so that one signal ends its children too. At a
// terminal it stays in ours, since a program in another group could not ask for a password there.
func start(command *exec.Cmd, _ Command, mayUseTerminal bool) (send func(signal int), err error) {
	ownGroup := !mayUseTerminal || !hasTerminal()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: ownGroup}
	return func(signal int) {
		if !ownGroup || signal == killSignal { // any other signal must not arrive twice
			cleanup.SignalTree(command.Process.Pid, syscall.Signal(signal))
		}
		if ownGroup {
			_ = syscall.Kill(-command.Process.Pid, syscall.Signal(signal)) // it may have gone already
		}
	}, command.Start()
}

func hasTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	return err == nil && terminal.Close() == nil
}
