package worker

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// launch starts the child. direct holds the standard streams that the Config hands over, and pipes the child's ends.
func (p *process) launch(trusted bool, direct [3]*os.File, pipes []*os.File) error {
	self, err := executable()
	if err != nil {
		return err
	}
	command := &exec.Cmd{Path: self, Args: []string{self}, Env: childEnvironment(trusted, p.limits)}
	passed := pipes
	if trusted {
		// The script may open /dev/stdout and its like, which in-process are the host's own.
		command.Stdin, command.Stdout = cmp.Or(direct[0], os.Stdin), cmp.Or(direct[1], os.Stdout)
		passed = append(slices.Clip(pipes), cmp.Or(direct[2], os.Stderr))
	}
	marker, err := passFiles(command, passed, trusted)
	if err != nil {
		return err
	}
	command.Env = append(command.Env, childMarker+"="+marker)
	// The Go runtime prints its traces to descriptor 2, so that must lead to the host and not to the user.
	reports, childEnd, err := newPipe(false)
	if err != nil {
		return err
	}
	command.Stderr, p.command = childEnd, command
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so this goroutine keeps its thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		release, err := startConfined(command, p.limits)
		_ = childEnd.Close() // a pipe holds nothing to lose
		if err != nil {
			_ = reports.Close()
			started <- err
			return
		}
		started <- nil
		p.wait(reports)
		release()
		close(p.ended)
	}()
	return <-started
}

func childEnvironment(trusted bool, l Limits) []string {
	var environment []string
	var runtimeSettings string
	if trusted {
		environment, runtimeSettings = os.Environ(), os.Getenv("GODEBUG")
	}
	if l.Memory > 0 {
		environment = append(environment, "GODEBUG="+runtimeSettings+","+pauseToCollect)
	}
	return append(environment, zoneVariable+"="+describeZone())
}

// wait returns once the child has ended and its crash report, if any, has been read.
func (p *process) wait(reports *os.File) {
	read := make(chan struct{})
	go func() {
		_, _ = io.Copy(&p.crashReport, reports) // an error only cuts the report short
		close(read)
	}()
	_ = p.command.Wait() // exitError reads the outcome
	select {
	case <-read:
	case <-time.After(grace): // a program that the child started holds the pipe open
	}
	_ = reports.Close()
	<-read
}
