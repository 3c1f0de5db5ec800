//go:build !unix && !windows

package proc

import "os/exec"

func checkWords(string, []string) error { return nil }

func start(command *exec.Cmd, _ Command, _ bool) (send func(signal int), err error) {
	return func(int) { _ = command.Process.Kill() }, command.Start()
}
