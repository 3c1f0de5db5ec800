package files

import (
	"cmp"
	"io/fs"
	"os"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// OpenOptions are the flags of open(2), in a form that is the same on every system.
type OpenOptions struct {
	Read, Write                         bool
	Create, Exclusive, Truncate, Append bool
	Sync                                bool        // each write waits until it has reached the disk
	NoFollow                            bool        // refuse a symbolic link
	Folder                              bool        // refuse all but a folder
	NoWait                              bool        // fail instead of waiting for a pipe or a device
	Mode                                fs.FileMode // the permissions of a new file, less the umask
}

func (o OpenOptions) changes() bool { return o.Write || o.Create || o.Truncate }

func (o OpenOptions) flag() int {
	flag := syscall.O_NOCTTY
	for _, bit := range []struct {
		isSet bool
		flag  int
	}{
		{o.Write && !o.Read, os.O_WRONLY}, {o.Write && o.Read, os.O_RDWR}, {o.Create, os.O_CREATE},
		{o.Exclusive, os.O_EXCL}, {o.Truncate, os.O_TRUNC}, {o.Append, os.O_APPEND}, {o.Sync, os.O_SYNC},
		{o.NoFollow, noFollowFlag}, {o.NoWait, syscall.O_NONBLOCK},
	} {
		if bit.isSet {
			flag |= bit.flag
		}
	}
	return flag
}

// checkKind applies NoFollow and Folder before anything is opened, since neither an os.Root nor an fs.FS takes those
// flags. A file that cannot be examined is left for the opening to refuse.
func (o OpenOptions) checkKind(stat func(follow bool) (fs.FileInfo, error)) error {
	if !o.NoFollow && !o.Folder || o.Create && o.Exclusive {
		return nil
	}
	found, _ := stat(!o.NoFollow)
	switch {
	case found == nil:
	case o.Folder && !found.IsDir():
		return syscall.ENOTDIR
	case found.Mode()&fs.ModeSymlink != 0:
		return syscall.ELOOP
	}
	return nil
}

// OpenFile opens a file or folder as open(2) does, and "-" is an ordinary name. To both read and change a file, the
// grants for reading and for writing must be of the same folder.
func (a Access) OpenFile(path string, o OpenOptions) (*File, error) {
	f := &File{path: path, access: a, options: o}
	open := f.openToRead
	if a.All || o.changes() {
		open = f.openInFolder
	}
	if err := open(); err != nil {
		return nil, failure(path, "open", err)
	}
	found, err := f.file.Stat()
	if err != nil {
		_ = f.file.Close() // nothing was written
		return nil, failure(path, "open", err)
	}
	if !blocking.IsStored(found.Mode()) && !found.IsDir() {
		f.stream = blocking.NewReader(f.file)
	}
	if !a.All {
		f.checkManaged(found)
	}
	return f, nil
}

func (f *File) openToRead() (err error) {
	err = f.options.checkKind(func(follow bool) (fs.FileInfo, error) { return f.access.stat(f.path, "open", follow) })
	if err == nil {
		f.file, err = f.access.open(f.path)
	}
	f.disk, _ = f.file.(*os.File)
	return err
}

func (f *File) openInFolder() error {
	a, o := f.access, f.options
	dir, name, err := a.writable(f.path, "open")
	if err != nil {
		return err
	}
	if f.statRefusal = a.checkReadsWritten(f.path); o.Read && f.statRefusal != nil {
		return f.statRefusal
	}
	if o.Create && o.Folder {
		return syscall.EINVAL
	}
	err = o.checkKind(func(follow bool) (fs.FileInfo, error) {
		if follow {
			return dir.Stat(name)
		}
		return dir.Lstat(name)
	})
	if err = cmp.Or(a.checkMode(f.path, o.Mode), err); err != nil {
		return err
	}
	if a.All && o.Write && !o.Read && !o.Exclusive {
		end, _ := followLinks(dir, name) // the opening reports a loop
		f.disk = ownDescriptor(dir, end)
	}
	if !a.All {
		o.Mode = o.Mode.Perm() // an os.Root takes no other bits
	}
	switch {
	case f.disk != nil:
	case o.NoWait:
		f.disk, err = dir.OpenFile(name, o.flag(), o.Mode)
	default:
		f.disk, err = blocking.OpenFile(a.Stop, dir, name, o.flag(), o.Mode)
	}
	f.file = f.disk
	return err
}

// checkReadsWritten refuses to read through the grant for writing, unless the grant for reading is the same folder of
// the disk. A host's own fs.FS may hide or change what is there.
func (a Access) checkReadsWritten(path string) error {
	if a.All {
		return nil
	} else if a.Read == nil {
		return notGranted(path, "reading files", "std.ReadFrom")
	}
	if dir, top := blocking.Locate(a.Read, "."); dir != nil {
		read, _ := dir.Stat(top) // nil is the same as no file
		written, _ := a.Write.Stat(".")
		if os.SameFile(read, written) {
			return nil
		}
	}
	return about(path, fault.New(fault.Denied,
		"the files that may be read are not those that may be written; open it for only one of the two"))
}

// checkManaged notes whether the file that was opened is the one that its path names in the managed folder.
func (f *File) checkManaged(opened fs.FileInfo) {
	dir, name, err := f.access.manageable(f.path, "open")
	if err == nil {
		if managed, _ := dir.Stat(name); f.disk == nil || !os.SameFile(managed, opened) {
			err = about(f.path, fault.New(fault.Denied, "the file is not in the folder where modes and times may be set"))
		}
	}
	f.timesRefusal, f.modeRefusal = err, err
	if err == nil && opened.IsDir() {
		f.modeRefusal = f.access.checkNotTop(f.path, dir, name)
	}
}
