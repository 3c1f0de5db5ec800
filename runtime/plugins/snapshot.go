package plugins

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// snapshot remembers each file as one version of a plugin first saw it. So a VM
// that replaces another runs the same code, whatever has been edited since, and a
// reload knows which files matter.
type snapshot struct {
	mutex sync.Mutex
	seen  map[fileID]*content
	// scanned is preferred to the files themselves while the version loads.
	scanned map[fileID]*content
}

// maxSnapshotFiles keeps a script that asks for endless names from filling the host's memory.
const maxSnapshotFiles = 10000

func (s *snapshot) read(id fileID) *content {
	if own, ok := id.origin.(ownFiles); ok && own.upload != nil { // an upload never changes
		return own.read(id.name)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found := s.seen[id]
	if found == nil {
		found = s.scanned[id]
	}
	if found == nil {
		found = id.origin.read(id.name)
	}
	if len(s.seen) < maxSnapshotFiles {
		s.seen[id] = found
	}
	return found
}

func (s *snapshot) forgetScan() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.scanned = nil
}

// changes returns the files that differ in a scan, with their new contents.
func (s *snapshot) changes(scan *folderScan) map[fileID]*content {
	s.mutex.Lock()
	seen := maps.Clone(s.seen)
	s.mutex.Unlock()
	changed := map[fileID]*content{}
	for id, then := range seen {
		if now := scan.read(id); !now.equal(then) {
			changed[id] = now
		}
	}
	return changed
}

// importFiles is what a plugin can require. The scripts of a folder plugin have the folder in their
// names, so that errors tell one init.lua from another.
type importFiles struct {
	snapshot *snapshot
	own      ownFiles
	entry    string
	shared   *sharedFiles
}

func (f importFiles) Open(name string) (fs.File, error) { return f.read(name).open() }

func (f importFiles) read(name string) *content {
	isOwn := true
	if f.own.folder != "" {
		name, isOwn = strings.CutPrefix(name, f.own.folder+"/")
		// In JavaScript such a name comes from "../", but Lua's dofile("x.lua") means the plugin's own.
		isOwn = isOwn || f.entry == "init.lua"
	}
	found := &content{err: &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}}
	if isOwn {
		found = f.snapshot.read(fileID{f.own, name})
	}
	if f.shared != nil && errors.Is(found.err, fs.ErrNotExist) {
		found = f.snapshot.read(fileID{f.shared, name})
	}
	return found
}

// FollowLinks lets a linked package find the packages that lie beside its real folder.
func (f importFiles) FollowLinks(name string) (target string, inside bool) {
	within, isOwn := name, true
	if f.own.folder != "" {
		within, isOwn = strings.CutPrefix(name, f.own.folder+"/")
	}
	if isOwn && f.snapshot.read(fileID{f.own, within}).err == nil {
		return pathname.FollowLinks(f.own.root(), name)
	}
	if f.shared == nil {
		return name, true
	}
	target, inside = pathname.FollowLinks(f.shared.files, within)
	if isOwn {
		target = path.Join(f.own.folder, target)
	}
	return target, inside
}

// trackedFiles is a plugin's own files, read through its snapshot so that an edit to one reloads it.
type trackedFiles struct {
	ownFiles
	snapshot *snapshot
	stopped  atomic.Bool
}

func (f *trackedFiles) Stat(name string) (fs.FileInfo, error) {
	if f.stopped.Load() {
		return f.ownFiles.Stat(name)
	}
	found := f.snapshot.read(fileID{f.ownFiles, name})
	return found.info, found.err
}

func (f *trackedFiles) Open(name string) (fs.File, error) {
	if f.stopped.Load() {
		return f.ownFiles.Open(name)
	}
	found := f.snapshot.read(fileID{f.ownFiles, name})
	if found.err == nil && found.info.IsDir() {
		return f.ownFiles.Open(name)
	}
	return found.open()
}

func (c *content) open() (fs.File, error) {
	if c.err != nil {
		return nil, c.err
	}
	return &openFile{strings.NewReader(c.data), c.info}, nil
}

type openFile struct {
	io.Reader
	info fs.FileInfo
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }
