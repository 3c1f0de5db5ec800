//go:build unix

package cleanup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// KillTree ends a process and its descendants.
func KillTree(process *os.Process) {
	if process.Signal(syscall.Signal(0)) == nil { // the number of one that has been waited for may be another's
		SignalTree(process.Pid, syscall.SIGKILL)
	}
}

// Signal sends a signal to a process, or for a negative pid, to a group.
func Signal(pid int, signal syscall.Signal) error { return syscall.Kill(pid, signal) }

// SignalTree sends a signal to a process and its descendants, including those that have left its process group. It
// stops each process before it lists the children, so that none can start another meanwhile.
func SignalTree(pid int, signal syscall.Signal) {
	if syscall.Kill(pid, syscall.SIGSTOP) != nil {
		return
	}
	for _, child := range strings.Fields(childrenOf(strconv.Itoa(pid))) {
		if number, err := strconv.Atoi(child); err == nil {
			SignalTree(number, signal)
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
