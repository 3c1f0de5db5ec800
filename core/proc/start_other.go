//go:build !unix && !windows

package proc

import (
	"os"
	"os/exec"
)

func signalOne(process *os.Process, _ int) error { return process.Kill() }

func checkWords(string, []string) error { return nil }

func start(command *exec.Cmd, _ Command, _ bool) (signalTree func(signal int), err error) {
	return func(int) { _ = command.Process.Kill() }, command.Start()
}
