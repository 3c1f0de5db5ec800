package jsvm

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
)

// This file and packages.go find the file for a request. They follow Node's rules for require
// (https://nodejs.org/api/modules.html#all-together) and for import
// (https://nodejs.org/api/esm.html#resolution-algorithm-specification).

// loadKind is how a module is asked for. Its value is the condition that it meets in a package.json.
type loadKind string

const (
	byRequire loadKind = "require"
	byImport  loadKind = "import"
)

// maxResolutions limits the cache of resolved requests, which scripts in ever new folders would otherwise
// fill.
const maxResolutions = 4096

// resolution is a key in the cache of resolved requests.
type resolution struct {
	folder, request string
	how             loadKind
	onDisk          bool
}

// isBuiltin reports whether a request has led to one of Sennit's or the library's modules, which have only a name.
func (l location) isBuiltin() bool { return l.path == "" }

// codedError is a failure for which Node has a code of its own.
type codedError struct {
	error
	code string
}

func notFound(how loadKind, err error) error {
	if how == byImport {
		return codedError{err, "ERR_MODULE_NOT_FOUND"}
	}
	return codedError{err, "MODULE_NOT_FOUND"}
}

func (m *machine) mustResolve(from location, request string, how loadKind) location {
	key := resolution{from.folder().path, request, how, from.onDisk}
	if at, known := m.resolved[key]; known {
		return at
	}
	at, err := m.resolve(from, request, how)
	if err != nil {
		m.throwUnresolved(from, request, err)
	}
	if m.resolved == nil || len(m.resolved) >= maxResolutions {
		m.resolved = map[resolution]location{}
	}
	m.resolved[key] = at
	return at
}

func (m *machine) throwUnresolved(from location, request string, err error) {
	if coded, ok := errors.AsType[codedError](err); ok {
		// Packages test for Node's error codes, so they always get those. Other scripts get Sennit's codes for
		// files, and for everything else too unless the host has added Node's modules.
		if from.isInPackage() || m.library != nil && !resolve.IsPath(request) {
			thrown := m.vm.Try(func() { m.binding.Throw(coded.error) }).Value().(*goja.Object)
			realm.Must(thrown.Set("code", coded.code))
			panic(thrown)
		}
		err = coded.error
	}
	m.binding.Throw(err)
}

// search is one attempt to find a module.
type search struct {
	how loadKind
	// beyondNode adds our own endings, and lets an import leave out an ending or name a folder.
	beyondNode bool
}

// resolve finds a module. It tries all of Node's rules before any of our own, so that a request which works in Node
// gets the same file here.
func (m *machine) resolve(from location, request string, how loadKind) (location, error) {
	if name, isFileURL := resolve.PathOfURL(request); isFileURL && how == byImport {
		request = name
	}
	find := m.resolveName
	switch {
	case resolve.IsPath(request):
		find = m.resolvePath
	case strings.HasPrefix(request, "#"):
		find = m.resolvePrivate
	}
	at, err := find(from, request, search{how: how})
	if err != nil {
		return find(from, request, search{how, true})
	}
	return at, nil
}

func (m *machine) resolvePath(from location, request string, s search) (location, error) {
	granted := false
	at, found, err := m.findModule(filepath.ToSlash(request), s, func(name string) []location {
		candidates := m.locate(from.folder(), name)
		granted = granted || len(candidates) > 0
		return candidates
	})
	quoted := fault.Quote(request)
	switch {
	case found || err != nil:
		return at, err
	case granted:
		missing := fault.New(fault.IO, "cannot find the module %s from %s", quoted, fault.Quote(from.name))
		return at, notFound(s.how, missing.Because(fs.ErrNotExist))
	case m.config.Imports != nil:
		return at, fault.New(fault.Denied, "the module %s is ", quoted).
			Advise(fault.ImportRoot, "outside the files that the host has granted")
	}
	return at, fault.New(fault.Denied, "cannot load the module %s: the host has granted no files to import", quoted)
}

// findModule tries a request as a file, then as a folder with a main in its package.json, and then as one with an
// index. candidates returns the locations that a name may mean.
func (m *machine) findModule(request string, s search, candidates func(string) []location) (location, bool, error) {
	if s == (search{how: byImport}) {
		at, found := m.findFile(resolve.FileNames(request, nil), candidates)
		return at, found, nil
	}
	if at, found := m.findFile(resolve.FileNames(request, m.engine.endings(s)), candidates); found {
		return at, true, nil
	}
	return m.findInFolder(request, m.engine.endings(s), candidates)
}

func (m *machine) findInFolder(request string, endings []string, candidates func(string) []location) (
	at location, found bool, err error,
) {
	for _, folder := range candidates(request) {
		owner := m.readPackage(folder)
		switch {
		case owner == nil:
		case owner.err != nil:
			err = owner.err
		case owner.Main != "":
			names := append(resolve.FileNames(owner.Main, endings), resolve.IndexNames(owner.Main, endings)...)
			at, found = m.findFile(names, folder.only)
			if found {
				return at, true, nil
			}
		}
	}
	at, found = m.findFile(resolve.IndexNames(request, endings), candidates)
	if found && (err == nil || !at.isInPackage()) { // a script's own folder loads despite a broken package.json
		return at, true, nil
	}
	return location{}, false, err
}

// only returns the one location that a name has within a folder. It serves as the argument candidates.
func (l location) only(name string) []location { return []location{l.join(name)} }

func (m *machine) findFile(names []string, candidates func(string) []location) (at location, found bool) {
	for _, name := range names {
		for _, at := range candidates(name) {
			if !m.isFile(at) {
				continue
			}
			if at.onDisk {
				at.path = realPath(at.path)
			}
			return at, true
		}
	}
	return location{}, false
}

// endings returns the file endings that a search may add to a request, in order.
func (e *engine) endings(s search) []string {
	if !s.beyondNode {
		return []string{".js", ".json"}
	} else if e.Transform != nil {
		return []string{".js", ".cjs", ".mjs", ".ts", ".json", ".mts", ".cts"}
	}
	return []string{".js", ".cjs", ".json"}
}

// resolveName finds a built-in module or a package. Sennit's own names are never looked for among the packages.
func (m *machine) resolveName(from location, request string, s search) (location, error) {
	if m.binding.Require(request) != nil || m.library != nil && m.library.Has(request) {
		return location{name: request}, nil
	}
	name, subpath := resolve.SplitPackageName(request)
	hasPrefix := strings.HasPrefix(request, "node:")
	if name != "sennit" && name != "" && !hasPrefix {
		if at, found, err := m.findPackage(from, name, subpath, s); found || err != nil {
			return at, err
		}
	}
	if hasPrefix || slices.Contains(realm.NodeModules, request) {
		return location{}, notFound(s.how, fault.New(fault.Name, "there is no module %s", fault.Quote(request)).
			Advise(fault.Grant, "; the host can add Node's modules with the engine option node.Builtins()"))
	}
	advice := `install its package with npm, or begin a file's name with "./" or "../"`
	nearest, isNear := fault.Nearest(request, m.binding.Names())
	switch {
	case isNear:
		advice = "did you mean " + fault.Quote(nearest) + "?"
	case name == "sennit":
		advice = "the host has not granted it"
	case !m.config.Trusted && m.config.Imports == nil:
		advice = "the host has granted no files to import"
	case !m.config.Trusted:
		advice = `install its package within the granted files, or begin a file's name with "./" or "../"`
	}
	err := fault.New(fault.Name, "there is no module %s; %s", fault.Quote(request), advice)
	if name == "sennit" {
		return location{}, err
	}
	return location{}, notFound(s.how, err)
}
