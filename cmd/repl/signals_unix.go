//go:build unix

package main

import (
	"slices"
	"syscall"
)

// droppedByGo are the signals with which programs end one another, and which Go's runtime would ignore.
var droppedByGo = []syscall.Signal{syscall.SIGUSR2, syscall.SIGALRM}

func suspendsProcess(s syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{syscall.SIGSTOP, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU}, s)
}

// endsProcess reports whether a signal that nothing listens for ends Node, which keeps SIGUSR1 for its debugger.
func endsProcess(s syscall.Signal) bool {
	return !suspendsProcess(s) && !slices.Contains([]syscall.Signal{
		syscall.SIGCHLD, syscall.SIGCONT, syscall.SIGURG, syscall.SIGWINCH, syscall.SIGPIPE, syscall.SIGUSR1,
	}, s)
}
