package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errOntoOwnTarget = explainedErrno{
	"the link that is renamed leads to this very file, which would be lost; choose another name", syscall.EINVAL,
}

// Rename moves a file, a link or a folder, also to another device. An existing target is refused unless replace
// is set. A folder that holds anything always is, and so is the file that a moved link leads to. A failure leaves
// both sides as they were. Under POSIX, renaming one hard link of a file to another leaves both.
func (a Access) Rename(ctx context.Context, from, to string, replace bool) error {
	const verb = "rename to it"
	if a.POSIX {
		if err := a.checkRenamedPaths(from, to); err != nil {
			return err
		}
	}
	dir, source, found, err := a.entry(from, "rename")
	if err != nil {
		return err
	}
	_, given, err := a.manageable(to, verb)
	if err != nil {
		return err
	}
	name := trimSeparators(given)
	if name != given && !found.IsDir() {
		return failure(to, verb, explainedErrno{"it names a folder; give the file's own new path", syscall.ENOTDIR})
	}
	existing, _ := dir.Lstat(name) // a failure comes again below
	isOneFile := os.SameFile(found, existing)
	if isOneFile && !wantsFolder(name) && filepath.Base(source) != filepath.Base(name) && isSameEntry(dir, source, name) {
		return wrap(to, verb, dir.Rename(source, name)) // only the case changes, on a system that ignores it
	}
	if !a.POSIX {
		if err := checkTarget(dir, name, found, replace); err != nil {
			return failure(to, verb, err)
		}
	}
	switch {
	case isOneFile && !a.POSIX && !isSameEntry(dir, source, name):
		return wrap(from, "rename", dir.Remove(source)) // the system's rename would leave both names
	case existing != nil && !existing.IsDir() && found.Mode()&fs.ModeSymlink != 0 && leadsTo(dir, source, name):
		return failure(to, verb, errOntoOwnTarget)
	case !a.All && !isOneFile:
		if err := checkMovedLinks(ctx, a.Manage, source, name, found); err != nil {
			return cmp.Or(ctx.Err(), failure(to, verb, err))
		}
	}
	switch err = rename(dir, source, name, replace); {
	case isAcrossDevices(err):
		if err = checkTarget(dir, name, found, replace); err == nil {
			return a.move(ctx, dir, from, source, to, name, found, replace)
		}
	case errors.Is(err, syscall.EINVAL) && found.IsDir():
		err = errIntoItself
	}
	return wrap(to, verb, err)
}

// checkRenamedPaths refuses what rename(2) refuses before it looks for the source, in the same order.
func (a Access) checkRenamedPaths(paths ...string) (busy error) {
	for _, path := range paths {
		dir, name, err := a.manageable(path, "rename")
		if err != nil {
			return err
		}
		if err := checkParent(dir, name); err != nil {
			return failure(path, "rename", err)
		}
		if wantsFolder(trimSeparators(name)) {
			busy = failure(path, "rename", explainedErrno{errNoOwnName.text, syscall.EBUSY})
		}
	}
	return busy
}

// checkTarget refuses early, and in plain words, what the final rename would refuse.
func checkTarget(dir folder, name string, source fs.FileInfo, replace bool) error {
	existing, err := dir.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !replace:
		return errExists
	case wantsFolder(name):
		return errNoOwnName
	case existing.IsDir() && !source.IsDir():
		return errFolder
	case !existing.IsDir() && source.IsDir():
		return explainedErrno{"a folder cannot replace a file; remove the file first", syscall.ENOTDIR}
	case existing.IsDir() && !os.SameFile(source, existing) && holdsAnything(dir, name):
		return explainedErrno{"it is a folder that is not empty; remove it first", syscall.ENOTEMPTY}
	}
	return nil
}

func holdsAnything(dir folder, name string) bool {
	names, _ := namesIn(dir, name, 1) // if it cannot be read, the rename decides
	return len(names) > 0
}

// renamePortably is for a system that cannot refuse an existing target in the rename itself.
func renamePortably(dir folder, from, to string, replace bool) error {
	source, err := dir.Lstat(from)
	if err != nil {
		return err
	}
	// Making a hard link does refuse an existing target, in one step.
	if !replace && source.Mode().IsRegular() && dir.Link(from, to) == nil {
		if err := dir.Remove(from); err != nil {
			return errors.Join(err, dir.Remove(to))
		}
		return nil
	}
	if err := checkTarget(dir, to, source, replace); err != nil {
		return err
	}
	existing, err := dir.Lstat(to)
	switch {
	case err != nil || !existing.IsDir() || !source.IsDir():
		return dir.Rename(from, to)
	case os.SameFile(source, existing):
		return nil
	}
	// os.Rename refuses to replace a folder, even an empty one.
	if err := dir.Remove(to); err != nil {
		return err
	}
	if err := dir.Rename(from, to); err != nil {
		return errors.Join(err, dir.Mkdir(to, existing.Mode().Perm()))
	}
	return nil
}

// move renames across devices, by copying. The source is renamed to a temporary name before the copy takes its own.
// That shows that the source can be removed, at a point where both steps can still be undone.
func (a Access) move(ctx context.Context, dir folder, from, source, to, name string, found fs.FileInfo,
	replace bool,
) error {
	reading := a
	if !a.All {
		reading.Read = a.Manage.FS()
	}
	job := copier{ctx: ctx, source: reading, dir: dir, target: to, moving: true}
	aside := temporaryName(source)
	err := job.stage(trimSeparators(from), name, found, func(staged string) error {
		if err := dir.Rename(source, aside); err != nil {
			return failure(from, "rename", err)
		}
		if err := rename(dir, staged, name, replace); err != nil {
			return errors.Join(failure(to, "rename to it", err), dir.Rename(aside, source))
		}
		return nil
	})
	if err != nil {
		return err
	}
	parent, _ := filepath.Split(trimSeparators(from))
	const verb = "remove what is left of the original, though the move is complete"
	return wrap(parent+filepath.Base(aside), verb, removeOwn(dir, aside))
}
