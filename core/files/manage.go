package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/pathname"
)

// Mkdir makes a folder with the permissions of mode, less the umask. With parents it also
// makes those that are missing, and a folder that exists already is no error.
func (a Access) Mkdir(path string, mode fs.FileMode, parents bool) error {
	const verb = "make the folder"
	dir, name, err := a.writable(path, verb)
	if err != nil {
		return err
	}
	name = trimSeparators(name)
	err = dir.Mkdir(name, mode.Perm())
	if err == nil || !parents {
		return wrap(path, verb, err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return wrap(path, verb, dir.MkdirAll(name, mode.Perm()))
	}
	found, statErr := dir.Stat(name)
	if statErr == nil && found.IsDir() {
		return nil
	} else if statErr != nil && escapes(statErr) {
		err = statErr
	}
	return failure(path, verb, err)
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

// removeOwn removes a temporary tree, even where its folders have been made read-only.
func removeOwn(dir folder, name string) error {
	if err := dir.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	unlockFolders(dir, name)
	return dir.RemoveAll(name)
}

// unlockFolders ignores failures, since the removal that follows reports them.
func unlockFolders(dir folder, name string) {
	if found, err := dir.Lstat(name); err != nil || !found.IsDir() || dir.Chmod(name, 0o700) != nil {
		return
	}
	opened, err := dir.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return
	}
	children, _ := opened.Readdirnames(0)
	_ = opened.Close()
	for _, child := range children {
		unlockFolders(dir, name+separator+child)
	}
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
	case !hasOwnName(name):
		err = errNoOwnName
	case name != given && !found.IsDir():
		err = syscall.ENOTDIR
	}
	return dir, name, found, wrap(path, verb, err)
}

func hasOwnName(name string) bool {
	_, base := filepath.Split(name)
	return base != "" && base != "." && base != ".."
}

// Remove removes a file, a link or an empty folder, and with recursive any folder. It never follows a final link.
func (a Access) Remove(path string, recursive bool) error {
	dir, name, _, err := a.entry(path, "remove")
	if err != nil {
		return err
	}
	if recursive {
		return wrap(path, "remove", dir.RemoveAll(name))
	}
	err = dir.Remove(name)
	if errors.Is(err, fs.ErrExist) { // as Go classes a folder that is not empty
		err = explainedErrno{"the folder is not empty; set `recursive` to remove all that it holds", syscall.ENOTEMPTY}
	}
	return wrap(path, "remove", err)
}

// Symlink makes path a symbolic link to target, which need not exist and is relative to the link's folder.
// Within a granted folder the target must stay inside, and an absolute one is stored as a relative one.
func (a Access) Symlink(target, path string) error {
	const verb = "make the link"
	dir, name, err := a.manageable(path, verb)
	switch {
	case err != nil:
		return err
	case target == "":
		return failure(path, verb, explainedErrno{"its target is empty", syscall.ENOENT})
	case trimSeparators(name) != name:
		return failure(path, verb, errFolder)
	case !a.All:
		target, err = targetWithin(a.Manage.FS(), target, name)
		if err != nil {
			return failure(path, verb, err)
		}
	}
	return wrap(path, verb, dir.Symlink(target, name))
}

// targetWithin gives the text for a link at name. No grant would follow a link that leads out, but the host might.
func targetWithin(fsys fs.FS, target, name string) (string, error) {
	parent, _ := filepath.Split(name)
	parent, err := resolveWithin(fsys, parent, true)
	if err != nil {
		return "", err
	}
	if absolute, inside := confine(target); inside && absolute != target {
		target, err = filepath.Rel(parent, absolute)
		if err != nil {
			return "", err
		}
	}
	if pathname.IsRooted(target) || filepath.VolumeName(target) != "" {
		return "", outside(name)
	}
	_, err = resolveWithin(fsys, parent+separator+target, true)
	if errors.Is(err, syscall.ELOOP) { // a dangling link
		err = nil
	}
	return target, err
}

// HardLink makes path another name for the file target.
func (a Access) HardLink(target, path string) error {
	const verb = "make the link"
	dir, existing, _, err := a.entry(target, "link to it")
	if err != nil {
		return err
	}
	_, name, err := a.manageable(path, verb)
	if err != nil {
		return err
	}
	if trimSeparators(name) != name {
		return failure(path, verb, errFolder)
	}
	return wrap(path, verb, dir.Link(existing, name))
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
// Within a granted folder it refuses the bits that would run a file as its owner or group.
func (a Access) SetMode(path string, mode fs.FileMode) error {
	const verb = "set the mode"
	dir, name, err := a.followed(path, verb)
	if err != nil {
		return err
	}
	if !a.All && mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		return about(path, fault.New(fault.Denied, "the set-user-ID and set-group-ID bits are not granted; leave them out"))
	}
	return wrap(path, verb, dir.Chmod(name, mode))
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
