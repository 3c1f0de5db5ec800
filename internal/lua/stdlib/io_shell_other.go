//go:build !windows

package stdlib

import "os/exec"

func shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
