package worker

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// executable is the running program even after its file has been replaced.
func executable() (string, error) {
	const link = "/proc/self/exe"
	if _, err := os.Stat(link); err != nil {
		return os.Executable()
	}
	return link, nil
}

func startConfined(command *exec.Cmd, _ Limits) (release func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return func() {}, command.Start()
}

// residentBytes leaves out the pages of the executable, which are shared.
func residentBytes(pid int) int64 {
	var size, resident, shared int64
	if text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)); err == nil {
		_, _ = fmt.Sscan(string(text), &size, &resident, &shared) // zeros if it has just ended
	}
	return (resident - shared) * int64(os.Getpagesize())
}
