package files

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// rename takes names without a final separator. Unless replace is set, it refuses an existing target in the same step.
func rename(dir folder, from, to string, replace bool) error {
	var parents [2]int
	for i, name := range []string{from, to} {
		parent, _ := filepath.Split(name)
		opened, err := dir.OpenFile(parent+".", os.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return renamePortably(dir, from, to, replace) // a folder may be writable without being readable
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

func isAcrossDevices(err error) bool { return errors.Is(err, unix.EXDEV) }
