//go:build unix

package node

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// signalName gives "" for a number that this system lacks.
func signalName(number int) string { return unix.SignalName(syscall.Signal(number)) }
