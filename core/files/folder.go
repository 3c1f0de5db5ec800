package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/sennit/sennit/internal/sys/blocking"
)

// folder is the operations that change files, on an os.Root or on the whole file system.
type folder interface {
	blocking.Folder
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
	Mkdir(name string, mode fs.FileMode) error
	OpenRoot(name string) (*os.Root, error)
	Symlink(target, name string) error
	Link(target, name string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, accessed, modified time.Time) error
}

type everywhere struct{ blocking.Disk }

func (everywhere) Lstat(name string) (fs.FileInfo, error)    { return os.Lstat(name) }
func (everywhere) Readlink(name string) (string, error)      { return os.Readlink(name) }
func (everywhere) Rename(from, to string) error              { return os.Rename(from, to) }
func (everywhere) Remove(name string) error                  { return os.Remove(name) }
func (everywhere) Mkdir(name string, mode fs.FileMode) error { return os.Mkdir(name, mode) }
func (everywhere) OpenRoot(name string) (*os.Root, error)    { return os.OpenRoot(name) }
func (everywhere) Symlink(target, name string) error         { return os.Symlink(target, name) }
func (everywhere) Link(target, name string) error            { return os.Link(target, name) }
func (everywhere) Chmod(name string, mode fs.FileMode) error { return os.Chmod(name, mode) }

func (everywhere) Chtimes(name string, accessed, modified time.Time) error {
	return os.Chtimes(name, accessed, modified)
}

const separator = string(filepath.Separator)

// locate gives the folder and the name by which to change path, where root is the grant that the change needs.
func (a Access) locate(root *os.Root, path, verb, action, grant string) (folder, string, error) {
	name, _ := confine(path)
	switch {
	case !a.All && root == nil:
		return nil, "", notGranted(path, action, grant)
	case path == "":
		return nil, "", failure(path, verb, errEmptyPath)
	case a.All:
		return everywhere{}, path, nil
	case !mayBeWithin(root.FS(), path):
		return nil, "", outside(path)
	}
	return root, name, nil
}

func (a Access) writable(path, verb string) (folder, string, error) {
	return a.locate(a.Write, path, verb, "writing files", "std.WriteTo")
}

func (a Access) manageable(path, verb string) (folder, string, error) {
	return a.locate(a.Manage, path, verb, "removing, renaming, linking and setting modes or times", "std.ManageIn")
}

// managesWritten reports whether the folder that may be written in may be managed too.
// The grants can name different ones.
func (a Access) managesWritten() bool {
	if a.All || a.Write == nil || a.Manage == nil {
		return a.All
	}
	written, _ := a.Write.Stat(".") // nil is the same as no file
	managed, _ := a.Manage.Stat(".")
	return os.SameFile(written, managed)
}

// trimSeparators drops the separators at the end of name. With them, the system would follow a link of that name.
func trimSeparators(name string) string {
	for len(name) > len(filepath.VolumeName(name))+1 && os.IsPathSeparator(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	return name
}

// wantsFolder reports whether path ends in a separator, "." or "..", so that it can only name a folder.
func wantsFolder(path string) bool {
	_, base := filepath.Split(path)
	return base == "" || base == "." || base == ".."
}

// parentOf names the folder that holds name. Nothing is cleaned, so the system finds it as it would find name.
func parentOf(name string) string {
	parent, _ := filepath.Split(trimSeparators(name))
	return parent + "."
}

// checkParent returns the error that the system gives for the folder that holds name, such as ENOENT or ENOTDIR.
func checkParent(dir folder, name string) error {
	_, err := dir.Stat(parentOf(name))
	return err
}

// namesIn gives up to limit names from a folder, in the system's order, or all of them if limit is 0.
func namesIn(dir blocking.Folder, name string, limit int) ([]string, error) {
	opened, err := dir.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return opened.Readdirnames(limit)
}
