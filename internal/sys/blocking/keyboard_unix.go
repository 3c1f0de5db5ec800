//go:build unix

package blocking

import (
	"time"

	"golang.org/x/sys/unix"
)

// awaitKeys waits briefly for input, and reports whether the caller should now read. It uses select(2), because poll(2)
// does not work on a terminal on macOS.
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
