package files

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// rename takes names without a final separator. Unless replace is set, it refuses an existing target in the same step.
func rename(dir folder, from, to string, replace bool) error {
	var parents [2]int
	for i, name := range []string{from, to} {
		opened, err := openParent(dir, name)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }()
		parents[i] = int(opened.Fd())
	}
	if replace {
		return unix.Renameat(parents[0], filepath.Base(from), parents[1], filepath.Base(to))
	}
	switch err := unix.Renameat2(parents[0], filepath.Base(from), parents[1], filepath.Base(to), unix.RENAME_NOREPLACE); {
	case errors.Is(err, unix.EEXIST):
		return errExists
	case errors.Is(err, unix.EINVAL), errors.Is(err, errors.ErrUnsupported): // as on NFS
		return renamePortably(dir, from, to, replace)
	default:
		return err
	}
}

// openParent uses O_PATH, since a folder may be writable without being readable.
func openParent(dir folder, name string) (*os.File, error) {
	return dir.OpenFile(parentOf(name), unix.O_PATH|unix.O_DIRECTORY, 0)
}

// unlink is rmdir(2) for a folder, and otherwise unlink(2). Neither follows the last name, even with a final separator.
func unlink(dir folder, name string, isFolder bool) error {
	parent, err := openParent(dir, name)
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }()
	last, flags := name[len(parentOf(name))-1:], 0
	if isFolder {
		flags = unix.AT_REMOVEDIR
	}
	return unix.Unlinkat(int(parent.Fd()), cmp.Or(last, "/"), flags)
}

func isAcrossDevices(err error) bool { return errors.Is(err, unix.EXDEV) }
