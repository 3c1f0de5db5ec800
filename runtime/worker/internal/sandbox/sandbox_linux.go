//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Available returns nil if Enter can work here. It changes nothing.
func Available() error {
	// A kernel that knows the request gets as far as reading the filter, and finds none.
	if err := installFilter(nil); !errors.Is(err, unix.EFAULT) {
		return fmt.Errorf("seccomp filters are missing from this kernel, or forbidden to this process: %w", err)
	}
	return nil
}

// Enter confines every thread of the process, and all that they start.
func Enter() error {
	// The flag belongs to one thread, which must make both requests. They spread it to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("no_new_privs: %w", err)
	}
	if err := applyLandlock(); err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	program := compile(allowList(uint32(os.Getpid())))
	if err := installFilter(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}); err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	return nil
}
