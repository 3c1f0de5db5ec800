//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner and group of old, as far as the process may. It returns the mode
// of old, without a bit that would now run the file as someone else.
func keepOwner(file *os.File, old fs.FileInfo) fs.FileMode {
	mode := old.Mode()
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		if file.Chown(-1, int(stat.Gid)) != nil {
			mode &^= fs.ModeSetgid
		}
		if file.Chown(int(stat.Uid), -1) != nil {
			mode &^= fs.ModeSetuid
		}
	}
	return mode
}
