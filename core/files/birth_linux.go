package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sennit/sennit/internal/sys/blocking"
)

// Linux tells when a file was made only through statx(2), which package os does not use. If that fails, as on an old
// kernel, the Info stays as it is.

// addBirth reports whether it found the file that info describes.
func addBirth(info *Info, dir int, name string, flags int) bool {
	var found unix.Statx_t
	if unix.Statx(dir, name, flags, unix.STATX_BTIME|unix.STATX_INO, &found) != nil || found.Ino != info.Inode {
		return false
	}
	if found.Mask&unix.STATX_BTIME != 0 {
		info.Born = time.Unix(found.Btime.Sec, int64(found.Btime.Nsec))
	}
	return true
}

func addBirthOfFile(info *Info, file *os.File) (found bool) {
	_ = control(file, func(fd uintptr) error { // a nil file is not found
		found = addBirth(info, int(fd), "", unix.AT_EMPTY_PATH)
		return nil
	})
	return found
}

func (a Access) addBirthAt(info *Info, path string) {
	if a.All {
		flags := 0
		if info.Mode&fs.ModeSymlink != 0 {
			flags = unix.AT_SYMLINK_NOFOLLOW
		}
		addBirth(info, unix.AT_FDCWD, path, flags)
	} else if name, err := nameWithin(a.Read, path); err == nil && !addBirthWithin(info, a.Read, name) {
		if target, err := resolveWithin(a.Read, name, false); err == nil {
			addBirthWithin(info, a.Read, filepath.ToSlash(target))
		}
	}
}

// addBirthWithin does not follow a link at the end of name. It returns false if another name is worth trying.
func addBirthWithin(info *Info, fsys fs.FS, name string) bool {
	dir, local := blocking.Locate(fsys, name)
	if dir == nil {
		return true
	}
	file, err := dir.OpenFile(local, unix.O_PATH, 0)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	return addBirthOfFile(info, file)
}
