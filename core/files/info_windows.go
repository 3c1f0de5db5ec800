package files

import (
	"io/fs"
	"syscall"
	"time"
)

func addSystemFields(info *Info, found fs.FileInfo) {
	if data, ok := found.Sys().(*syscall.Win32FileAttributeData); ok {
		info.Accessed = time.Unix(0, data.LastAccessTime.Nanoseconds())
		info.Born = time.Unix(0, data.CreationTime.Nanoseconds())
	}
}
