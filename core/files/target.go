package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// folder is what writing needs of an os.Root, or of the whole file system.
type folder interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
}

type everywhere struct{}

func (everywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (everywhere) Stat(name string) (fs.FileInfo, error)  { return os.Stat(name) }
func (everywhere) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (everywhere) Readlink(name string) (string, error)   { return os.Readlink(name) }
func (everywhere) Rename(from, to string) error           { return os.Rename(from, to) }
func (everywhere) Remove(name string) error               { return os.Remove(name) }

// target is an open file on its way to a name.
type target struct {
	dir       folder
	file      *os.File
	name      string
	temporary string // empty when the file is written directly
}

func openTarget(dir folder, path string) (*target, error) {
	old, err := dir.Stat(path)
	exists := err == nil
	switch {
	case !exists && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case exists && old.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return nil, errFolder
	}
	name, err := followLinks(dir, path)
	if err != nil {
		return nil, err
	}
	if exists && (!old.Mode().IsRegular() || isDescriptor(name)) {
		flag := os.O_WRONLY
		if old.Mode().IsRegular() {
			flag |= os.O_APPEND
		}
		file, err := dir.OpenFile(path, flag, 0)
		return &target{file: file}, err
	}
	mode := fs.FileMode(0o666)
	if exists {
		if err := checkWritable(dir, name, old); err != nil {
			return nil, err
		}
		mode = 0o600 // private until it has the old file's owner and permissions
	}
	// The temporary name leaves out the target's, which may be as long as names can be.
	parent, _ := filepath.Split(name)
	t := &target{dir: dir, name: name, temporary: parent + ".sennit-" + rand.Text() + ".tmp"}
	if t.file, err = dir.OpenFile(t.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, err
	}
	if exists {
		keepOwner(t.file, old)
		_ = t.file.Chmod(old.Mode()) // fails on file systems that have no permissions
	}
	return t, nil
}

// checkWritable is needed because a rename asks only the folder's permission.
func checkWritable(dir folder, name string, info fs.FileInfo) error {
	if info.Mode().Perm()&0o222 == 0 {
		return readOnlyError{}
	}
	file, err := dir.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

type readOnlyError struct{}

func (readOnlyError) Error() string {
	return "the file is read-only; make it writable or choose another name"
}
func (readOnlyError) Unwrap() error { return fs.ErrPermission }

// isDescriptor tells whether name stands for a file that is already open, as
// /dev/stdout does. Replacing that file would cut off whoever holds it.
func isDescriptor(name string) bool {
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/") ||
		name == "/dev/stdout" || name == "/dev/stderr"
}

// followLinks returns the name that path leads to, which need not exist. Paths
// are not cleaned, since ".." after a linked folder is not the folder before it.
func followLinks(dir folder, path string) (string, error) {
	const mostLinks = 64
	for range mostLinks {
		info, err := dir.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && (info.Mode()&fs.ModeSymlink == 0 || isDescriptor(path)) {
			return path, nil
		} else if err != nil {
			return "", err
		}
		link, err := dir.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(link) {
			parent, _ := filepath.Split(path)
			link = parent + link
		}
		path = link
	}
	return "", errors.New("too many levels of symbolic links")
}

func (t *target) complete() error {
	if t.temporary == "" {
		return t.file.Close()
	}
	if err := t.file.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := t.file.Close(); err != nil {
		return err
	}
	return t.dir.Rename(t.temporary, t.name)
}

func (t *target) drop() {
	_ = t.file.Close()
	if t.temporary != "" {
		_ = t.dir.Remove(t.temporary)
	}
}
