package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/internal/temporary"
)

const maxLinks = 64

// target is an open file on its way to a name.
type target struct {
	dir        folder
	file       *os.File
	name       string
	temporary  string      // empty when the file is written directly
	old        *attributes // nil unless a file is being replaced
	exclusive  bool        // the name must still be free at the end
	registered *temporary.File
}

// temporaryName gives a hidden name beside name. It leaves that name out, which may be as long as names can be.
func temporaryName(name string) string {
	parent, _ := filepath.Split(name)
	return parent + ".sennit-" + rand.Text() + ".tmp"
}

func (a Access) openTarget(dir folder, path string, o WriteOptions) (*target, error) {
	old, err := dir.Stat(path)
	exists := err == nil
	switch {
	case !exists && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case o.Exclusive && isTaken(dir, path):
		return nil, errExists
	case exists && old.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return nil, errFolder
	}
	name, err := followLinks(dir, path)
	if err != nil {
		return nil, err
	}
	if exists && (!blocking.IsStored(old.Mode()) || isSpecial(dir, name)) {
		file, err := a.openDirect(dir, name, old)
		return &target{file: file}, err
	}
	mode := cmp.Or(o.Mode, new(fs.FileMode(0o666))).Perm()
	if o.Append {
		return openToAppend(dir, name, old, mode, o.Exclusive)
	}
	t := &target{dir: dir, name: name, temporary: temporaryName(name), exclusive: o.Exclusive}
	if exists {
		if t.old, err = readAttributes(dir, name, old); err != nil {
			return nil, err
		}
		mode = 0o600 // private until it has the old file's owner and permissions
	}
	if t.file, err = dir.OpenFile(t.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, err
	}
	t.registered = temporary.Register(path, func() { _ = dir.Remove(t.temporary) })
	return t, nil
}

// isTaken reports whether a name exists, even as a dangling link.
func isTaken(dir folder, name string) bool {
	_, err := dir.Lstat(name)
	return err == nil
}

// openToAppend opens a file for appending. old is nil if the file does not exist yet.
func openToAppend(dir folder, name string, old fs.FileInfo, mode fs.FileMode, exclusive bool) (*target, error) {
	if old != nil && old.Mode().Perm()&0o222 == 0 {
		return nil, errReadOnly
	}
	flag := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if exclusive {
		flag |= os.O_EXCL
	}
	file, err := dir.OpenFile(name, flag, mode)
	return &target{file: file}, err
}

// openDirect opens what cannot be replaced. A descriptor of this process is not opened again: a
// second handle would have an offset of its own, and later output would overwrite what it wrote.
func (a Access) openDirect(dir folder, name string, info fs.FileInfo) (*os.File, error) {
	if fd, own, _ := descriptorAt(name); own && dir == (everywhere{}) {
		if file := duplicate(fd, name); file != nil {
			return file, nil
		}
	}
	flag := os.O_WRONLY
	if blocking.IsStored(info.Mode()) {
		flag |= os.O_APPEND
	}
	return blocking.OpenFile(a.Stop, dir, name, flag, 0)
}

// isSpecial tells whether name only looks like a file or a link: it is a setting of the kernel,
// or a file that is already open. Replacing that file would cut off whoever holds it.
func isSpecial(dir folder, name string) bool {
	if dir != (everywhere{}) {
		return false
	}
	_, _, isDescriptor := descriptorAt(name)
	return isDescriptor || strings.HasPrefix(name, "/proc/")
}

// followLinks returns the name that path leads to, which need not exist. Paths
// are not cleaned, since ".." after a linked folder is not the folder before it.
func followLinks(dir folder, path string) (string, error) {
	for range maxLinks {
		info, err := dir.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && (info.Mode()&fs.ModeSymlink == 0 || isSpecial(dir, path)) {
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
	return "", syscall.ELOOP
}

func (t *target) complete() error {
	if t.temporary == "" {
		return t.file.Close()
	}
	defer t.registered.Forget()
	if t.old != nil {
		if err := t.old.applyTo(t.file); err != nil {
			return err
		}
	}
	if err := t.file.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if t.old != nil {
		return t.replace()
	}
	return t.rename()
}

func (t *target) rename() error {
	if err := t.file.Close(); err != nil {
		return err
	}
	if t.exclusive {
		return rename(t.dir, t.temporary, t.name, false)
	}
	return t.dir.Rename(t.temporary, t.name)
}

func (t *target) drop() {
	_ = t.file.Close()
	if t.temporary != "" {
		_ = t.dir.Remove(t.temporary)
		t.registered.Forget()
	}
}
