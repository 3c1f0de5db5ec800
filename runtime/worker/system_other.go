//go:build unix && !linux

package worker

import (
	"os"
	"os/exec"
)

// On these systems the host can neither measure a worker nor have the kernel end it with the host. The worker's own
// watchdog limits its memory, and it exits when its pipe closes.

func executable() (string, error) { return os.Executable() }
func residentBytes(int) int64     { return 0 }

func startConfined(command *exec.Cmd, _ Limits) (release func(), err error) {
	return func() {}, command.Start()
}
