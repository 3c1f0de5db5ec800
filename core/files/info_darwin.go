package files

import (
	"io/fs"
	"syscall"
	"time"
)

//nolint:unconvert // the widths differ between processors
func addSystemFields(info *Info, found fs.FileInfo) {
	if stat, ok := found.Sys().(*syscall.Stat_t); ok {
		info.Accessed, info.Changed = time.Unix(stat.Atimespec.Unix()), time.Unix(stat.Ctimespec.Unix())
		info.Device, info.Inode, info.Links = uint64(stat.Dev), stat.Ino, uint64(stat.Nlink)
		info.User, info.Group = stat.Uid, stat.Gid
		info.Represents, info.Blocks, info.BlockSize = uint64(stat.Rdev), int64(stat.Blocks), int64(stat.Blksize)
		info.Born = time.Unix(stat.Birthtimespec.Unix())
	}
}
