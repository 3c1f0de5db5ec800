package blocking

import (
	"io"
	"io/fs"
	"os"
)

// Folder is where files are opened: an os.Root, or Disk.
type Folder interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
}

// Disk is the Folder of all the process's files.
type Disk struct{}

// Stat is os.Stat.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Open opens a file of fsys, which is to be read through a Reader. An fs.FS takes no flags, so opening a named pipe
// waits for a writer. Whatever is not known to be a regular file or a folder is therefore opened on another goroutine,
// which outlives a canceled call until a writer comes.
func Open(stop Stop, fsys fs.FS, name string) (fs.File, error) {
	if stater, ok := fsys.(fs.StatFS); ok && !mayBlock(stater.Stat(name)) {
		return fsys.Open(name)
	}
	return openInBackground(stop, func() (fs.File, error) { return fsys.Open(name) })
}

func mayBlock(info fs.FileInfo, err error) bool {
	return err == nil && !IsStored(info.Mode()) && !info.IsDir()
}

// openInBackground opens a file on another goroutine. If the wait is canceled first, the file is closed when
// it opens.
func openInBackground[F io.Closer](stop Stop, open func() (F, error)) (file F, err error) {
	if stop == nil {
		return open()
	}
	pending := start(open)
	result, err := receive(stop, pending)
	if err == nil {
		return result.get()
	}
	go func() {
		if late := <-pending; late.err == nil && late.panicked == nil {
			_ = late.value.Close() // nothing was read or written
		}
	}()
	return file, err
}
