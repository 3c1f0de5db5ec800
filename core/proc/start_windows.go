package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
)

// checkWords refuses arguments that could inject a command. Windows runs a batch file through cmd.exe, which acts on
// these characters however they are quoted.
func checkWords(program string, words []string) error {
	if ending := strings.ToLower(filepath.Ext(program)); ending != ".bat" && ending != ".cmd" {
		return nil
	}
	for _, word := range words[1:] {
		if strings.ContainsAny(word, "\"%!^&|<>()\r\n") {
			return fault.New(fault.Argument,
				"%s is a batch file, and cmd would act on the argument %s; run the program behind it",
				fault.Quote(words[0]), fault.Quote(word))
		}
	}
	return nil
}

// signalOne gives os.ErrProcessDone for a process that has been waited for.
func signalOne(process *os.Process, signal int) (err error) {
	if signal == 0 {
		err = process.Signal(syscall.Signal(0))
	} else {
		err = process.Kill()
	}
	switch {
	case errors.Is(err, syscall.EWINDOWS): // it is running, and there is no signal 0 to send
		return nil
	case errors.Is(err, syscall.EINVAL):
		return os.ErrProcessDone
	}
	return err
}

func start(command *exec.Cmd, c Command, _ bool) (signalTree func(signal int), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{HideWindow: c.HideWindow}
	if c.Detached {
		const detachedProcess = 0x8
		command.SysProcAttr.CreationFlags = detachedProcess | syscall.CREATE_NEW_PROCESS_GROUP
	}
	// A line for cmd itself must arrive as it was written, and not under the quoting of other programs.
	if words := command.Args; strings.EqualFold(filepath.Base(command.Path), "cmd.exe") &&
		len(words) == 5 && slices.Equal(words[1:4], []string{"/d", "/s", "/c"}) {
		command.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + words[4] + `"`
	}
	return func(int) {
		if signalOne(command.Process, 0) != nil { // its number may be another's by now
			return
		}
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run() // it may have gone already
		_ = command.Process.Kill()
	}, command.Start()
}
