package stdlib

import (
	"os"
	"os/exec"
	"syscall"
)

// shell passes the line as it is, since cmd does not follow the quoting that Go would add. The stock os.execute lets Go
// add it: https://github.com/yuin/gopher-lua/issues/476
func shell(line string) *exec.Cmd {
	command := exec.Command("cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + line + `"`}
	return command
}

// systemStatus is what C's system returns, which on Windows is the exit code itself.
func systemStatus(ended *os.ProcessState) int { return int(int32(ended.ExitCode())) }
