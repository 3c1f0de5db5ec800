package files

import (
	"syscall"
	"time"
)

const noFollowFlag = 0

func setTimes(handle uintptr, accessed, modified time.Time) error {
	return syscall.SetFileTime(syscall.Handle(handle), nil,
		new(syscall.NsecToFiletime(accessed.UnixNano())), new(syscall.NsecToFiletime(modified.UnixNano())))
}
