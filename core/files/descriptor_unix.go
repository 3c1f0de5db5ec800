//go:build unix

package files

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/sennit/sennit/internal/sys/textutil"
)

// descriptorFolder matches a folder that lists descriptors, and captures the process if it names one.
var descriptorFolder = textutil.LazyRegexp(`^(?:/dev|(/proc/\d+)(?:/task/\d+)?)/fd$`)

// descriptorAt tells whether name stands for a file that is already open, as /dev/fd/1
// does under any spelling, and whether it is this process that holds it.
func descriptorAt(name string) (fd int, own, ok bool) {
	parent, base := filepath.Split(name)
	fd, err := strconv.Atoi(base)
	if err != nil {
		return 0, false, false
	}
	if !filepath.IsAbs(parent) {
		current, _ := os.Getwd() // without one, nothing matches below
		parent = current + "/" + parent
	}
	parent, _ = filepath.EvalSymlinks(parent)
	match := descriptorFolder().FindStringSubmatch(parent)
	if match == nil {
		return 0, false, false
	}
	self, _ := filepath.EvalSymlinks("/proc/self")
	return fd, match[1] == "" || match[1] == self, true
}

// duplicate gives a file that shares its offset with fd, or nil if fd is not open for writing.
func duplicate(fd int, name string) *os.File {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_ACCMODE == unix.O_RDONLY {
		return nil
	}
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(copied), name)
}
