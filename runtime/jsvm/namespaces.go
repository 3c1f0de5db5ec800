package jsvm

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// verdict is what the search for an exported name finds.
type verdict int

const (
	missing   verdict = iota
	undecided         // only a CommonJS module that has yet to run may have it
	present
	ambiguous // "export *" offers it from two modules
)

// origin is a name in a module: an export while it is searched for, and a variable once it is found.
// With no name, it is the module's namespace.
type origin struct {
	in   *record
	name string
}

func (m *machine) newNamespace() *goja.Object {
	namespace := m.vm.CreateObject(nil)
	realm.Must(namespace.DefineDataPropertySymbol(goja.SymToStringTag, m.vm.ToValue("Module"),
		goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return namespace
}

// collectStars finds the names that "export *" brings to a module, and the modules that provide each. Within a cycle,
// the results for the modules along the way may lack names. So those are kept only in seen, for the length of one
// search. The CommonJS modules that have yet to run are added to awaited.
func (m *machine) collectStars(r *record, seen map[*record]map[string][]*record, awaited *[]*record,
) map[string][]*record {
	if providers, ok := seen[r]; ok {
		return providers
	}
	providers := map[string][]*record{}
	seen[r] = nil
	offer := func(name string, from ...*record) {
		if _, isOwn := r.code.linkage.Exports[name]; isOwn || name == "default" {
			return
		}
		for _, provider := range from {
			if !slices.Contains(providers[name], provider) {
				providers[name] = append(providers[name], provider)
			}
		}
	}
	for _, e := range r.imports {
		switch {
		case !e.Star:
		case e.to.namespace != nil:
			for name := range e.to.code.linkage.Exports {
				offer(name, e.to)
			}
			further := e.to.providers
			if further == nil || e.to.awaited != nil {
				further = m.collectStars(e.to, seen, awaited)
			}
			for name, from := range further {
				offer(name, from...)
			}
		case e.to.isSettled():
			for _, name := range m.exportedNames(e.to) {
				offer(name, e.to)
			}
		default:
			*awaited = append(*awaited, e.to)
		}
	}
	seen[r] = providers
	return providers
}

func (m *machine) findProviders(r *record) {
	var awaited []*record
	providers := m.collectStars(r, map[*record]map[string][]*record{}, &awaited)
	r.providers, r.awaited = providers, awaited
}

// findExport is ECMA-262's ResolveExport. path has the exports that are being followed, so that a cycle ends the
// search.
func (m *machine) findExport(wanted origin, path []origin) (origin, verdict) {
	r := wanted.in
	if r.namespace == nil {
		return wanted, m.provides(r, wanted.name)
	}
	if slices.Contains(path, wanted) {
		return wanted, missing
	}
	if binding, ok := r.code.linkage.Exports[wanted.name]; ok && binding.Request == resolve.Local {
		return origin{r, binding.Name}, present
	} else if binding.Namespace {
		return origin{in: r.imports[binding.Request].to}, present
	} else if ok {
		return m.findExport(origin{r.imports[binding.Request].to, binding.Name}, append(path, wanted))
	}
	if r.providers == nil {
		m.findProviders(r)
	}
	found, result := wanted, missing
	if r.awaited != nil && wanted.name != "default" {
		result = undecided
	}
	for _, provider := range r.providers[wanted.name] {
		other, v := m.findExport(origin{provider, wanted.name}, append(path, wanted))
		if v == present && result == present && found != other {
			return wanted, ambiguous
		} else if v > result {
			found, result = other, v
		}
	}
	return found, result
}

// fillNamespace gives a namespace its getters. It is called again when all behind its "export *" have run.
func (m *machine) fillNamespace(r *record) {
	if r.namespace == nil {
		return
	}
	if r.providers == nil || r.awaited != nil {
		m.findProviders(r)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.code.linkage.Exports)), maps.Keys(r.providers))
	slices.Sort(names)
	if r.state == loading {
		realm.Must(r.module.Set("exports", m.forRequire(r)))
	}
	for _, name := range names {
		if _, v := m.findExport(origin{r, name}, nil); v != missing && v != ambiguous {
			r.defineExport(name, m.getterOf(r, name))
		}
	}
	if r.awaited == nil {
		m.preventExtensions(r.namespace)
	}
}

// defineExport adds a name to the namespace and to module.exports, unless it is already defined.
func (r *record) defineExport(name string, getter goja.Value) {
	if private.OwnProperty(r.namespace, name) != private.Absent {
		return
	}
	// Either call fails only if a script has frozen the object.
	_ = r.namespace.DefineAccessorProperty(name, getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE)
	if exports, ok := r.module.Get("exports").(*goja.Object); ok && exports != r.namespace {
		_ = exports.DefineAccessorProperty(name, getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE)
	}
}

// awaitStars adds the names of each CommonJS module behind an "export *" as soon as it has run, so that the other
// modules of a cycle see them. All names are matched again only after the last one, since doing so after each would
// take quadratic time.
func (m *machine) awaitStars(r *record) {
	left := len(r.awaited)
	for _, source := range r.awaited {
		source.whenSettled = append(source.whenSettled, func() {
			if left--; left == 0 {
				m.fillNamespace(r)
				return
			}
			for _, name := range m.exportedNames(source) {
				if name != "default" {
					r.defineExport(name, m.liveGetter(source, name, false))
				}
			}
		})
	}
}

// preventExtensions calls the function of Reflect, since goja's API has none. If a script has taken that function away,
// the object stays extensible.
func (m *machine) preventExtensions(object *goja.Object) {
	if reflect, ok := m.vm.Get("Reflect").(*goja.Object); ok {
		if prevent, ok := goja.AssertFunction(reflect.Get("preventExtensions")); ok {
			_, err := prevent(nil, object)
			realm.Must(err)
		}
	}
}

// forRequire returns an ES module's module.exports. As in Node, that is its namespace, unless it has a default export.
// Then it is a copy with __esModule set, which transpiled code looks for. A file that also uses module.exports gets
// such a copy too, so that it can add to it.
func (m *machine) forRequire(r *record) *goja.Object {
	_, hasDefault := r.code.linkage.Exports["default"]
	_, hasMark := r.code.linkage.Exports["__esModule"]
	if hasMark || !hasDefault && !strings.Contains(r.code.text, "module.exports") {
		return r.namespace
	}
	exports := m.newNamespace()
	hide(exports, "__esModule", m.vm.ToValue(true))
	return exports
}

// getterOf returns the getter for one of a module's exports, which may come from an "export *".
func (m *machine) getterOf(r *record, name string) goja.Value {
	if _, isOwn := r.code.linkage.Exports[name]; isOwn {
		return r.getters.Get(name)
	}
	providers := r.providers[name]
	provider := providers[max(0, slices.IndexFunc(providers, func(provider *record) bool {
		_, v := m.findExport(origin{provider, name}, []origin{{r, name}})
		return v != missing
	}))]
	if provider.namespace != nil {
		return provider.getters.Get(name)
	}
	return m.liveGetter(provider, name, false)
}

func (m *machine) checkImports(importers ...*record) {
	for _, r := range importers {
		for _, e := range r.imports {
			m.checkNames(e)
		}
	}
}

// checkNames throws for a name that a module is known to lack.
func (m *machine) checkNames(e *edge) {
	if e.isChecked {
		return
	}
	isDecided := true
	for _, name := range e.Names {
		if name.MayBeType {
			continue
		}
		switch end, v := m.findExport(origin{e.to, name.Text}, nil); {
		case v == undecided, v == present && e.to.awaited != nil: // CommonJS behind "export *" may yet offer it too
			isDecided = false
		case v == ambiguous:
			m.refuseName(e, name,
				"gets "+fault.Quote(name.Text)+` from more than one "export *"; export one of them by name`)
		case v == missing && !m.isKnownButAbsent(end):
			m.refuseName(e, name, "has no export named "+fault.Quote(name.Text)+m.adviseName(e.to, name.Text))
		}
	}
	e.isChecked = isDecided
}

// adviseName returns the end of the message for an export that a module lacks.
func (m *machine) adviseName(r *record, name string) string {
	var names []string
	if r.namespace != nil {
		names = r.namespace.Keys()
	} else {
		names = m.exportedNames(r)
	}
	nearest, isNear := fault.Nearest(name, names)
	switch {
	case name == "default":
		return `; import its names in braces, or all of them with "* as"`
	case isNear:
		return "; did you mean " + fault.Quote(nearest) + "?"
	case r.at.isBuiltin() && r.at.name == "sennit":
		return "; the host has not granted such a module"
	case r.namespace == nil && !r.at.isBuiltin():
		return "; import its default to get all that it exports"
	}
	return ""
}

func (m *machine) refuseName(e *edge, name resolve.Name, reason string) {
	failure := &script.Error{Code: script.Syntax, File: e.from.code.name,
		Message: "SyntaxError: the module " + fault.Quote(e.Specifier) + " " + reason}
	setPosition(failure, e.from.code.text, name.Offset)
	m.throwSyntax(failure)
}

// setPosition gives a failure the line and column of a byte offset in text.
func setPosition(failure *script.Error, text string, offset int) {
	before := text[:offset]
	failure.Line = strings.Count(before, "\n") + 1
	failure.Source = vmutil.SourceLine(text, failure.Line)
	failure.Column = vmutil.SourceColumn(failure.Source, len(before)-strings.LastIndexByte(before, '\n')-1)
}
