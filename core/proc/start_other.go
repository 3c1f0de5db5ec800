//go:build !unix && !windows

package proc

import "os/exec"

func checkWords([]string) error { return nil }

func start(command *exec.Cmd, _ bool) (kill func(), err error) {
	return func() { _ = command.Process.Kill() }, command.Start()
}
