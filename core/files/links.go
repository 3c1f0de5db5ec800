package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// Symlink makes path a symbolic link to target, which need not exist and is relative to the link's folder.
// Within a granted folder the target must stay inside. One that is absolute, or has ".." after a name, is stored as
// the direct way to it.
func (a Access) Symlink(target, path string) error {
	const verb = "make the link"
	dir, name, err := a.manageable(path, verb)
	switch {
	case err != nil:
		return err
	case target == "":
		return failure(path, verb, explainedErrno{"its target is empty", syscall.ENOENT})
	}
	if err := a.checkLinkName(dir, name); err != nil {
		return failure(path, verb, err)
	}
	return wrap(path, verb, symlink(dir, target, name))
}

func symlink(dir folder, target, name string) (err error) {
	if root, confined := dir.(*os.Root); confined {
		if target, err = targetWithin(root.FS(), target, name); err != nil {
			return err
		}
	}
	return dir.Symlink(target, name)
}

// checkLinkName refuses a name for a new link that ends in a separator. An os.Root would follow an existing link of
// that name, and create the new one at its target.
func (a Access) checkLinkName(dir folder, name string) error {
	trimmed := trimSeparators(name)
	switch {
	case trimmed == name:
		return nil
	case !a.POSIX:
		return errFolder
	}
	_, err := dir.Lstat(trimmed)
	return cmp.Or(err, error(syscall.EEXIST))
}

// targetWithin returns the text to store in a link at name, and refuses a target outside fsys. No script could follow
// such a link, but the host might. The text has ".." only at its start, since a folder named before a ".." could later
// be replaced by a link to the top, and the same text would then lead out.
func targetWithin(fsys fs.FS, target, name string) (string, error) {
	parent, err := resolveWithin(fsys, parentOf(name), true)
	if err != nil {
		return "", err
	}
	start := parent
	local, _ := confine(target)
	if local != target {
		start = "."
	}
	if pathname.IsRooted(local) || filepath.VolumeName(local) != "" {
		return "", outside(name)
	}
	if head, tail := cutAfterDotDot(local); local != target || hasName(head) {
		top, err := resolveWithin(fsys, start+separator+head, true)
		if err != nil {
			return "", err
		}
		if target, err = filepath.Rel(parent, filepath.Join(top, tail)); err != nil {
			return "", err
		}
	}
	return target, checkStaysWithin(fsys, parent, target)
}

// hasName reports whether a path has any part but "." and "..".
func hasName(path string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if part != "" && part != "." && part != ".." {
			return true
		}
	}
	return false
}

var errLeadsOut = fault.New(fault.Denied,
	"a link would lead out of the granted folder from there; make a new link with a target inside it")

// checkStaysWithin refuses a relative target that leads out of fsys from the folder parent.
func checkStaysWithin(fsys fs.FS, parent, target string) error {
	_, err := resolveWithin(fsys, parent+separator+target, true)
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Code == fault.Denied {
		return errLeadsOut
	} else if errors.Is(err, syscall.ELOOP) { // a dangling link
		return nil
	}
	return err
}

// checkMovedLinks refuses to give source the new name if it is or holds a relative link that would then lead out.
func checkMovedLinks(ctx context.Context, root *os.Root, source, name string, found fs.FileInfo) error {
	if found.Mode()&(fs.ModeDir|fs.ModeSymlink) == 0 || isSameFile(root, parentOf(source), parentOf(name)) {
		return nil
	}
	parent, err := resolveWithin(root.FS(), parentOf(name), false)
	if err != nil {
		return err
	}
	// The links are checked under a name that does not exist, so that whatever the move would replace has no effect.
	return checkLinksIn(ctx, root, source, filepath.Join(parent, temporaryName("")), found.Mode())
}

func checkLinksIn(ctx context.Context, root *os.Root, source, name string, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		target, err := root.Readlink(source)
		if err != nil || pathname.IsRooted(target) { // an absolute link leads where it did
			return err
		}
		return checkStaysWithin(root.FS(), filepath.Dir(name), target)
	} else if !mode.IsDir() {
		return nil
	}
	opened, err := root.Open(source)
	if err != nil {
		return err
	}
	entries, err := opened.ReadDir(0)
	err = cmp.Or(err, opened.Close(), ctx.Err())
	for _, entry := range entries {
		if err != nil {
			break
		}
		err = checkLinksIn(ctx, root, source+separator+entry.Name(), name+separator+entry.Name(), entry.Type())
	}
	return err
}

// HardLink makes path another name for the file target. Within a granted folder a symbolic link must stay inside under
// its new name too.
func (a Access) HardLink(target, path string) error {
	const verb = "make the link"
	dir, existing, err := a.manageable(target, "link to it")
	if err != nil {
		return err
	}
	examine := dir.Lstat
	if wantsFolder(existing) {
		examine = dir.Stat
	}
	found, err := examine(existing)
	if err != nil {
		return failure(target, "link to it", err)
	}
	_, name, err := a.manageable(path, verb)
	if err != nil {
		return err
	}
	if err := a.checkLinkName(dir, name); err != nil {
		return failure(path, verb, err)
	}
	if !a.All && found.Mode()&fs.ModeSymlink != 0 && !isTaken(dir, name) {
		if err := checkLinkedLink(a.Manage, existing, name); err != nil {
			return failure(path, verb, err)
		}
	}
	if wantsFolder(existing) { // the system refuses a folder, and must not be given the link to it
		existing += separator + "."
	}
	return wrap(path, verb, dir.Link(existing, name))
}

func checkLinkedLink(root *os.Root, link, name string) error {
	target, err := root.Readlink(link)
	if err != nil {
		return err
	} else if pathname.IsRooted(target) {
		return errLeadsOut
	}
	return checkStaysWithin(root.FS(), parentOf(name), target)
}
