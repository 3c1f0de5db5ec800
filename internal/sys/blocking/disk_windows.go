package blocking

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// OpenFile is os.OpenFile, except that a file which is open for reading can still be replaced or removed, as it can
// under an os.Root. That matters because a script that leaves a loop early keeps its reader open.
func (Disk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if wide, err := windows.UTF16PtrFromString(name); err == nil && flag == os.O_RDONLY {
		const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		handle, err := windows.CreateFile(wide, windows.GENERIC_READ, sharing, nil, windows.OPEN_EXISTING, 0, 0)
		if err == nil {
			return os.NewFile(uintptr(handle), name), nil
		}
	}
	return os.OpenFile(name, flag, perm) // which also knows folders and very long paths
}
