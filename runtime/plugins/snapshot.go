package plugins

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"sync"
)

// largestFile bounds what is kept of one file. It is well past the engines' limits on source.
const largestFile = 64 << 20

// snapshot remembers each file as one version of a plugin first saw it. So a VM
// that replaces another runs the same code, whatever has been edited since, and a
// reload knows which files matter.
type snapshot struct {
	dir, fallback fs.FS
	mutex         sync.Mutex
	seen          map[string]*content
}

type content struct {
	data []byte
	info fs.FileInfo
	err  error
}

type digest [sha256.Size]byte

func (c *content) digest() digest {
	if c.err != nil {
		return digest{}
	}
	return sha256.Sum256(c.data)
}

func (s *snapshot) read(name string) *content {
	found := readFile(s.dir, name)
	if s.fallback != nil && errors.Is(found.err, fs.ErrNotExist) {
		return readFile(s.fallback, name)
	}
	return found
}

// readFile looks before it opens, since opening a pipe would block.
func readFile(dir fs.FS, name string) *content {
	info, err := fs.Stat(dir, name)
	if err != nil || info.IsDir() {
		return &content{info: info, err: err}
	}
	if !info.Mode().IsRegular() || info.Size() > largestFile {
		return &content{err: &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("not a regular file of at most %d bytes", largestFile)}}
	}
	data, err := fs.ReadFile(dir, name)
	return &content{data, info, err}
}

// mostRemembered keeps a script that asks for endless names from filling the host's memory.
const mostRemembered = 10000

func (s *snapshot) Open(name string) (fs.File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found := s.seen[name]
	if found == nil {
		if found = s.read(name); s.seen == nil {
			s.seen = map[string]*content{}
		}
		if len(s.seen) < mostRemembered {
			s.seen[name] = found
		}
	}
	if found.err != nil {
		return nil, found.err
	}
	return &openFile{bytes.NewReader(found.data), found.info}, nil
}

// changes gives the files that now differ, with a digest of what they hold.
func (s *snapshot) changes() map[string]digest {
	s.mutex.Lock()
	seen := maps.Clone(s.seen)
	s.mutex.Unlock()
	changed := map[string]digest{}
	for name, then := range seen {
		if now := s.read(name); (now.err == nil) != (then.err == nil) || !bytes.Equal(now.data, then.data) {
			changed[name] = now.digest()
		}
	}
	return changed
}

type openFile struct {
	io.Reader
	info fs.FileInfo
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }
