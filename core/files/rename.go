package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Rename moves a file, a link or a folder, also to another device. An existing target is refused unless replace
// is set, and a folder that holds anything always is. A failure leaves both sides as they were.
func (a Access) Rename(ctx context.Context, from, to string, replace bool) error {
	dir, source, found, err := a.entry(from, "rename")
	if err != nil {
		return err
	}
	const verb = "rename to it"
	_, given, err := a.manageable(to, verb)
	if err != nil {
		return err
	}
	name := trimSeparators(given)
	if name != given && !found.IsDir() {
		return failure(to, verb, explainedErrno{"it names a folder; give the file's own new path", syscall.ENOTDIR})
	}
	existing, _ := dir.Lstat(name) // checkTarget reports a failure
	if os.SameFile(found, existing) && strings.EqualFold(source, name) && source != name {
		return wrap(to, verb, dir.Rename(source, name)) // only the case changes, on a system that ignores it
	}
	err = checkTarget(dir, name, found, replace)
	if err == nil {
		err = rename(dir, source, name, replace)
	}
	switch {
	case isAcrossDevices(err):
		return a.move(ctx, dir, from, source, to, name, replace)
	case errors.Is(err, syscall.EINVAL) && found.IsDir():
		err = errIntoItself
	}
	return wrap(to, verb, err)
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
	case !hasOwnName(name):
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
	opened, err := dir.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return false // the rename decides
	}
	defer func() { _ = opened.Close() }()
	names, _ := opened.Readdirnames(1)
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
	existing, err := dir.Lstat(to)
	switch {
	case err == nil && !replace:
		return errExists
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

// move renames across devices. The source is set aside before the copy takes its name, which proves that the
// source can be taken away while both steps can still be undone.
func (a Access) move(ctx context.Context, dir folder, from, source, to, name string, replace bool) error {
	reading := a
	if !a.All {
		reading.Read = a.Manage.FS()
	}
	job := copier{ctx: ctx, source: reading, dir: dir, target: to, moving: true}
	aside := temporaryName(source)
	err := job.stage(trimSeparators(from), name, func(staged string) error {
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
