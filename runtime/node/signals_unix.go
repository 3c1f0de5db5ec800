//go:build unix

package node

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// signalNumber gives 0 for a name that this system lacks.
func signalNumber(name string) int { return int(unix.SignalNum(name)) }

// signalName gives "" for a number that this system lacks.
func signalName(number int) string { return unix.SignalName(syscall.Signal(number)) }
