//go:build !unix

package cleanup

import (
	"os"
	"syscall"
)

// Signal kills a process. The signal 0 only tests that there is one.
func Signal(pid int, signal syscall.Signal) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return syscall.ESRCH
	}
	defer process.Release() //nolint:errcheck // it only closes a handle
	if signal == 0 {
		return nil
	}
	return process.Kill()
}

// KillTree ends only the process itself, since this system gives no way to find its children.
func KillTree(process *os.Process) { _ = process.Kill() } // it may have gone already
