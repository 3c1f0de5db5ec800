//go:build unix

package node

import (
	"sync"
	"syscall"
)

// cpuTimes returns the process's user and system time, in microseconds.
func cpuTimes() []float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for other arguments
	return []float64{float64(usage.Utime.Nano() / 1000), float64(usage.Stime.Nano() / 1000)}
}

// umask can be read only by setting it. A file that another goroutine makes in that moment is private.
var umask = sync.OnceValue(func() int {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return mask
})
