package jsvm

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/internal/sys/pathname"
)

const (
	packagesFolder = "node_modules"
	manifestName   = "package.json"
)

// packageFolder is a folder with a package.json. It has either a Manifest or an error.
type packageFolder struct {
	*resolve.Manifest
	err error
	at  location
}

// readPackage returns nil for a folder without a package.json.
func (m *machine) readPackage(folder location) *packageFolder {
	file := folder.join(manifestName)
	if !m.isFile(file) {
		return nil
	}
	text, err := m.read(file)
	if err != nil {
		return &packageFolder{err: err}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	parsed, err := resolve.ParseManifest([]byte(text))
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = badJSON(file.name, text, bad)
	} else if err != nil {
		err = fault.New(fault.IO, "cannot use %s: %v", fault.Quote(file.name), err)
	}
	return &packageFolder{parsed, err, folder}
}

// scopeOf returns the package that a script lies in, or nil.
func (m *machine) scopeOf(script location) *packageFolder {
	start := script.folder()
	scope, known := m.scopes[start]
	if known {
		return scope
	}
	for folder := range start.ancestors {
		if filepath.Base(folder.path) == packagesFolder {
			break
		}
		scope = m.readPackage(folder)
		if scope != nil {
			break
		}
	}
	if m.scopes == nil || len(m.scopes) >= maxResolutions {
		m.scopes = map[location]*packageFolder{}
	}
	m.scopes[start] = scope
	return scope
}

func (m *machine) inModulePackage(script location) bool {
	scope := m.scopeOf(script)
	return scope != nil && scope.err == nil && scope.IsModule
}

// isModule reports whether Node takes a script for an ES module before reading it, and this engine can run one.
func (m *machine) isModule(script location) bool {
	return m.engine.Transform != nil && resolve.IsModule(script.name, func() bool { return m.inModulePackage(script) })
}

// conditions returns the conditions that select among a package's exports. "node" is among them only if the engine has
// Node's modules, since without those a package's portable build is the one that runs. "module-sync" selects an ES
// module that require can load too.
func (m *machine) conditions(how loadKind) []string {
	conditions := []string{string(how)}
	if m.library != nil {
		conditions = []string{"node", string(how)}
	}
	if m.engine.Transform != nil {
		conditions = append(conditions, "module-sync")
	}
	return conditions
}

// findPackage tries the script's own package, and then each node_modules from its folder upwards.
func (m *machine) findPackage(from location, name, subpath string, s search) (location, bool, error) {
	if scope := m.scopeOf(from); scope != nil && scope.err != nil {
		return location{}, false, scope.err
	} else if scope != nil && scope.Name == name && scope.HasExports() {
		at, err := m.resolveExport(scope, subpath, s)
		return at, err == nil, err
	}
	for _, start := range m.locate(from.folder(), ".") {
		for folder := range start.ancestors {
			if filepath.Base(folder.path) == packagesFolder {
				continue
			}
			if at, found, err := m.findInstalled(folder.join(packagesFolder), name, subpath, s); found || err != nil {
				return at, found, err
			}
		}
	}
	return location{}, false, nil
}

// findInstalled tries a package's exports, then a file named as the package, and then the package's folder.
func (m *machine) findInstalled(packages location, name, subpath string, s search) (location, bool, error) {
	folder := packages.join(name)
	info, err := m.stat(folder)
	isFolder := err == nil && info.IsDir()
	if isFolder {
		folder = m.realFolder(folder)
		switch owner := m.readPackage(folder); {
		case owner == nil:
		case owner.err != nil:
			return location{}, false, owner.err
		case owner.HasExports():
			at, err := m.resolveExport(owner, subpath, s)
			return at, err == nil, err
		}
	}
	if subpath == "." && s != (search{how: byImport}) {
		if at, found := m.findFile(resolve.FileNames(name, m.engine.endings(s)), packages.only); found {
			return at, true, nil
		}
	}
	switch {
	case !isFolder:
		return location{}, false, nil
	case subpath == ".":
		return m.findInFolder(subpath, m.engine.endings(s), folder.only)
	}
	return m.findModule(subpath, s, folder.only)
}

// realFolder follows the links to a package, since pnpm puts its dependencies beside its real folder.
func (m *machine) realFolder(folder location) location {
	if !folder.onDisk {
		defer m.instance.Unpin()()
		if target, inside := pathname.FollowLinks(m.config.Imports, folder.path); inside {
			return location{name: target, path: target}
		}
		return folder
	}
	folder.path = realPath(folder.path)
	folder.name = folder.path
	if working, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(working, folder.path); err == nil && filepath.IsLocal(relative) {
			folder.name = relative
		}
	}
	return folder
}

func (m *machine) resolveExport(owner *packageFolder, subpath string, s search) (location, error) {
	target, refusal := owner.Export(subpath, m.conditions(s.how))
	if refusal != nil {
		return location{}, owner.refuse(refusal)
	}
	return m.resolveTarget(owner, target, s)
}

// resolvePrivate maps a request that begins with "#" through the imports of the script's package.
func (m *machine) resolvePrivate(from location, request string, s search) (location, error) {
	scope := m.scopeOf(from)
	if scope == nil {
		return location{}, notFound(s.how, fault.New(fault.Name,
			`there is no module %s; such a name needs a package.json with "imports"`, fault.Quote(request)))
	} else if scope.err != nil {
		return location{}, scope.err
	}
	target, refusal := scope.Import(request, m.conditions(s.how))
	switch {
	case refusal != nil:
		return location{}, scope.refuse(refusal)
	case resolve.IsPath(target):
		return m.resolveTarget(scope, target, s)
	}
	return m.resolveName(scope.at.join(manifestName), target, s)
}

// resolveTarget finds the file that a package's exports or imports name. It tries no other endings, except that a
// JavaScript name also finds the TypeScript file that it would be compiled from.
func (m *machine) resolveTarget(owner *packageFolder, target string, s search) (location, error) {
	names := []string{target}
	if typed, ok := resolve.TypeScriptEndings[path.Ext(target)]; ok && m.engine.Transform != nil {
		names = append(names, strings.TrimSuffix(target, path.Ext(target))+typed)
	}
	if at, found := m.findFile(names, owner.at.only); found {
		return at, nil
	}
	missing := fault.New(fault.IO, "cannot find the module %s, which %s names", fault.Quote(target), owner.quoted())
	return location{}, notFound(s.how, missing.Because(fs.ErrNotExist))
}

func (p *packageFolder) quoted() string { return fault.Quote(p.at.join(manifestName).name) }

func (p *packageFolder) refuse(refusal *resolve.ManifestError) error {
	return codedError{fault.New(fault.Name, "%s %s", p.quoted(), refusal.Reason), refusal.Code}
}
