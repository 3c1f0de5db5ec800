//go:build unix && !linux

package worker

import (
	"os"
	"os/exec"
)

// These systems offer nothing more than the worker's own watchdog and its closed pipe.

func executable() (string, error) { return os.Executable() }
func residentBytes(int) int64     { return 0 }

func startConfined(command *exec.Cmd, _ Limits) (release func(), err error) {
	return func() {}, command.Start()
}
