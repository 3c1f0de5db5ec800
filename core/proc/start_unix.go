//go:build unix

package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

func checkWords(string, []string) error { return nil }

// start gives the program a process group, so that one signal ends its children too. At a
// terminal it stays in ours, since a program in another group could not ask for a password there.
func start(command *exec.Cmd, _ Command, mayUseTerminal bool) (send func(signal int), err error) {
	ownGroup := !mayUseTerminal || !hasTerminal()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: ownGroup}
	return func(signal int) {
		if !ownGroup || signal == killSignal { // any other signal must not arrive twice
			signalTree(command.Process.Pid, syscall.Signal(signal))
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

// signalTree also finds the children that have left the group. It stops each process first, so that none starts
// another meanwhile.
func signalTree(pid int, signal syscall.Signal) {
	if syscall.Kill(pid, syscall.SIGSTOP) != nil {
		return
	}
	for _, child := range strings.Fields(childrenOf(strconv.Itoa(pid))) {
		if number, err := strconv.Atoi(child); err == nil {
			signalTree(number, signal)
		}
	}
	_ = syscall.Kill(pid, signal) // it may have gone already
	_ = syscall.Kill(pid, syscall.SIGCONT)
}

func childrenOf(pid string) string {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	if len(lists) == 0 {
		listed, _ := exec.Command("pgrep", "-P", pid).Output() // it fails if there are none
		return string(listed)
	}
	var children strings.Builder
	for _, list := range lists {
		listed, _ := os.ReadFile(list) // the thread may have ended
		children.Write(append(listed, ' '))
	}
	return children.String()
}
