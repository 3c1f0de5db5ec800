package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// Mkdir makes a folder with the permissions of mode, less the umask. With parents it also
// makes those that are missing, and a folder that exists already is no error.
func (a Access) Mkdir(path string, mode fs.FileMode, parents bool) error {
	const verb = "make the folder"
	dir, name, err := a.writable(path, verb)
	if err != nil {
		return err
	}
	if !parents {
		return wrap(path, verb, mkdir(dir, trimSeparators(name), mode))
	}
	err = a.mkdirAll(dir, trimSeparators(name), mode)
	if a.POSIX && errors.Is(err, fs.ErrExist) && wantsFolder(name) {
		err = syscall.ENOTDIR
	}
	return wrap(path, verb, err)
}

func mkdir(dir folder, name string, mode fs.FileMode) error {
	// An os.Root takes no bits but the permissions.
	if err := dir.Mkdir(name, mode.Perm()); err != nil || mode&fs.ModeSticky == 0 {
		return err
	}
	made, err := dir.Stat(name)
	if err != nil {
		return err
	}
	return dir.Chmod(name, made.Mode()|fs.ModeSticky)
}

func (a Access) mkdirAll(dir folder, name string, mode fs.FileMode) error {
	err := mkdir(dir, name, mode)
	if parent, _ := filepath.Split(name); errors.Is(err, fs.ErrNotExist) && parent != "" && parent != name {
		if err := a.mkdirAll(dir, trimSeparators(parent), mode); errors.Is(err, fs.ErrExist) {
			return syscall.ENOTDIR
		} else if err != nil {
			return err
		}
		err = mkdir(dir, name, mode)
	}
	if err == nil {
		return nil
	}
	switch found, statErr := dir.Stat(name); {
	case statErr == nil && found.IsDir():
		return nil
	case statErr != nil && (escapes(statErr) || a.POSIX && errors.Is(err, fs.ErrExist)):
		return statErr
	}
	return err
}

// Temp makes a private folder, and gives the function that removes it with all that it holds.
// Within a granted folder it is a hidden one at the top.
func (a Access) Temp() (path string, remove func() error, err error) {
	const verb = "make a temporary folder"
	path = filepath.Join(pathname.Sandbox, temporaryName(""))
	if a.All {
		path, err = filepath.Abs(filepath.Join(os.TempDir(), "sennit-"+rand.Text()))
		if err != nil {
			return "", nil, failure(os.TempDir(), verb, err)
		}
	}
	dir, name, err := a.writable(path, verb)
	if err != nil {
		return "", nil, err
	}
	if err := dir.Mkdir(name, 0o700); err != nil {
		return "", nil, failure(path, verb, err)
	}
	return path, func() error { return wrap(path, "remove", removeOwn(dir, name)) }, nil
}

// entry finds the file, link or folder that path itself names, for a call that removes or moves it.
func (a Access) entry(path, verb string) (dir folder, name string, found fs.FileInfo, err error) {
	dir, given, err := a.manageable(path, verb)
	if err != nil {
		return nil, "", nil, err
	}
	name = trimSeparators(given)
	found, err = dir.Lstat(name)
	switch {
	case err != nil:
	case wantsFolder(name):
		err = errNoOwnName
	case name != given && !found.IsDir():
		err = syscall.ENOTDIR
	}
	return dir, name, found, wrap(path, verb, err)
}

// SetTimes sets the times of the file that path leads to. A zero time is left as it is.
func (a Access) SetTimes(path string, accessed, modified time.Time) error {
	const verb = "set the times"
	dir, name, err := a.followed(path, verb)
	if err != nil {
		return err
	}
	return wrap(path, verb, dir.Chtimes(name, accessed, modified))
}

// SetMode sets the permissions of the file that path leads to.
// Within a granted folder it refuses the bits that would run a file as its owner or group, and that folder itself.
func (a Access) SetMode(path string, mode fs.FileMode) error {
	const verb = "set the mode"
	dir, name, err := a.followed(path, verb)
	if err != nil {
		return err
	}
	if err := a.checkMode(path, mode); err != nil {
		return err
	}
	if err := a.checkNotTop(path, dir, name); err != nil {
		return err
	}
	return wrap(path, verb, dir.Chmod(name, mode))
}

// SetOwner sets the user and group of a file, or with follow of the file that a link leads to. A number that is -1 is left
// as it is. It needs All, since no granted folder lets a script give a file away.
func (a Access) SetOwner(path string, user, group int, follow bool) error {
	if err := a.checkOwner(path); err != nil {
		return err
	}
	chown := os.Lchown
	if follow {
		chown = os.Chown
	}
	return wrap(path, "set the owner", chown(path, user, group))
}

func (a Access) checkOwner(path string) error {
	if !a.All {
		return about(path, fault.New(fault.Denied, "setting an owner is not granted; it needs access to all files"))
	}
	return nil
}

func (a Access) checkNotTop(path string, dir folder, name string) error {
	if !a.All && isSameFile(dir, name, ".") {
		return about(path, fault.New(fault.Denied,
			"the mode of the granted folder itself is the host's to set; make a folder inside it"))
	}
	return nil
}

// setID is the bits that run a file as its owner or group.
const setID = fs.ModeSetuid | fs.ModeSetgid

func (a Access) checkMode(path string, mode fs.FileMode) error {
	if !a.All && mode&setID != 0 {
		return about(path, fault.New(fault.Denied, "the set-user-ID and set-group-ID bits are not granted; leave them out"))
	}
	return nil
}

// Truncate cuts an existing file to size bytes, or fills it up with zeros, in place.
func (a Access) Truncate(path string, size int64) error {
	const verb = "truncate"
	dir, name, err := a.writable(path, verb)
	if err != nil {
		return err
	}
	file, err := blocking.OpenFile(a.Stop, dir, name, os.O_RDWR, 0)
	if err != nil {
		return failure(path, verb, err)
	}
	return wrap(path, verb, cmp.Or(file.Truncate(size), file.Close()))
}

// followed is manageable for a call that acts on the file behind a link, which must exist.
func (a Access) followed(path, verb string) (folder, string, error) {
	dir, name, err := a.manageable(path, verb)
	if err != nil {
		return nil, "", err
	}
	_, err = dir.Stat(name)
	return dir, trimSeparators(name), wrap(path, verb, err)
}
