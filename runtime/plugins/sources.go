package plugins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// needsTransform reports whether a file is one that the host's JavaScript engine would run if it had a transform.
func (s *Set) needsTransform(name string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts", ".mjs"}, strings.ToLower(path.Ext(name))) &&
		s.engineFor(name) == nil && s.engineFor("plain.js") != nil
}

// isUnbuiltSource reports whether a top-level file needs a transform, and has nothing built from it beside it.
func (s *Set) isUnbuiltSource(name string, listing []fs.DirEntry) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return s.needsTransform(name) && !slices.ContainsFunc(listing, func(item fs.DirEntry) bool {
		return item.Name() == stem+".js" || item.Name() == stem+".cjs"
	})
}

// noEngine is the error for an entry that no engine runs.
func (s *Set) noEngine(entry string) error {
	if s.needsTransform(entry) {
		return fault.New(fault.Argument, "no engine in plugins.Config.Engines runs %s; make the engine with "+
			"jsvm.WithTransform(typescript.Transform), or put the compiled .js beside it", entry)
	}
	return fault.New(fault.Argument, "no engine in plugins.Config.Engines runs %s", entry)
}
