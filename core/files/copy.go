package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/internal/temporary"
)

// Copy copies a file, or a folder with all that it holds. It follows from itself, and copies the links inside a
// folder as links. An existing target is refused unless replace is set, and a folder that holds anything always is.
// Nothing is seen under the target's name until the copy is whole.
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
	if !found.IsDir() {
		return job.copyAlone(from, found, replace)
	}
	name = trimSeparators(name)
	if err := checkTarget(dir, name, found, replace); err != nil {
		return failure(to, verb, err)
	}
	// Replacing an empty folder removes it, which writing alone may not do.
	return job.stage(trimSeparators(from), name, func(staged string) error {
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
	// moving says that the original is to go, so the copy must be exact and must reach the disk.
	moving bool
	// staged is the top of the copy, which is met again if it lies inside the source.
	staged fs.FileInfo
}

var errNotCopyable = explainedErrno{"it is a pipe, a socket or a device, and has no stored content", syscall.EINVAL}

// copyAlone writes a single file as any other write does, so that a file which it replaces keeps its attributes.
func (c *copier) copyAlone(from string, found fs.FileInfo, replace bool) error {
	if !blocking.IsStored(found.Mode()) {
		return failure(from, "copy", errNotCopyable)
	}
	path := c.target
	if path == stdio {
		path = "./" + stdio
	}
	writer, err := c.source.Create(path, WriteOptions{Raw: true, Exclusive: !replace, Mode: new(found.Mode().Perm())})
	if err != nil {
		return err
	}
	defer writer.Discard()
	if err := c.copyContent(writer, from); err != nil {
		return err
	}
	return writer.Close()
}

func (c *copier) copyContent(out io.Writer, from string) error {
	file, err := c.source.open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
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
func (c *copier) stage(from, name string, finish func(staged string) error) error {
	found, err := c.source.stat(from, "copy", !c.moving)
	if err != nil {
		return err
	}
	staged := temporaryName(name)
	drop := func() { _ = removeOwn(c.dir, staged) } // the failure that led here matters more
	defer temporary.Register(c.target, drop).Forget()
	err = c.copyEntry(from, staged, found)
	if err == nil {
		err = finish(staged)
	}
	if err != nil {
		drop()
	}
	return err
}

func (c *copier) copyEntry(from, name string, found fs.FileInfo) (err error) {
	switch mode := found.Mode(); {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case mode&fs.ModeSymlink != 0:
		return c.copyLink(from, name)
	case mode.IsDir():
		err = c.copyFolder(from, name, found)
	case blocking.IsStored(mode):
		err = c.copyFile(from, name, found)
	default:
		return failure(from, "copy", errNotCopyable)
	}
	if err == nil && c.moving {
		err = wrap(c.target, "write", c.dir.Chtimes(name, describe(found).Accessed, found.ModTime()))
	}
	return err
}

func (c *copier) copyLink(from, name string) error {
	if !c.moving && !c.source.managesWritten() {
		return notGranted(from, "copying a link", "std.ManageIn")
	}
	target, err := c.source.ReadLink(from)
	if err != nil {
		return err
	}
	if root, confined := c.dir.(*os.Root); confined {
		if _, err := targetWithin(root.FS(), target, name); err != nil {
			return failure(from, "copy", err)
		}
	}
	return wrap(c.target, "write", c.dir.Symlink(target, name))
}

func (c *copier) copyFolder(from, name string, found fs.FileInfo) error {
	if os.SameFile(found, c.staged) {
		return failure(c.target, "copy to it", errIntoItself)
	}
	// The folder must be writable while it is filled.
	const ownersBits = 0o700
	if err := c.dir.Mkdir(name, found.Mode().Perm()|ownersBits); err != nil {
		return failure(c.target, "write", err)
	}
	made, err := c.dir.Lstat(name)
	if err != nil {
		return failure(c.target, "write", err)
	}
	if c.staged == nil {
		c.staged = made
	}
	children, err := c.source.List(from)
	if err != nil {
		return err
	}
	for _, child := range children {
		path := from + separator + child
		inside, err := c.source.stat(path, "copy", false)
		if err == nil {
			err = c.copyEntry(path, filepath.FromSlash(name)+separator+child, inside)
		}
		if err != nil {
			return err
		}
	}
	mode := made.Mode() &^ (ownersBits &^ found.Mode())
	if c.moving {
		mode = found.Mode()
	}
	_ = c.dir.Chmod(name, mode) // fails on file systems that have no permissions
	return nil
}

func (c *copier) copyFile(from, name string, found fs.FileInfo) error {
	file, err := c.dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, found.Mode().Perm())
	if err != nil {
		return failure(c.target, "write", err)
	}
	err = c.copyContent(file, from)
	if err == nil && c.moving {
		_ = file.Chmod(keepOwner(file, found)) // fails on file systems that have no permissions
		if unsynced := file.Sync(); !errors.Is(unsynced, errors.ErrUnsupported) {
			err = wrap(c.target, "write", unsynced)
		}
	}
	return cmp.Or(err, wrap(c.target, "write", file.Close()))
}
