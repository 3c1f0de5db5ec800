package plugins

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// These bound one upload. Folders count as files, and paths as bytes.
const (
	maxUploadFiles = 4096
	maxUploadBytes = 16 << 20
)

// upload is a copy of the files that were given to Put. It is an fs.FS that never changes.
type upload struct {
	// files is sorted by path.
	files []*uploadedFile
}

// uploadedFile is a file or a folder, and its own fs.FileInfo.
type uploadedFile struct {
	path, data string
	isDir      bool
	modified   time.Time
	// children are a folder's entries, sorted by name.
	children []fs.DirEntry
}

// copier keeps the copying of one upload within the limits.
type copier struct {
	from  fs.FS
	files []*uploadedFile
	bytes int64
}

func copyUpload(ctx context.Context, from fs.FS) (*upload, error) {
	root := &uploadedFile{path: ".", isDir: true}
	c := &copier{from: from, files: []*uploadedFile{root}}
	for i := 0; i < len(c.files); i++ { // listing a folder adds its entries
		file, copyOne := c.files[i], c.read
		if file.isDir {
			copyOne = c.list
		}
		err := ctx.Err()
		if err == nil {
			err = copyOne(file)
		}
		if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
			err = fault.New(fault.IO, "cannot read %s in the upload: %v", fault.Quote(file.path), err).Because(err)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(c.files, func(a, b *uploadedFile) int { return strings.Compare(a.path, b.path) })
	return &upload{c.files}, nil
}

// list adds the entries of a folder.
func (c *copier) list(folder *uploadedFile) error {
	entries, err := fs.ReadDir(c.from, folder.path)
	if err != nil {
		return err
	}
	if len(c.files)-1+len(entries) > maxUploadFiles {
		return fault.New(fault.Limit, "the upload has more than %d files and folders; bundle its scripts", maxUploadFiles)
	}
	for _, entry := range entries {
		name := entry.Name()
		if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `/\`) {
			return fault.New(fault.Argument, "the upload has a file named %s in %s; give paths from its top, with / "+
				"between their parts", fault.Quote(name), fault.Quote(folder.path))
		}
		file := &uploadedFile{path: path.Join(folder.path, name), isDir: entry.IsDir()}
		if !file.isDir && !entry.Type().IsRegular() {
			return fault.New(fault.Argument, "%s in the upload is a link or a special file; put a regular file or a "+
				"folder in its place", fault.Quote(file.path))
		}
		if err := c.spend(file, int64(len(file.path))); err != nil {
			return err
		}
		c.files, folder.children = append(c.files, file), append(folder.children, fs.FileInfoToDirEntry(file))
	}
	return nil
}

// read checks the size that a file claims, and then does not trust it.
func (c *copier) read(file *uploadedFile) error {
	opened, err := c.from.Open(file.path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }() // nothing was written
	info, err := opened.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxUploadBytes-c.bytes {
		return c.spend(file, info.Size())
	}
	data, err := io.ReadAll(io.LimitReader(opened, maxUploadBytes-c.bytes+1))
	if err != nil {
		return err
	}
	file.data, file.modified = string(data), info.ModTime()
	return c.spend(file, int64(len(data)))
}

func (c *copier) spend(file *uploadedFile, bytes int64) error {
	if bytes > maxUploadBytes-c.bytes {
		return fault.New(fault.Limit, "with %s, the upload has more than %d MiB; leave out what the plugin does not need",
			fault.Quote(file.path), maxUploadBytes>>20)
	}
	c.bytes += bytes
	return nil
}

func (u *upload) find(name string) (*uploadedFile, error) {
	i, found := slices.BinarySearchFunc(u.files, name, func(f *uploadedFile, name string) int {
		return strings.Compare(f.path, name)
	})
	if !found {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return u.files[i], nil
}

func (u *upload) read(name string) *content {
	file, err := u.find(name)
	if err != nil {
		return &content{err: err}
	}
	return &content{data: file.data, info: file}
}

func (u *upload) Open(name string) (fs.File, error) {
	file, err := u.find(name)
	if err != nil {
		return nil, err
	}
	opened := openFile{strings.NewReader(file.data), file}
	if file.isDir {
		return &openFolder{opened, file.children}, nil
	}
	return &opened, nil
}

func (f *uploadedFile) Name() string       { return path.Base(f.path) }
func (f *uploadedFile) Size() int64        { return int64(len(f.data)) }
func (f *uploadedFile) ModTime() time.Time { return f.modified }
func (f *uploadedFile) IsDir() bool        { return f.isDir }
func (f *uploadedFile) Sys() any           { return nil }

func (f *uploadedFile) Mode() fs.FileMode {
	if f.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openFolder struct {
	openFile
	unread []fs.DirEntry
}

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.info.Name(), Err: errors.New("is a directory")}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	} else if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := slices.Clone(f.unread[:count])
	f.unread = f.unread[count:]
	return entries, nil
}
