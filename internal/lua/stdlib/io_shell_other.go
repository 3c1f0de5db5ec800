//go:build !windows

package stdlib

import (
	"os"
	"os/exec"
	"syscall"
)

func shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// systemStatus is what C's system returns: 256 times the exit code, or else the signal that ended the command.
func systemStatus(ended *os.ProcessState) int {
	status, ok := ended.Sys().(syscall.WaitStatus)
	switch {
	case !ok || !status.Signaled():
		return ended.ExitCode() << 8
	case status.CoreDump():
		return int(status.Signal()) | 0x80
	}
	return int(status.Signal())
}
