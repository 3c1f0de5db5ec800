package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/internal/pathname"
)

// folder is the operations that change files, on an os.Root or on the whole file system.
type folder interface {
	blocking.Folder
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
	RemoveAll(name string) error
	Mkdir(name string, mode fs.FileMode) error
	MkdirAll(name string, mode fs.FileMode) error
	Symlink(target, name string) error
	Link(target, name string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, accessed, modified time.Time) error
}

type everywhere struct{ blocking.Disk }

func (everywhere) Lstat(name string) (fs.FileInfo, error)       { return os.Lstat(name) }
func (everywhere) Readlink(name string) (string, error)         { return os.Readlink(name) }
func (everywhere) Rename(from, to string) error                 { return os.Rename(from, to) }
func (everywhere) Remove(name string) error                     { return os.Remove(name) }
func (everywhere) RemoveAll(name string) error                  { return os.RemoveAll(name) }
func (everywhere) Mkdir(name string, mode fs.FileMode) error    { return os.Mkdir(name, mode) }
func (everywhere) MkdirAll(name string, mode fs.FileMode) error { return os.MkdirAll(name, mode) }
func (everywhere) Symlink(target, name string) error            { return os.Symlink(target, name) }
func (everywhere) Link(target, name string) error               { return os.Link(target, name) }
func (everywhere) Chmod(name string, mode fs.FileMode) error    { return os.Chmod(name, mode) }

func (everywhere) Chtimes(name string, accessed, modified time.Time) error {
	return os.Chtimes(name, accessed, modified)
}

const separator = string(filepath.Separator)

// confine gives the name of path within a granted folder, and reports whether it is spelled as one inside.
// Links are left to the folder itself.
func confine(path string) (name string, inside bool) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), pathname.Sandbox); ok && (rest == "" || rest[0] == '/') {
		path = "." + rest
	}
	return path, filepath.IsLocal(path)
}

// locate gives the folder and the name by which to change path, where root is the grant that the change needs.
func (a Access) locate(root *os.Root, path, verb, action, grant string) (folder, string, error) {
	name, inside := confine(path)
	switch {
	case !a.All && root == nil:
		return nil, "", notGranted(path, action, grant)
	case path == "":
		return nil, "", failure(path, verb, errEmptyPath)
	case a.All:
		return everywhere{}, path, nil
	case !inside:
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

// trimSeparators drops final separators, with which the system would follow a link.
func trimSeparators(name string) string {
	for len(name) > len(filepath.VolumeName(name))+1 && os.IsPathSeparator(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	return name
}
