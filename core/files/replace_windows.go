package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

var replaceFileW = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW")

// replace closes the temporary file, and puts it in the place of the old one. Unlike a rename, ReplaceFile
// keeps the old file's ACL, streams, attributes and creation time, and works while a reader has it open.
func (t *target) replace() error {
	temporary, err := finalPath(t.file)
	if err != nil {
		return t.rename() // some virtual drives cannot name their files
	}
	if err := t.file.Close(); err != nil {
		return err
	}
	// Without a backup, a failure half way would leave neither file under the name.
	name, backup := filepath.Join(filepath.Dir(temporary), filepath.Base(t.name)), temporary+".old"
	switch err := replaceFile(name, temporary, backup); {
	case err == nil:
		_ = os.Remove(backup) // the new file is in place either way
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errors.ErrUnsupported):
		return t.dir.Rename(t.temporary, t.name)
	case errors.Is(err, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2):
		return errors.Join(err, os.Rename(backup, name))
	default:
		return err
	}
}

// finalPath asks the open file where it is, since an os.Root may have been moved from under its name.
func finalPath(file *os.File) (string, error) {
	path := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &path[0], uint32(len(path)), 0)
	return windows.UTF16ToString(path), err
}

func replaceFile(name, replacement, backup string) (err error) {
	var wide [3]*uint16
	for i, path := range []string{name, replacement, backup} {
		if wide[i], err = windows.UTF16PtrFromString(path); err != nil {
			return err
		}
	}
	succeeded, _, err := replaceFileW.Call(
		uintptr(unsafe.Pointer(wide[0])), uintptr(unsafe.Pointer(wide[1])), uintptr(unsafe.Pointer(wide[2])), 0, 0, 0)
	if succeeded != 0 {
		return nil
	}
	return err
}
