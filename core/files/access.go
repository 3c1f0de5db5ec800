// Package files opens, writes and manages the files that a host has granted. Every operation is a method of [Access],
// which holds the grants. A write is all or nothing: a failure leaves the old file whole.
//
// For those who read the source: access.go and inspect.go read files, and glob.go searches for them. writer.go,
// compress.go and target.go write, by way of a temporary file. copy.go, merge.go, rename.go, remove.go, links.go and
// manage.go each have the operations that they are named for. open.go and file.go have the [File], which is changed in
// place. confine.go and folder.go keep a path inside its granted folder, identity.go tells whether two paths are one
// file, and errors.go words the errors.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// stdio is the path of standard input and output.
const stdio = "-"

// Access is a set of grants. The zero value grants nothing. Unless All is set,
// the granted folder also has the absolute path /sandbox.
type Access struct {
	Read   fs.FS     // what may be read; as confined as the FS itself
	Write  *os.Root  // the folder that may be written in
	Manage *os.Root  // the folder in which files may be removed, renamed, linked, and given modes and times
	All    bool      // every file of the process, in place of the three above
	Stdin  io.Reader // what reading "-" gives
	Stdout io.Writer // where writing "-" goes
	// Stop, if set, ends a wait for a pipe, a device or Stdin once its Err returns an error. A context will do. It is
	// polled for as long as a file is open, by whichever goroutine uses the file.
	Stop interface{ Err() error }
	// POSIX is for imitating C's library or Node. The methods then give the results and error numbers of the system's
	// own calls, wherever that destroys nothing. Each method says what differs.
	POSIX bool
}

// Open opens path for reading. The result is also an io.Seeker when it is a
// regular file that can seek. Closing "-" leaves standard input open.
func (a Access) Open(path string) (io.ReadCloser, error) {
	if path == stdio {
		if a.Stdin == nil {
			return nil, notGranted(path, "reading standard input", "std.Stdio")
		}
		return blocking.NewReader(a.Stdin).Until(a.Stop), nil
	}
	file, err := a.open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = errFolder
	}
	if err != nil {
		_ = file.Close()
		return nil, failure(path, "read", err)
	}
	if !blocking.IsStored(info.Mode()) {
		return stream{blocking.NewReader(file).Until(a.Stop), file}, nil
	}
	return file, nil
}

// stream is a pipe or a device. It hides a Seek that would fail or mislead.
type stream struct {
	io.ReadCloser
	file io.Closer
}

func (s stream) Close() error { return errors.Join(s.ReadCloser.Close(), s.file.Close()) }

func (a Access) open(path string) (file fs.File, err error) {
	switch {
	case !a.All && a.Read == nil:
		return nil, notGranted(path, "reading files", "std.ReadFrom")
	case path == "":
		err = errEmptyPath
	case a.All:
		file, err = blocking.OpenFile(a.Stop, blocking.Disk{}, path, os.O_RDONLY, 0)
	case wantsFolder(path):
		if _, err := a.stat(path, "read", true); err != nil {
			return nil, err
		}
		fallthrough
	default:
		file, err = queryPath(a, path, nil, func(fsys fs.FS, name string) (fs.File, error) {
			return blocking.Open(a.Stop, fsys, name)
		})
	}
	if err != nil {
		return nil, failure(path, "read", err)
	}
	return file, nil
}

// ReadBytes returns the bytes of path as they are. More than limit bytes are
// refused; a limit of 0 or less is none.
func (a Access) ReadBytes(path string, limit int) ([]byte, error) {
	src, err := a.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = src.Close() }()
	return readAll(src, path, limit)
}

// readAll is ReadBytes for a file that has been opened but not read. path is for errors.
func readAll(src io.Reader, path string, limit int) (_ []byte, err error) {
	if limit <= 0 || limit == math.MaxInt {
		limit = math.MaxInt - 1
	}
	size := max(Size(src), 0)
	var data bytes.Buffer
	if size <= int64(limit) {
		data.Grow(int(size) + bytes.MinRead)
		if size, err = data.ReadFrom(io.LimitReader(src, int64(limit)+1)); err != nil {
			return nil, failure(path, "read", err)
		}
	}
	if size > int64(limit) {
		return nil, about(path, fault.New(fault.Limit,
			"the file has more than the %d bytes that can be read at once; read it in pieces with `lines`", limit))
	}
	return data.Bytes(), nil
}

// ReadRange returns the bytes from offset start up to stop of a file that has been opened but not read. A negative stop
// is the end of the file. path is for errors, and limit is as for ReadBytes.
func ReadRange(src io.Reader, path string, start, stop int64, limit int) (_ []byte, err error) {
	if start == 0 && stop < 0 {
		return readAll(src, path, limit)
	}
	// A size of 0 is not trusted, since the files of /proc report that and yet have content.
	if size := Size(src); size > 0 {
		_, err = src.(io.Seeker).Seek(min(start, size), io.SeekStart)
	} else {
		_, err = io.Copy(io.Discard, io.LimitReader(src, start))
	}
	if err != nil {
		return nil, failure(path, "read", err)
	}
	if stop < 0 {
		stop = math.MaxInt64
	}
	return readAll(io.LimitReader(src, stop-start), path, limit)
}

// Size gives the size of a file that has been opened but not read, or -1 for a pipe.
func Size(file io.Reader) int64 {
	if seeker, ok := file.(io.Seeker); ok {
		size, err := seeker.Seek(0, io.SeekEnd)
		if _, rewindErr := seeker.Seek(0, io.SeekStart); err == nil && rewindErr == nil {
			return size
		}
	}
	return -1
}
