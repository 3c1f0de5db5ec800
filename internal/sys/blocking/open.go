package blocking

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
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

// Open opens a file of fsys, which is to be read through a Reader.
func Open(stop Stop, fsys fs.FS, name string) (fs.File, error) {
	if dir, local := Locate(fsys, name); dir != nil {
		file, err := OpenFile(stop, dir, local, os.O_RDONLY, 0)
		if err != nil {
			return nil, err
		}
		return file, nil
	}
	if stater, ok := fsys.(fs.StatFS); ok && !mayBlock(stater.Stat(name)) {
		return fsys.Open(name)
	}
	return openInBackground(stop, func() (fs.File, error) { return fsys.Open(name) })
}

func mayBlock(info fs.FileInfo, err error) bool {
	return err == nil && !IsStored(info.Mode()) && !info.IsDir()
}

var (
	rootFSType = reflect.TypeOf(new(os.Root).FS())
	dirFSType  = reflect.TypeOf(os.DirFS("."))
	subFSType  = func() reflect.Type {
		sub, _ := fs.Sub(os.DirFS("."), "folder") // only an invalid name fails
		return reflect.TypeOf(sub)
	}()
)

// Locate finds name on the disk if fsys comes from os.Root.FS, os.DirFS or fs.Sub, and otherwise gives nil.
// An fs.FS takes no flags, so only the folder behind it can open a pipe without waiting.
func Locate(fsys fs.FS, name string) (dir Folder, local string) {
	return locate(reflect.ValueOf(fsys), name)
}

func locate(fsys reflect.Value, name string) (dir Folder, local string) {
	local, err := filepath.Localize(name)
	if err != nil || !fsys.IsValid() {
		return nil, ""
	}
	switch kind := fsys.Type(); {
	case kind == rootFSType && kind.ConvertibleTo(reflect.TypeFor[*os.Root]()):
		return (*os.Root)(fsys.UnsafePointer()), local
	case kind == dirFSType && kind.Kind() == reflect.String && fsys.String() != "":
		return Disk{}, fsys.String() + string(filepath.Separator) + local
	case kind == subFSType && kind.Kind() == reflect.Pointer:
		parent, prefix := fsys.Elem().FieldByName("fsys"), fsys.Elem().FieldByName("dir")
		if parent.Kind() == reflect.Interface && prefix.Kind() == reflect.String {
			return locate(parent.Elem(), path.Join(prefix.String(), name))
		}
	}
	return nil, ""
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
