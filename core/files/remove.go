package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Remove removes a file, a link or an empty folder, and with recursive any folder. It never follows a final link.
func (a Access) Remove(path string, recursive bool) error {
	dir, name, found, err := a.entry(path, "remove")
	if err != nil {
		return err
	}
	if recursive && found.IsDir() {
		// The path may go through a link that is inside the folder being removed, and would then stop resolving
		// halfway.
		if name, err = withRealParent(dir, name); err != nil {
			return failure(path, "remove", err)
		}
		return wrap(path, "remove", a.removeTree(dir, name))
	}
	err = dir.Remove(name)
	if errors.Is(err, fs.ErrExist) { // as Go classes a folder that is not empty
		err = explainedErrno{"the folder is not empty; set `recursive` to remove all that it holds", syscall.ENOTEMPTY}
	}
	return wrap(path, "remove", err)
}

func withRealParent(dir folder, name string) (_ string, err error) {
	parent, base := filepath.Split(name)
	if root, confined := dir.(*os.Root); confined {
		parent, err = resolveWithin(root.FS(), parent, false)
	} else if parent != "" {
		parent, err = filepath.EvalSymlinks(parent)
	}
	return filepath.Join(parent, base), err
}

// Unlink is Remove for one kind of entry: an empty folder if isFolder is set, and otherwise anything but a folder.
func (a Access) Unlink(path string, isFolder bool) error {
	dir, name, err := a.manageable(path, "remove")
	if err != nil {
		return err
	}
	return wrap(path, "remove", unlink(dir, name, isFolder))
}

// removeTree removes the entries in sorted order. Unlike os.RemoveAll it ends at the first failure, or when Stop says
// so. It holds each folder open, so that replacing the folder with a link meanwhile cannot redirect the removal.
func (a Access) removeTree(dir folder, name string) error {
	if a.Stop != nil && a.Stop.Err() != nil {
		return a.Stop.Err()
	}
	err := dir.Remove(name)
	if errors.Is(err, fs.ErrExist) { // as Go classes a folder that is not empty
		if err = a.emptyFolder(dir, name); err == nil {
			err = dir.Remove(name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (a Access) emptyFolder(dir folder, name string) error {
	inner, err := dir.OpenRoot(name)
	if err != nil {
		return err
	}
	defer func() { _ = inner.Close() }()
	names, err := namesIn(inner, ".", 0)
	if err != nil {
		return err
	}
	named, _ := dir.Lstat(name) // nil is the same as no file
	if opened, _ := inner.Stat("."); !os.SameFile(named, opened) {
		return explainedErrno{"the folder was replaced meanwhile; try again", syscall.EBUSY}
	}
	slices.Sort(names)
	for _, child := range names {
		if err := a.removeTree(inner, child); err != nil {
			return err
		}
	}
	return nil
}

// removeOwn removes a temporary tree, even where its folders have been made read-only.
func removeOwn(dir folder, name string) error {
	if err := (Access{}).removeTree(dir, name); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	unlockFolders(dir, name)
	return Access{}.removeTree(dir, name)
}

// unlockFolders ignores failures, since the removal that follows reports them.
func unlockFolders(dir folder, name string) {
	if found, err := dir.Lstat(name); err != nil || !found.IsDir() || dir.Chmod(name, 0o700) != nil {
		return
	}
	children, _ := namesIn(dir, name, 0)
	for _, child := range children {
		unlockFolders(dir, name+separator+child)
	}
}
