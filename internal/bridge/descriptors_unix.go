//go:build unix

package bridge

import "syscall"

// descriptorLimit is how many files the process may have open, up to most.
func descriptorLimit(most int) int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return most
	}
	return int(min(uint64(limit.Cur), uint64(most))) //nolint:unconvert // the type differs among systems
}
