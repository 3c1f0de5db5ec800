package plugins

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/runtime/script"
)

// largestFile bounds what is kept of one file. It is well past the engines' limits on source.
const largestFile = 64 << 20

type content struct {
	data []byte
	info fs.FileInfo
	err  error
}

// survey is one look at the folder. It reads a file only once, so what was compared
// is what gets loaded, even while an editor is saving.
type survey struct {
	plugins []string
	files   map[string]*content
	source  func(name string) *content
}

// survey passes over editors' hidden files and TypeScript's declaration files.
func (s *Set) survey() (*survey, error) {
	entries, err := fs.ReadDir(s.dir, ".")
	if err != nil {
		return nil, script.AsError(fault.New(fault.IO, "cannot list the plugins: %v", err).Because(err))
	}
	look := &survey{files: map[string]*content{}, source: s.read}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && s.engineFor(name) != nil && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".d.ts") {
			look.plugins = append(look.plugins, name)
		}
	}
	return look, nil
}

func (look *survey) read(name string) *content {
	if look.files[name] == nil {
		look.files[name] = look.source(name)
	}
	return look.files[name]
}

func (s *Set) read(name string) *content {
	found := readFile(s.dir, name)
	if imports := s.config.Script.Imports; imports != nil && errors.Is(found.err, fs.ErrNotExist) {
		return readFile(imports, name)
	}
	return found
}

// readFile looks before it opens, since opening a pipe would block.
func readFile(dir fs.FS, name string) *content {
	info, err := fs.Stat(dir, name)
	if err != nil || info.IsDir() {
		return &content{info: info, err: err}
	}
	if !blocking.IsStored(info.Mode()) || info.Size() > largestFile {
		return &content{err: &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("not a regular file of at most %d bytes", largestFile)}}
	}
	data, err := fs.ReadFile(dir, name)
	return &content{data, info, err}
}

func (c *content) equal(other *content) bool {
	return (c.err == nil) == (other.err == nil) && bytes.Equal(c.data, other.data)
}
