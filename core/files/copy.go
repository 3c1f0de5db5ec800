package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

// Copy copies a file, or a folder with all that it holds. It follows from itself, and copies the links inside a
// folder as links. An existing target is refused unless replace is set, and a folder that holds anything always is.
// Nothing is seen under the target's name until the copy is whole. Under POSIX it copies only a file, which is written
// as Create says and takes the original's mode.
func (a Access) Copy(ctx context.Context, from, to string, replace bool) error {
	const verb = "copy to it"
	found, err := a.stat(from, "copy", true)
	if err != nil {
		return err
	}
	dir, name, err := a.writable(to, verb)
	if err != nil {
		return err
	}
	job := copier{ctx: ctx, source: a, dir: dir, target: to}
	if !found.IsDir() || a.POSIX {
		return job.copyAlone(from, to, found, replace)
	}
	name = trimSeparators(name)
	if err := checkTarget(dir, name, found, replace); err != nil {
		return failure(to, verb, err)
	}
	// Replacing an empty folder removes it, which writing alone may not do.
	return job.stage(trimSeparators(from), name, found, func(staged string) error {
		if _, err := dir.Lstat(name); err == nil && replace && !a.managesWritten() {
			return notGranted(to, "replacing a folder", "std.ManageIn")
		}
		return wrap(to, verb, rename(dir, staged, name, replace))
	})
}

// copier makes one copy.
type copier struct {
	ctx    context.Context
	source Access
	dir    folder
	// target is the path that errors name, in place of a temporary one.
	target string
	// moving says that the original will be removed, so the copy must keep its metadata and must reach the disk.
	moving bool
	// merge is set for a copy into what may exist, and merged is its result.
	merge  *MergeOptions
	merged Merged
	// holders are the folders that contain what is being written. Copying one of them would copy the copy, without end.
	holders []fs.FileInfo
	// replacing says that the file being copied will replace another, so it must reach the disk first.
	replacing bool
}

var errNotCopyable = explainedErrno{"it is a pipe, a socket or a device, and has no stored content", syscall.EINVAL}

// copyAlone writes a single file as any other write does, so that a file which it replaces keeps its attributes.
func (c *copier) copyAlone(from, to string, found fs.FileInfo, replace bool) error {
	if !blocking.IsStored(found.Mode()) && !found.IsDir() {
		return failure(from, "copy", errNotCopyable)
	}
	if from == stdio {
		from = "./" + stdio
	}
	if to == stdio {
		to = "./" + stdio
	}
	original, err := c.source.open(from)
	if err != nil {
		return err
	}
	defer func() { _ = original.Close() }()
	writer, err := c.source.Create(to, WriteOptions{Raw: true, Exclusive: !replace, Mode: new(found.Mode().Perm())})
	if err != nil {
		return err
	}
	defer writer.Discard()
	switch t := writer.target; {
	case found.IsDir():
		return failure(from, "copy", errFolder)
	case c.source.SameFile(from, to):
		return nil
	case !c.source.POSIX || t == nil || t.temporary == "" && !t.stale:
	case c.source.managesWritten():
		t.mode = new(c.exactMode(found))
		if c.merge == nil && os.Geteuid() > 0 { // as the system's write would
			*t.mode &^= setID
		}
	default: // setting a mode is not granted, but the copy must not be more open than the original
		if old, err := c.dir.Stat(t.name); err == nil {
			t.mode = new(old.Mode().Perm() & (found.Mode() | ownersBits))
		}
	}
	if err := c.copyContent(writer, original, from); err != nil {
		return err
	}
	return writer.Close()
}

// keepsModes reports whether copies have their originals' modes, whatever the umask.
func (c *copier) keepsModes() bool { return c.moving || c.merge != nil && c.source.managesWritten() }

func (c *copier) exactMode(found fs.FileInfo) fs.FileMode {
	if c.moving || c.source.All {
		return found.Mode()
	}
	return found.Mode() &^ setID
}

func (c *copier) copyContent(out io.Writer, file io.Reader, from string) error {
	const bytesBetweenChecks = 16 << 20
	for c.ctx.Err() == nil {
		if _, err := io.CopyN(out, file, bytesBetweenChecks); err == io.EOF {
			return nil
		} else if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op == "read" {
			return failure(from, "read", err)
		} else if err != nil {
			return failure(c.target, "write", err)
		}
	}
	return c.ctx.Err()
}

// stage builds the copy under a temporary name beside name, and removes it unless finish succeeds.
func (c *copier) stage(from, name string, found fs.FileInfo, finish func(staged string) error) error {
	staged := temporaryName(name)
	if found.IsDir() {
		_, c.holders = foldersAround(c.dir, name)
	}
	drop := func() { _ = removeOwn(c.dir, staged) } // the failure that led here matters more
	defer cleanup.RegisterFile(c.target, drop).Forget()
	err := c.copyEntry(from, staged, found)
	if err == nil {
		err = finish(staged)
	}
	if err != nil {
		drop()
	}
	return err
}

// copyEntry copies to a name that is free.
func (c *copier) copyEntry(from, name string, found fs.FileInfo) (err error) {
	switch mode := found.Mode(); {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case mode&fs.ModeSymlink != 0:
		return c.copyLink(from, name)
	case mode.IsDir():
		err = c.copyFolder(from, name, found, false)
	case blocking.IsStored(mode):
		err = c.copyFile(from, name, found)
	default:
		return failure(from, "copy", errNotCopyable)
	}
	if err == nil && c.moving {
		err = c.copyTimes(name, found)
	}
	return err
}

func (c *copier) copyTimes(name string, found fs.FileInfo) error {
	return wrap(c.target, "write", c.dir.Chtimes(name, describe(found).Accessed, found.ModTime()))
}

func (c *copier) copyLink(from, name string) error {
	if !c.moving && !c.source.managesWritten() {
		return notGranted(from, "copying a link", "std.ManageIn")
	}
	target, err := c.source.ReadLink(from)
	if err == nil && c.merge != nil && !c.merge.VerbatimLinks {
		target = c.absoluteTarget(from, target)
	}
	if err != nil {
		return err
	}
	err = c.source.checkLinkName(c.dir, name)
	if err == nil {
		err = symlink(c.dir, target, name)
	}
	if _, refused := errors.AsType[*fault.Error](err); refused {
		return failure(from, "copy", err)
	}
	return wrap(c.target, "write", err)
}

// ownersBits keep a folder writable while it is filled.
const ownersBits = 0o700

// copyFolder leaves the mode of a folder that exists. A new one is never more open to others than its original.
func (c *copier) copyFolder(from, name string, found fs.FileInfo, exists bool) error {
	if containsFile(c.holders, found) {
		return failure(c.target, "copy to it", errIntoItself)
	}
	if !exists {
		if err := c.dir.Mkdir(trimSeparators(name), found.Mode().Perm()|ownersBits); err != nil {
			return failure(c.target, "write", err)
		}
	}
	made, err := c.dir.Stat(name)
	if err != nil {
		return failure(c.target, "write", err)
	}
	children, err := c.source.list(from)
	if err != nil {
		return err
	}
	mode := made.Mode() &^ (ownersBits &^ found.Mode())
	if c.keepsModes() {
		mode = c.exactMode(found)
	}
	if c.merge != nil && c.merge.Shallow {
		if c.merged.Names = children; !exists && c.keepsModes() {
			c.merged.Mode = &mode
		}
		return nil
	}
	holders := c.holders
	defer func() { c.holders = holders }()
	c.holders = append(holders, made)
	for _, child := range children {
		if err := c.copyChild(from+separator+child, name+separator+child); err != nil {
			return err
		}
	}
	if !exists {
		_ = c.dir.Chmod(trimSeparators(name), mode) // fails on file systems that have no permissions
	}
	return nil
}

func (c *copier) copyChild(from, name string) error {
	if c.merge != nil {
		c.merge.Depth++
		defer func() { c.merge.Depth-- }()
		return c.mergeEntry(from, name)
	}
	found, err := c.source.stat(from, "copy", false)
	if err != nil {
		return err
	}
	return c.copyEntry(from, name, found)
}

func (c *copier) copyFile(from, name string, found fs.FileInfo) error {
	original, err := c.source.open(from)
	if err != nil {
		return err
	}
	defer func() { _ = original.Close() }()
	file, err := c.dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, found.Mode().Perm())
	if err != nil {
		return failure(c.target, "write", err)
	}
	err = c.copyContent(file, original, from)
	if mode := c.exactMode(found); err == nil && c.keepsModes() {
		if c.moving {
			mode = keepOwner(file, found)
		}
		_ = file.Chmod(mode) // fails on file systems that have no permissions
	}
	if err == nil && (c.moving || c.replacing) {
		err = wrap(c.target, "write", syncFile(file))
	}
	if err = cmp.Or(err, wrap(c.target, "write", file.Close())); err != nil {
		_ = c.dir.Remove(name) // the failure that led here matters more
	}
	return err
}
