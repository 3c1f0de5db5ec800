package jsvm

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/blocking"
)

// location is where a script is.
type location struct {
	// name stands in errors. path is its one true name: absolute on the disk, else within Config.Imports.
	name, path string
	onDisk     bool
}

func (l location) dir() string {
	if l.onDisk {
		return filepath.Dir(l.path)
	}
	return path.Dir(l.path)
}

func (m *machine) entryLocation(name string) location {
	if m.config.Trusted && (m.config.Imports == nil || filepath.IsAbs(name)) {
		return location{name, realPath(name), true}
	}
	return location{name: name, path: path.Clean(filepath.ToSlash(name))}
}

// realPath does its best for a name that is no file, such as -e.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func isPath(request string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(request), "/")
	return first == "." || first == ".." || strings.HasPrefix(request, "/") || filepath.IsAbs(request)
}

// typeScriptEndings lets an import name a TypeScript file by the file that tsc would make of it.
var typeScriptEndings = map[string]string{".js": ".ts", ".mjs": ".mts", ".cjs": ".cts"}

// candidates lists the files that a request may mean, in the order in which they are tried.
func (e *engine) candidates(request string) []string {
	endings := []string{".js", ".cjs", ".json"}
	if e.transform != nil {
		endings = []string{".js", ".cjs", ".mjs", ".ts", ".json", ".mts", ".cts"}
	}
	var names []string
	if last := path.Base(request); !strings.HasSuffix(request, "/") && last != "." && last != ".." {
		names = append(names, request)
		for _, ending := range endings {
			names = append(names, request+ending)
		}
		if typed, ok := typeScriptEndings[path.Ext(request)]; ok && e.transform != nil {
			names = append(names, strings.TrimSuffix(request, path.Ext(request))+typed)
		}
	}
	for _, ending := range endings {
		names = append(names, request+"/index"+ending)
	}
	return names
}

func (m *machine) resolve(from location, request string) (location, error) {
	if !isPath(request) {
		return location{}, m.noModule(request)
	}
	granted := false
	for _, candidate := range m.engine.candidates(filepath.ToSlash(request)) {
		absolute := path.IsAbs(candidate) || filepath.IsAbs(candidate)
		if name := path.Join(from.dir(), candidate); m.config.Imports != nil && !from.onDisk && !absolute && fs.ValidPath(name) {
			granted = true
			if info, err := fs.Stat(m.config.Imports, name); err == nil && blocking.IsStored(info.Mode()) {
				return location{name: name, path: name}, nil
			}
		}
		if m.config.Trusted {
			granted = true
			name, file := candidate, candidate
			if !absolute {
				name, file = filepath.Join(filepath.Dir(from.name), candidate), filepath.Join(from.dir(), candidate)
			}
			if info, err := os.Stat(file); err == nil && blocking.IsStored(info.Mode()) {
				return location{name, realPath(file), true}, nil
			}
		}
	}
	switch {
	case granted:
		return location{}, fault.New(fault.IO, "cannot find the module %s from %s", fault.Quote(request), fault.Quote(from.name)).Because(fs.ErrNotExist)
	case m.config.Imports != nil:
		return location{}, fault.New(fault.Denied, "the module %s is outside the files that the host has granted", fault.Quote(request))
	}
	return location{}, fault.New(fault.Denied, "cannot load the module %s: the host has granted no files to import", fault.Quote(request))
}

func (m *machine) isFile(at location) bool {
	var info fs.FileInfo
	err := fs.ErrNotExist
	if at.onDisk {
		info, err = os.Stat(at.path)
	} else if m.config.Imports != nil && fs.ValidPath(at.path) {
		info, err = fs.Stat(m.config.Imports, at.path)
	}
	return err == nil && blocking.IsStored(info.Mode())
}

func (m *machine) noModule(request string) error {
	advice := `a file's name must begin with "./" or "../", and Node's own modules and npm packages are not available`
	if nearest, found := fault.Nearest(request, m.binding.Names()); found {
		advice = "did you mean " + fault.Quote(nearest) + "?"
	}
	return fault.New(fault.Name, "there is no module %s; %s", fault.Quote(request), advice)
}

func (m *machine) read(at location) (text string, err error) {
	var file fs.File
	if at.onDisk {
		file, err = os.Open(at.path)
	} else {
		file, err = m.config.Imports.Open(at.path)
	}
	var data []byte
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, int64(m.engine.maxSource)+1))
	}
	if err != nil {
		return "", fault.New(fault.IO, "cannot read the module %s: %v", fault.Quote(at.name), err).Because(err)
	}
	if len(data) > m.engine.maxSource {
		return "", fault.New(fault.Limit, "the module %s is past the limit of %d bytes; the engine's WithMaxSource raises it", fault.Quote(at.name), m.engine.maxSource)
	}
	return string(data), nil
}
