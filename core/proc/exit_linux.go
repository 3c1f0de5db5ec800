package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// awaitExit waits in Go's poller, since exec.Cmd.Wait takes a thread, and Go ends a process that has 10,000. It returns
// at once where the kernel is older than 5.10.
func awaitExit(pid int) {
	descriptor, err := unix.PidfdOpen(pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(descriptor), "pidfd")
	defer file.Close() //nolint:errcheck // nothing was written
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { // after a failure, exec.Cmd.Wait does the waiting
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}, 0)
			return ready > 0 || err != nil
		})
	}
}
