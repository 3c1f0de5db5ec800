//go:build unix

package blocking

import (
	"time"

	"golang.org/x/sys/unix"
)

// awaitKeys waits a moment, and reports whether it is time to read. macOS cannot poll a terminal.
func awaitKeys(fd int) bool {
	if fd >= unix.FD_SETSIZE {
		return true
	}
	var readable unix.FdSet
	readable.Set(fd)
	moment := unix.NsecToTimeval(int64(20 * time.Millisecond))
	count, err := unix.Select(fd+1, &readable, nil, nil, &moment)
	return err != unix.EINTR && (err != nil || count > 0)
}
