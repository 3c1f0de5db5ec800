package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/sennit/sennit/internal/sys/blocking"
)

// File is an open file, as a descriptor is in C. Unlike a [Writer], it changes the file in place and holds nothing
// back. Any goroutine may call its methods, and Close ends a read or write that waits.
type File struct {
	path    string
	access  Access
	options OpenOptions
	file    fs.File
	// disk is file, unless that comes from a host's own fs.FS.
	disk *os.File
	// stream reads a pipe or a device, and is nil for any other file.
	stream *blocking.Reader
	// The grants are checked when the file is opened, since it may later have another name, or none. Each of these is
	// the refusal of a call, or nil.
	statRefusal, timesRefusal, modeRefusal error
}

// MayWait reports whether the file is a pipe or a device, for which a read or write may wait without end.
func (f *File) MayWait() bool { return f.stream != nil }

// OnDisk returns the system's own file, to be given to a program, or nil if a host's fs.FS has supplied the content.
func (f *File) OnDisk() *os.File { return f.disk }

// noWait is the Stop of a file that was opened with NoWait.
type noWait struct{}

func (noWait) Err() error { return syscall.EAGAIN }

func (f *File) until(stop blocking.Stop) blocking.Stop {
	if f.options.NoWait {
		return noWait{}
	}
	return stop
}

// Read reads from position, or from the file's own offset if that is negative. It gives 0 at the end of the file.
// stop is as in Access.
func (f *File) Read(stop interface{ Err() error }, into []byte, position int64) (count int, err error) {
	positioned, canSeek := f.file.(io.ReaderAt)
	switch {
	case !f.options.Read:
		err = syscall.EBADF
	case position >= 0 && !canSeek:
		err = syscall.ESPIPE
	case position >= 0:
		count, err = positioned.ReadAt(into, position)
	case f.stream != nil:
		count, err = f.stream.Until(f.until(stop)).Read(into)
	default:
		count, err = f.file.Read(into)
	}
	if err == io.EOF {
		err = nil
	}
	return count, wrap(f.path, "read", err)
}

// Write writes at position, or at the file's own offset if that is negative. With Append it writes at the end, whatever
// the position, as Linux does. Only with NoWait can it write less than all without an error.
func (f *File) Write(stop interface{ Err() error }, data []byte, position int64) (count int, err error) {
	switch {
	case !f.options.Write:
		err = syscall.EBADF
	case position >= 0 && !f.options.Append:
		count, err = f.disk.WriteAt(data, position)
	case f.stream != nil:
		count, err = blocking.Writer(f.until(stop), f.disk).Write(data)
	default:
		count, err = f.disk.Write(data)
	}
	if count > 0 && errors.Is(err, syscall.EAGAIN) {
		err = nil
	}
	return count, wrap(f.path, "write", err)
}

// Stat describes the file, if it is one that may be read.
func (f *File) Stat() (*Info, error) {
	if f.statRefusal != nil {
		return nil, f.statRefusal
	}
	found, err := f.file.Stat()
	if err != nil {
		return nil, failure(f.path, "examine", err)
	}
	info := describe(found)
	addBirthOfFile(info, f.disk)
	return info, nil
}

// Sync waits until what was written has reached the disk.
func (f *File) Sync() error {
	if f.disk == nil {
		return nil // nothing can have been written
	}
	return wrap(f.path, "write", f.disk.Sync())
}

// Truncate cuts a file that is open for writing to size bytes, or fills it up with zeros.
func (f *File) Truncate(size int64) error {
	if !f.options.Write {
		return failure(f.path, "truncate", syscall.EINVAL)
	}
	return wrap(f.path, "truncate", f.disk.Truncate(size))
}

// SetMode is as [Access.SetMode], and needs the same grant.
func (f *File) SetMode(mode fs.FileMode) error {
	if f.modeRefusal != nil {
		return f.modeRefusal
	} else if err := f.access.checkMode(f.path, mode); err != nil {
		return err
	}
	return wrap(f.path, "set the mode", f.disk.Chmod(mode))
}

// SetOwner is as [Access.SetOwner], and needs the same grant.
func (f *File) SetOwner(user, group int) error {
	if err := f.access.checkOwner(f.path); err != nil {
		return err
	}
	return wrap(f.path, "set the owner", f.disk.Chown(user, group))
}

// SetTimes sets both times, and needs the same grant as [Access.SetTimes].
func (f *File) SetTimes(accessed, modified time.Time) error {
	if f.timesRefusal != nil {
		return f.timesRefusal
	}
	err := control(f.disk, func(fd uintptr) error { return setTimes(fd, accessed, modified) })
	return wrap(f.path, "set the times", err)
}

// Close closes the file. Some file systems report only now that a write has failed.
func (f *File) Close() error { return wrap(f.path, "close", f.file.Close()) }

// control lends a file's descriptor to call. File.Fd would take a pipe out of non-blocking mode.
func control(file *os.File, call func(fd uintptr) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) { err = call(fd) }); closed != nil {
		return closed
	}
	return err
}
