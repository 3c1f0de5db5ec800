//go:build !linux

package files

import (
	"errors"
	"runtime"
	"syscall"
)

func rename(dir folder, from, to string, replace bool) error {
	return renamePortably(dir, from, to, replace)
}

func isAcrossDevices(err error) bool {
	const notSameDevice = syscall.Errno(17) // ERROR_NOT_SAME_DEVICE
	return errors.Is(err, syscall.EXDEV) || runtime.GOOS == "windows" && errors.Is(err, notSameDevice)
}
