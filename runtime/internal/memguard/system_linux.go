package memguard

import (
	"fmt"
	"os"
	"syscall"
)

// systemUsage returns the process's own resident memory, which counts that of C libraries too, and the address
// space that its resource limits leave it. The fields are those of proc_pid_statm(5).
func systemUsage() (resident, unmapped int64) {
	var size, shared, ignored, data int64
	text, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &resident, &shared, &ignored, &ignored, &data)
	}
	if err != nil {
		return 0, unlimited
	}
	page := int64(os.Getpagesize())
	return (resident - shared) * page, min(resourceLimit(syscall.RLIMIT_AS)-size*page,
		resourceLimit(syscall.RLIMIT_DATA)-data*page)
}

func resourceLimit(resource int) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return unlimited
	}
	return int64(min(limit.Cur, unlimited))
}
