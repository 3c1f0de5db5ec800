package plugins

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// entryNames are the scripts that make a folder a plugin.
var entryNames = []string{"init.lua", "index.js", "index.ts"}

// fallbackEntryNames count only in a folder with none of entryNames, where they cannot be an entry's source.
var fallbackEntryNames = []string{"index.mts", "index.cts"}

// entriesOf returns the entry scripts in a top-level folder, which has none unless it is a plugin.
func (s *Set) entriesOf(folder string) []string {
	if !s.config.Folders || s.dir == nil || strings.HasPrefix(folder, ".") {
		return nil
	}
	return entriesIn(s.dir, folder)
}

func entriesIn(files fs.FS, folder string) []string {
	isMissing := func(entry string) bool {
		info, err := fs.Stat(files, path.Join(folder, entry))
		return err != nil || info.IsDir()
	}
	if entries := slices.DeleteFunc(slices.Clone(entryNames), isMissing); len(entries) > 0 {
		return entries
	}
	return slices.DeleteFunc(slices.Clone(fallbackEntryNames), isMissing)
}

// isPrivate reports whether a path lies in a folder plugin. It asks the file system, so that it holds
// for a folder that is not loaded yet, and for a name in another case where the system ignores case.
func (s *Set) isPrivate(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	loaded := s.current(top)
	return loaded != nil && loaded.own.folder != "" && loaded.own.upload == nil || len(s.entriesOf(top)) > 0
}

// ownFiles is the part of the plugins' folder that one plugin may see.
type ownFiles struct {
	set *Set
	// folder is empty for a plugin that is a file.
	folder string
	// upload has the files of a plugin from Put, whose name then stands for its folder.
	upload *upload
}

// root is the file system in which locate finds paths.
func (o ownFiles) root() fs.FS {
	if o.upload != nil {
		return o.upload
	}
	return o.set.dir
}

var (
	errLinkOut   = errors.New("a link leads out of the plugin's folder; put the real file or folder in its place")
	errNotStored = errors.New("not a regular file")
)

// locate returns a name's path in the root, if the plugin may see it.
func (o ownFiles) locate(name string) (string, error) {
	if !o.set.config.Folders || o.upload != nil {
		return name, nil
	}
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	full := path.Join(o.folder, name)
	target, inside := pathname.FollowLinks(o.set.dir, full)
	switch {
	case o.folder != "" && (!inside || !strings.HasPrefix(target+"/", o.folder+"/")):
		return "", &fs.PathError{Op: "open", Path: full, Err: errLinkOut}
	case o.folder == "" && (o.set.isPrivate(full) || inside && o.set.isPrivate(target)):
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return full, nil
}

func (o ownFiles) Stat(name string) (fs.FileInfo, error) {
	full, err := o.locate(name)
	if err != nil {
		return nil, err
	}
	return fs.Stat(o.root(), full)
}

// Open checks the file's type first, since opening a pipe would block.
func (o ownFiles) Open(name string) (fs.File, error) {
	full, err := o.locate(name)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(o.root(), full)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !blocking.IsStored(info.Mode()) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errNotStored}
	}
	file, err := o.root().Open(full)
	if dir, ok := file.(fs.ReadDirFile); ok && err == nil && full == "." && o.upload == nil {
		return topFolder{dir, o.set}, nil
	}
	return file, err
}

func (o ownFiles) read(name string) *content {
	if o.upload != nil {
		return o.upload.read(name)
	}
	full, err := o.locate(name)
	if err != nil {
		return &content{err: err}
	}
	return readFile(o.set.dir, full)
}

// topFolder is the plugins' folder without the folder plugins.
type topFolder struct {
	fs.ReadDirFile
	set *Set
}

func (l topFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	for {
		entries, err := l.ReadDirFile.ReadDir(count)
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return l.set.isPrivate(entry.Name()) })
		if len(entries) > 0 || count <= 0 || err != nil {
			return entries, err
		}
	}
}
