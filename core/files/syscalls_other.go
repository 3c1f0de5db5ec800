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

// unlink removes an empty folder if isFolder is set, and otherwise anything but a folder.
func unlink(dir folder, name string, isFolder bool) error {
	trimmed := trimSeparators(name)
	found, err := dir.Lstat(trimmed)
	switch {
	case err != nil:
		return err
	case found.IsDir() && !isFolder:
		return errFolder
	case !found.IsDir() && (isFolder || trimmed != name):
		return syscall.ENOTDIR
	case wantsFolder(trimmed):
		return errNoOwnName
	}
	return dir.Remove(trimmed)
}

func isAcrossDevices(err error) bool {
	const notSameDevice = syscall.Errno(17) // ERROR_NOT_SAME_DEVICE
	return errors.Is(err, syscall.EXDEV) || runtime.GOOS == "windows" && errors.Is(err, notSameDevice)
}
