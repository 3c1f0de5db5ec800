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

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

const maxLinks = 64

// target is an open file that is being written. Most are temporary files, which are renamed to name when complete.
type target struct {
	dir        folder
	file       *os.File
	name       string
	temporary  string       // empty when the file is written directly
	old        *attributes  // nil unless a file is being replaced
	exclusive  bool         // the name must still be free at the end
	stale      bool         // the file is written in place, and still has its old content
	sync       bool         // the content must reach the disk
	mode       *fs.FileMode // if set, the mode that the file gets, whatever the umask or the old file says
	registered *cleanup.File
}

// temporaryName returns a hidden name in the same folder as name. It does not contain name, which may already be as
// long as the system allows.
func temporaryName(name string) string {
	parent, _ := filepath.Split(name)
	return parent + ".sennit-" + rand.Text() + ".tmp"
}

func (a Access) openTarget(dir folder, path string, o WriteOptions) (*target, error) {
	if o.Exclusive && isTaken(dir, path) && trimSeparators(path) == path {
		return nil, errExists
	}
	name, err := followLinks(dir, path)
	if err != nil {
		return nil, err
	}
	if trimSeparators(name) != name {
		return nil, cmp.Or(checkParent(dir, name), error(errFolder))
	}
	old, err := dir.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return openNew(dir, path, name, o)
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errFolder
	case !blocking.IsStored(old.Mode()) || isSpecial(dir, name):
		file, err := a.openDirect(dir, name, old)
		return &target{file: file}, err
	case old.Mode().Perm()&0o222 == 0 && !a.POSIX:
		return nil, errReadOnly
	case o.Append:
		file, err := dir.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		return &target{file: file, sync: o.Sync}, err
	case a.POSIX && !isReplaceable(old):
		return openInPlace(dir, name, o)
	}
	kept, err := readAttributes(dir, name, old)
	if err != nil {
		return nil, err
	}
	t, err := openBeside(dir, path, name, 0o600) // private until it has the old file's owner and permissions
	if a.POSIX && errors.Is(err, fs.ErrPermission) {
		return openInPlace(dir, name, o)
	}
	t.old = kept
	return t, err
}

// isReplaceable reports whether renaming a new file over old has the same effect as overwriting old. It does not if old
// has other hard links, or an owner or set-ID bits that this process could not keep.
func isReplaceable(old fs.FileInfo) bool {
	info, user := describe(old), os.Geteuid()
	return info.Links == 1 && (user <= 0 || info.User == uint32(user) && old.Mode()&setID == 0)
}

func openNew(dir folder, path, name string, o WriteOptions) (t *target, err error) {
	mode := *cmp.Or(o.Mode, new(fs.FileMode(0o666)))
	if o.Append {
		flag := os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if o.Exclusive {
			flag |= os.O_EXCL
		}
		t = &target{sync: o.Sync}
		t.file, err = dir.OpenFile(name, flag, mode.Perm())
	} else {
		t, err = openBeside(dir, path, name, mode.Perm())
		t.exclusive = o.Exclusive
	}
	// An os.Root takes no bits but the permissions.
	if special := mode & (setID | fs.ModeSticky); err == nil && special != 0 {
		if made, err := t.file.Stat(); err == nil {
			t.mode = new(made.Mode() | special)
		}
	}
	return t, err
}

// openBeside opens the temporary file that is to take the name.
func openBeside(dir folder, path, name string, mode fs.FileMode) (t *target, err error) {
	t = &target{dir: dir, name: name, temporary: temporaryName(name), sync: true}
	if t.file, err = dir.OpenFile(t.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		t.registered = cleanup.RegisterFile(path, func() { _ = dir.Remove(t.temporary) })
	}
	return t, err
}

func openInPlace(dir folder, name string, o WriteOptions) (*target, error) {
	file, err := dir.OpenFile(name, os.O_WRONLY, 0)
	return &target{name: name, file: file, stale: true, sync: o.Sync}, err
}

// isTaken reports whether a name exists, even as a dangling link.
func isTaken(dir folder, name string) bool {
	_, err := dir.Lstat(name)
	return err == nil
}

// ownDescriptor gives a file to write to if name stands for a descriptor of this process, or else nil. That is not
// opened again: a second handle would have an offset of its own, and later output would overwrite what it wrote.
func ownDescriptor(dir folder, name string) *os.File {
	if fd, own, _ := descriptorAt(name); own && dir == (everywhere{}) {
		return duplicate(fd, name)
	}
	return nil
}

// openDirect opens what cannot be replaced.
func (a Access) openDirect(dir folder, name string, info fs.FileInfo) (*os.File, error) {
	if file := ownDescriptor(dir, name); file != nil {
		return file, nil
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
		if trimSeparators(path) != path {
			return path, nil
		}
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

// begin truncates a file that is written in place. It is put off until the first write, so that a failure before then
// loses nothing.
func (t *target) begin() error {
	if !t.stale {
		return nil
	}
	t.stale = false
	if err := t.setMode(); err != nil { // first, since the new content may be a secret
		return err
	}
	return t.file.Truncate(0)
}

func (t *target) setMode() error {
	if t.mode == nil {
		return nil
	}
	err := t.file.Chmod(*t.mode)
	if t.temporary != "" {
		return nil // the file is our own, so only a file system without permissions refuses
	}
	return err
}

func (t *target) complete() error {
	if t.temporary != "" {
		defer t.registered.Forget()
	}
	if t.old != nil {
		if err := t.old.applyTo(t.file); err != nil {
			return err
		}
	}
	if err := cmp.Or(t.begin(), t.setMode()); err != nil {
		return err
	}
	if t.sync {
		if err := syncFile(t.file); err != nil {
			return err
		}
	}
	switch {
	case t.temporary == "":
		return t.file.Close()
	case t.old != nil:
		return t.replace()
	}
	return t.rename()
}

func syncFile(file *os.File) error {
	if err := file.Sync(); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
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

// attributes is a file's metadata: all that belongs to it apart from its content.
type attributes struct {
	info     fs.FileInfo
	extended map[string][]byte
}

// readAttributes reads the metadata of a file that is to be replaced. It opens the file for writing to check that it
// may be written, since the rename that replaces it needs only the folder's permission.
func readAttributes(dir folder, name string, info fs.FileInfo) (*attributes, error) {
	file, err := dir.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	extended, err := readExtended(file)
	return &attributes{info, extended}, err
}

// applyTo applies the attributes to a file. It must come after the last write, which would clear the set-user-ID
// and set-group-ID bits.
func (a *attributes) applyTo(file *os.File) error {
	mode := keepOwner(file, a.info)
	if err := writeExtended(file, a.extended); err != nil {
		return err
	}
	_ = file.Chmod(mode) // fails on file systems that have no permissions
	return nil
}
