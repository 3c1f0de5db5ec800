package alarm

import (
	"sync"
	"syscall"
	"time"
	"unsafe"
)

// thread is the kernel's number for a thread.
type thread int32

func currentThread() thread { return thread(syscall.Gettid()) }

// hasThreadClock is false in an emulator or a sandbox that lacks the clocks.
var hasThreadClock = sync.OnceValue(func() bool { return currentThread().cpu() > 0 })

// cpu returns the processor time that a thread of this process has used, or zero. The clock's number is the one that
// pthread_getcpuclockid(3) gives: see make_thread_cpuclock in the kernel's include/linux/posix-timers.h.
func (t thread) cpu() time.Duration {
	const perThread, scheduled = 4, 2
	var used syscall.Timespec
	//nolint:errcheck // a failure leaves zero
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(^t<<3|perThread|scheduled), uintptr(unsafe.Pointer(&used)), 0)
	return time.Duration(used.Nano())
}
