//go:build unix

package bridge

import "syscall"

// descriptorLimit is how many files the process may have open, up to upperBound.
func descriptorLimit(upperBound int) int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return upperBound
	}
	return int(min(uint64(limit.Cur), uint64(upperBound))) //nolint:unconvert // the type differs among systems
}
