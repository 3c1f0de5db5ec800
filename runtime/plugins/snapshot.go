package plugins

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"sync"
)

// snapshot remembers each file as one version of a plugin first saw it. So a VM
// that replaces another runs the same code, whatever has been edited since, and a
// reload knows which files matter.
type snapshot struct {
	source func(name string) *content
	mutex  sync.Mutex
	seen   map[string]*content
	// surveyed is preferred to source while the version loads.
	surveyed map[string]*content
}

// mostRemembered keeps a script that asks for endless names from filling the host's memory.
const mostRemembered = 10000

func (s *snapshot) Open(name string) (fs.File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found := s.seen[name]
	if found == nil {
		if found = s.surveyed[name]; found == nil {
			found = s.source(name)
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

func (s *snapshot) forgetSurvey() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.surveyed = nil
}

// changes gives the files that differ in look, with what they hold there.
func (s *snapshot) changes(look *survey) map[string]*content {
	s.mutex.Lock()
	seen := maps.Clone(s.seen)
	s.mutex.Unlock()
	changed := map[string]*content{}
	for name, then := range seen {
		if now := look.read(name); !now.equal(then) {
			changed[name] = now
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
