//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// rule allows a system call when the bits of an argument that are under the mask equal the value. With no mask it
// allows the call always. Only the argument's low 32 bits count, which is all that the kernel reads of the arguments
// that are checked here.
type rule struct{ call, argument, mask, value uint32 }

// allowList has the calls that the Go runtime needs once it has started, and those of the C library's threads and of
// the race detector.
func allowList(pid uint32) []rule {
	const (
		exactly    = math.MaxUint32
		namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
			unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET
	)
	var rules []rule
	for _, call := range []uint32{
		// Descriptors that the process holds, and waiting for them.
		unix.SYS_READ, unix.SYS_WRITE, unix.SYS_PREAD64, unix.SYS_WRITEV, unix.SYS_CLOSE,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, unix.SYS_EVENTFD2,
		// Memory.
		unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_BRK,
		// Threads.
		unix.SYS_FUTEX, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
		unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
		// Handling signals.
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
		unix.SYS_RESTART_SYSCALL,
		// Time and randomness.
		unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_GETRANDOM,
		// The processor time that the process has used itself.
		unix.SYS_GETRUSAGE,
	} {
		rules = append(rules, rule{call: call})
	}
	return append(rules,
		// A new thread, but no new process.
		rule{call: unix.SYS_CLONE, mask: unix.CLONE_THREAD | namespaces, value: unix.CLONE_THREAD},
		// The runtime preempts goroutines by signalling its own threads.
		rule{call: unix.SYS_TGKILL, mask: exactly, value: pid},
		// The runtime names its memory regions.
		rule{call: unix.SYS_PRCTL, mask: exactly, value: unix.PR_SET_VMA},
		// Other commands of fcntl can have the kernel signal another process.
		rule{call: unix.SYS_FCNTL, argument: 1, mask: exactly, value: unix.F_GETFL},
	)
}

// Offsets in the kernel's struct seccomp_data. Both architectures put an argument's low half first.
const (
	callOffset         = 0
	architectureOffset = 4
	argumentsOffset    = 16
	argumentSize       = 8
)

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func skipUnless(value uint32, instructions uint8) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: instructions}
}

func verdict(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

// compile makes a filter that fails every call outside the rules with EPERM. A call may have only one rule. The filter
// is assembled here because go-seccomp-bpf v1.6.0 compares an argument that has failed its check with the numbers of
// the calls that follow, and so would allow tgkill of some other processes.
func compile(rules []rule) []unix.SockFilter {
	allow, deny := verdict(unix.SECCOMP_RET_ALLOW), verdict(unix.SECCOMP_RET_ERRNO|uint32(unix.EPERM))
	architecture := uint32(unix.AUDIT_ARCH_X86_64)
	if runtime.GOARCH == "arm64" {
		architecture = unix.AUDIT_ARCH_AARCH64
	}
	program := []unix.SockFilter{
		// A process can also make 32-bit calls, whose numbers mean other things.
		load(architectureOffset), {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: architecture, Jt: 1}, deny,
		load(callOffset),
		// A filter cannot read the flags of clone3. Told that it is missing, the C library uses clone.
		skipUnless(unix.SYS_CLONE3, 1), verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for _, r := range rules {
		body := []unix.SockFilter{allow}
		if r.mask != 0 {
			body = []unix.SockFilter{
				load(argumentsOffset + r.argument*argumentSize),
				{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: r.mask},
				skipUnless(r.value, 1), allow, deny,
			}
		}
		program = append(append(program, skipUnless(r.call, uint8(len(body)))), body...)
	}
	return append(program, deny)
}

// installFilter puts the filter on every thread, or on none.
func installFilter(filter *unix.SockFprog) error {
	thread, _, errno := unix.Syscall(
		unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(filter)))
	switch {
	case errno != 0:
		return errno
	case thread != 0:
		return fmt.Errorf("thread %d has a filter of its own", thread)
	}
	return nil
}
