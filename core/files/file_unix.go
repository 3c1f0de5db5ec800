//go:build unix

package files

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const noFollowFlag = syscall.O_NOFOLLOW

func setTimes(fd uintptr, accessed, modified time.Time) error {
	return unix.Futimes(int(fd),
		[]unix.Timeval{unix.NsecToTimeval(accessed.UnixNano()), unix.NsecToTimeval(modified.UnixNano())})
}
