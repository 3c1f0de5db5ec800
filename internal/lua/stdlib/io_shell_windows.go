package stdlib

import (
	"os/exec"
	"syscall"
)

// shell passes the line as it is, since cmd does not follow the quoting that Go would add.
func shell(line string) *exec.Cmd {
	command := exec.Command("cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + line + `"`}
	return command
}
