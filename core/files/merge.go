package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// MergeOptions say how Merge treats what it finds.
type MergeOptions struct {
	Recursive bool // copy folders too
	// Replace puts a new file in the place of a file or link that has the name. Without it that one stays, and with
	// RefuseTaken is a conflict.
	Replace, RefuseTaken bool
	Exclusive            bool // never write through a dangling link
	Follow               bool // follow links on both sides
	KeepTimes            bool // files get their originals' times
	VerbatimLinks        bool // a relative link keeps its text, and is not made absolute
	// Home is the absolute path from which relative ones start, for making a link's target absolute.
	Home string
	// Async gives the errors of Node's asynchronous cp, which checks other paths than cpSync does.
	Async bool
	// Shallow makes a folder without copying its entries, for a caller that filters them. That caller merges each name
	// that it wants with a Depth of one more, and then sets the folder's mode.
	Shallow bool
	Depth   int
}

// Merged is the result of Merge.
type Merged struct {
	// Conflict, unless it is empty, is Node's code for why the copy stopped, at the paths From and To.
	Conflict, From, To string
	// Names and Mode are what Shallow leaves to the caller. Mode is nil if the folder's is to stay.
	Names []string
	Mode  *fs.FileMode
}

// errConflict ends a merge after the conflict has been stored in its result. Merge does not return it.
var errConflict = errors.New("the copy has met a conflict")

// Merge is Copy by the rules of Node's fs.cp. It fills folders that exist, makes missing parents, and keeps modes if
// the target may be managed. Each file is copied whole or not at all, and a failure keeps those before it.
func (a Access) Merge(ctx context.Context, from, to string, o MergeOptions) (Merged, error) {
	a.POSIX = true
	if to == "" {
		_, err := a.stat(from, "copy", o.Follow)
		return Merged{}, cmp.Or(err, failure(to, "copy to it", errEmptyPath))
	}
	dir, name, err := a.writable(to, "copy to it")
	if err != nil {
		return Merged{}, err
	}
	if o.KeepTimes && !a.managesWritten() {
		return Merged{}, notGranted(to, "setting times", "std.ManageIn")
	}
	job := copier{ctx: ctx, source: a, dir: dir, merge: &o}
	if err = job.mergeEntry(from, name); errors.Is(err, errConflict) {
		err = nil
	}
	return job.merged, err
}

func (c *copier) conflict(code, from, name string) error {
	c.merged = Merged{Conflict: code, From: from, To: name}
	return errConflict
}

func (c *copier) mergeEntry(from, name string) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	c.target = name
	found, err := c.source.stat(from, "copy", c.merge.Follow)
	if err != nil {
		return err
	}
	examine := c.dir.Lstat
	if c.merge.Follow || wantsFolder(name) {
		examine = c.dir.Stat
	}
	old, err := examine(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failure(name, "copy to it", err)
	}
	switch {
	case old == nil:
	case os.SameFile(found, old):
		return c.conflict("ERR_FS_CP_EINVAL", from, name)
	case found.IsDir() && !old.IsDir():
		return c.conflict("ERR_FS_CP_DIR_TO_NON_DIR", from, name)
	case !found.IsDir() && old.IsDir():
		return c.conflict("ERR_FS_CP_NON_DIR_TO_DIR", from, name)
	}
	if found.IsDir() {
		holders := c.holders
		defer func() { c.holders = holders }()
		if err := c.checkEnds(from, name, found); err != nil {
			return err
		}
	}
	if err := c.makeParents(name); err != nil {
		return err
	}
	switch mode := found.Mode(); {
	case mode.IsDir() && !c.merge.Recursive:
		return c.conflict("ERR_FS_EISDIR", from, name)
	case mode.IsDir():
		return c.copyFolder(from, name, found, old != nil)
	case mode&fs.ModeSymlink != 0:
		return c.mergeLink(from, name, found, old)
	case mode&fs.ModeNamedPipe != 0:
		return c.conflict("ERR_FS_CP_FIFO_PIPE", from, name)
	case mode&fs.ModeSocket != 0:
		return c.conflict("ERR_FS_CP_SOCKET", from, name)
	}
	return c.mergeFile(from, name, found, old)
}

// checkEnds refuses a folder whose copy would never end: it holds the target, or a followed link has led back to it.
func (c *copier) checkEnds(from, name string, found fs.FileInfo) error {
	var spelled []fs.FileInfo
	if c.holders == nil || c.merge.Follow { // a followed link may have led anywhere
		inner := name
		if c.merge.Follow {
			inner += separator + "x"
		}
		spelled, c.holders = foldersAround(c.dir, inner)
	}
	if containsFile(c.holders, found) || c.merge.Depth == 0 && containsFile(spelled, found) {
		return c.conflict("ERR_FS_CP_EINVAL", from, name)
	}
	for outer, depth := from, c.merge.Depth; depth > 0 && c.merge.Follow; depth-- {
		outer = pathname.Dirname(outer)
		if visited, _ := c.source.stat(outer, "copy", true); os.SameFile(visited, found) {
			return failure(from, "copy", explainedErrno{"a link leads back to a folder that holds it", syscall.ELOOP})
		}
	}
	return nil
}

func (c *copier) makeParents(name string) error {
	if c.merge.Depth > 0 {
		return nil
	}
	parent := pathname.Dirname(name)
	if _, err := c.dir.Stat(parent); err == nil {
		return nil
	}
	err := c.source.mkdirAll(c.dir, trimSeparators(parent), fs.ModePerm)
	if c.merge.Async && errors.Is(err, fs.ErrNotExist) && !isTaken(c.dir, trimSeparators(parent)) {
		err = syscall.ENOTDIR // a dangling link is on the way
	}
	return wrap(parent, "make the folder", err)
}

func (c *copier) mergeFile(from, name string, found, old fs.FileInfo) (err error) {
	entry, _ := c.dir.Lstat(name)
	isLink := entry != nil && entry.Mode()&fs.ModeSymlink != 0
	switch {
	case old != nil && !c.merge.Replace && c.merge.RefuseTaken:
		return c.conflict("ERR_FS_CP_EEXIST", from, name)
	case old != nil && !c.merge.Replace:
		return nil
	case entry == nil && !wantsFolder(name):
		err = c.copyEntry(from, name, found)
	case old == nil:
		err = c.copyAlone(from, name, found, !c.merge.Exclusive)
	case c.source.managesWritten() && entry != nil && entry.Mode()&fs.ModeDevice == 0:
		err = c.replaceEntry(from, name, found)
	case isLink:
		return notGranted(name, "replacing a link", "std.ManageIn")
	default:
		err = c.copyAlone(from, name, found, true)
	}
	if err == nil && c.merge.KeepTimes && (isLink || entry == nil || blocking.IsStored(entry.Mode())) {
		return c.copyTimes(name, found)
	}
	return err
}

// replaceEntry copies under a temporary name and then renames, so that the old entry stays until the new one is whole.
func (c *copier) replaceEntry(from, name string, found fs.FileInfo) error {
	c.replacing = true
	defer func() { c.replacing = false }()
	return c.stage(from, name, found, func(staged string) error {
		return wrap(name, "copy to it", rename(c.dir, staged, name, true))
	})
}

// mergeLink copies a link, which may replace only another link. As in Node, it refuses if the target of one link lies
// inside that of the other, going by their text.
func (c *copier) mergeLink(from, name string, found, old fs.FileInfo) error {
	if old == nil || old.Mode()&fs.ModeSymlink == 0 {
		return c.copyLink(from, name)
	}
	target, err := c.source.ReadLink(from)
	if err != nil {
		return err
	}
	oldTarget, err := c.dir.Readlink(name)
	if err != nil {
		return failure(name, "copy to it", err)
	}
	start := from
	if c.merge.VerbatimLinks {
		start = "."
	}
	link := name
	if !c.source.All {
		link = pathname.Sandbox + separator + name
	}
	target, oldTarget = c.absoluteTarget(start, target), c.absoluteTarget(link, oldTarget)
	if isSpelledInside(oldTarget, target) {
		return c.conflict("ERR_FS_CP_EINVAL", from, name)
	}
	var behind fs.FileInfo
	if c.merge.Async {
		behind, err = c.source.stat(from, "copy", true)
	} else if behind, err = c.dir.Stat(name); err != nil {
		err = failure(name, "copy to it", err)
	}
	if err != nil {
		return err
	} else if behind.IsDir() && isSpelledInside(target, oldTarget) {
		return c.conflict("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", from, name)
	}
	return c.replaceEntry(from, name, found)
}

func isSpelledInside(inner, outer string) bool {
	way, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(way)
}

// absoluteTarget gives the text that Node stores for the copy of a link.
func (c *copier) absoluteTarget(link, target string) string {
	if pathname.IsRooted(target) {
		return target
	}
	home := func() (string, error) { return c.merge.Home, nil }
	absolute, _ := pathname.Resolve([]string{pathname.Dirname(link), target}, home)
	return absolute
}
