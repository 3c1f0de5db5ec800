package jsvm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// viewKind is how an import sees the exports of CommonJS, JSON or a built-in module.
type viewKind struct {
	// wholeDefault says that the default is all the exports, even if they set __esModule and a default.
	wholeDefault bool
	// onlyDefault is for JSON that is imported with its type.
	onlyDefault bool
}

// view is a namespace for such a module. It is complete once it has been filled after the module's end.
type view struct {
	*goja.Object
	isComplete bool
}

var exportsUse = textutil.LazyRegexp(`exports\s*[.[=,)]|export\s*=`)

// mayExportAsCommonJS reports whether a file has no export statements, and its text looks as if it sets module.exports
// instead.
func mayExportAsCommonJS(c *code) bool {
	hasStar := slices.ContainsFunc(c.linkage.Requests, func(request resolve.Request) bool { return request.Star })
	return len(c.linkage.Exports) == 0 && !hasStar && exportsUse().MatchString(c.text)
}

func (m *machine) viewKindOf(e *edge) viewKind {
	if e.to.at.isBuiltin() {
		return viewKind{wholeDefault: true}
	} else if e.Attributes["type"] == "json" {
		return viewKind{wholeDefault: true, onlyDefault: true}
	}
	from := e.from.at
	// Node gives an ES module all of a CommonJS file's exports as the default, where bundlers and tsc give the
	// one named so. Node's rule holds wherever packages are involved, since they are written against it.
	return viewKind{
		wholeDefault: m.isModule(from) && (e.to.at.isInPackage() || !resolve.IsPath(e.Specifier) || m.inModulePackage(from)),
	}
}

// exportsOf returns a module's module.exports, or nil if it has not started. Once it has ended, the answer stays the
// same.
func (m *machine) exportsOf(r *record) goja.Value {
	if r.exports == nil && r.isSettled() {
		r.exports = realm.OrUndefined(r.module.Get("exports"))
	}
	if r.exports != nil {
		return r.exports
	}
	module := r.module
	if module == nil {
		if module, _ = m.cache().Get(r.key.name).(*goja.Object); module == nil {
			return nil
		}
	}
	return realm.OrUndefined(module.Get("exports"))
}

// isSettled reports whether a module's exports are complete. In a cycle, it may be running further up the stack.
func (r *record) isSettled() bool {
	if r.module == nil || r.failure != nil || r.state != evaluated && !r.hasStatements() {
		return false
	}
	loaded := r.module.Get("loaded")
	return loaded == nil || loaded.ToBoolean()
}

func (m *machine) exportedNames(r *record) []string {
	if exports, ok := m.exportsOf(r).(*goja.Object); ok && exports.ClassName() != "Array" {
		return exports.Keys()
	}
	return nil
}

// provides says whether a CommonJS, JSON or built-in module has an export.
func (m *machine) provides(r *record, name string) verdict {
	switch {
	case name == "default":
		return present
	case !r.isSettled():
		return undecided
	}
	exports, ok := m.exportsOf(r).(*goja.Object)
	if !ok {
		return missing
	}
	// What every object or function has, such as toString or name, is an export only if it is enumerable.
	isCommon := slices.Contains(commonMembers, name)
	if isCommon && slices.Contains(exports.Keys(), name) || !isCommon && hasMember(exports, name) {
		return present
	}
	return missing
}

var commonMembers = strings.Fields(`apply arguments bind call caller constructor hasOwnProperty isPrototypeOf length
	name propertyIsEnumerable prototype toLocaleString toString valueOf __proto__`)

// hasMember reports whether an object has a property. It avoids running the object's own getters, since one may load a
// whole module.
func hasMember(object *goja.Object, name string) bool {
	return private.OwnProperty(object, name) != private.Absent || object.Get(name) != nil
}

// isKnownButAbsent reports whether Node would let a missing name be imported. That is so for an export that our
// built-in modules lack, and for one that the text of a CommonJS file assigns, even if the assignment has not run.
func (m *machine) isKnownButAbsent(wanted origin) bool {
	switch r := wanted.in; {
	case r.namespace != nil:
		return slices.ContainsFunc(r.imports, func(e *edge) bool {
			return e.Star && e.to.namespace == nil && m.isKnownButAbsent(origin{e.to, wanted.name})
		})
	case r.at.isBuiltin():
		return m.library != nil && m.library.Lacks(r.at.name, wanted.name)
	}
	name := regexp.QuoteMeta(strings.ToValidUTF8(wanted.name, ""))
	assignment, err := regexp.Compile(`exports\s*(\.\s*` + name + `|\[\s*["']` + name + `["']\s*\])\s*=[^=]|` +
		`exports\s*,\s*["']` + name + `["']|exports\s*=\s*\{([^{}]*,)?\s*["']?` + name + `["']?\s*[,:}]`)
	return err == nil && m.isInText(wanted.in.at, assignment, map[string]bool{})
}

// reExport matches the ways in which CommonJS passes on all the names of another file.
var reExport = textutil.LazyRegexp(`(?:exports\s*=|__export(?:Star)?\s*\(|\.\.\.)\s*require\s*\(\s*["']([^"']+)`)

// isInText searches a CommonJS file and those whose names it passes on.
func (m *machine) isInText(at location, pattern *regexp.Regexp, seen map[string]bool) bool {
	if seen[at.path] || at.isBuiltin() || isJSON(at) {
		return false
	}
	seen[at.path] = true
	text, err := m.read(at)
	return err == nil && (pattern.MatchString(text) ||
		slices.ContainsFunc(reExport().FindAllStringSubmatch(text, -1), func(match []string) bool {
			next, err := m.resolve(at, match[1], byRequire)
			return err == nil && m.isInText(next, pattern, seen)
		}))
}

// readExport returns one name of a module that has no namespace of its own.
func (m *machine) readExport(r *record, name string, wholeDefault bool) goja.Value {
	whole := realm.OrUndefined(m.exportsOf(r))
	exports, isObject := whole.(*goja.Object)
	if name == "default" && (!isObject || wholeDefault || !claimsDefault(exports)) {
		return whole
	} else if !isObject {
		return goja.Undefined()
	}
	return realm.OrUndefined(exports.Get(name))
}

// claimsDefault reports whether CommonJS exports were transpiled from an ES module that had a default export.
func claimsDefault(exports *goja.Object) bool {
	claim := exports.Get("__esModule")
	return claim != nil && claim.ToBoolean() && exports.Get("default") != nil
}

func (m *machine) liveGetter(r *record, name string, wholeDefault bool) goja.Value {
	return m.vm.ToValue(func(goja.FunctionCall) goja.Value { return m.readExport(r, name, wholeDefault) })
}

// expose puts one name of a module in the object through which an importer reads.
func (m *machine) expose(holder *goja.Object, r *record, name string, kind viewKind, enumerable bool) {
	exports, _ := m.exportsOf(r).(*goja.Object)
	isComputed := exports != nil && name != "default" && private.OwnProperty(exports, name) == private.Accessor
	// A name of CommonJS follows later changes, as in bundlers and the code that tsc writes. Either call fails only if
	// a script has frozen the holder.
	if isComputed || !r.at.isBuiltin() && !isJSON(r.at) {
		_ = holder.DefineAccessorProperty(name, m.liveGetter(r, name, kind.wholeDefault), nil, goja.FLAG_TRUE,
			goja.ToFlag(enumerable))
	} else {
		_ = holder.DefineDataProperty(name, m.readExport(r, name, kind.wholeDefault), goja.FLAG_FALSE, goja.FLAG_TRUE,
			goja.ToFlag(enumerable))
	}
}

// holderOf returns the object through which an importer reads. For names in braces from a module without a
// namespace, that is one of its own, so that only those names are read.
func (m *machine) holderOf(e *edge) *goja.Object {
	if e.to.namespace != nil {
		return e.to.namespace
	} else if !e.Namespace {
		return m.vm.CreateObject(nil)
	}
	kind := m.viewKindOf(e)
	if e.to.views[kind] == nil {
		if e.to.views == nil {
			e.to.views = map[viewKind]*view{}
		}
		e.to.views[kind] = &view{Object: m.newNamespace()}
	}
	return e.to.views[kind].Object
}

// bindNames copies the imported values into the object that holderOf gave the importer. In a cycle the imported module
// has not finished, so they are copied again when it does.
func (m *machine) bindNames(e *edge) {
	if e.to.namespace != nil {
		return
	}
	kind := m.viewKindOf(e)
	bind := func() {
		if e.Namespace {
			m.fillView(e.to, kind)
			return
		}
		for _, name := range e.Names {
			m.expose(e.names, e.to, name.Text, kind, true)
		}
	}
	bind()
	if e.to.state != evaluated {
		e.to.whenSettled = append(e.to.whenSettled, bind)
	}
}

// inheritedNames returns the names that exports inherit, if they are an instance of a class. It leaves out "then", with
// which import() would take the namespace for a promise.
func inheritedNames(exports *goja.Object) (names []string) {
	for owner, own := range plainChain(exports.Prototype()) {
		if owner.Prototype() != nil { // Object.prototype's methods are not exports
			names = append(names, own...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "then" })
}

// fillView defines each of a module's exports in its view.
func (m *machine) fillView(r *record, kind viewKind) {
	v := r.views[kind]
	if v.isComplete {
		return
	}
	isEnumerable := map[string]bool{"default": true}
	if exports, ok := m.exportsOf(r).(*goja.Object); ok && !kind.onlyDefault && exports.ClassName() != "Array" {
		for _, name := range append(exports.GetOwnPropertyNames(), inheritedNames(exports)...) {
			if !slices.Contains(commonMembers, name) && name != "default" {
				isEnumerable[name] = false
			}
		}
		for _, name := range exports.Keys() {
			isEnumerable[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isEnumerable)) {
		_ = v.Delete(name) // so that the keys end in order
		m.expose(v.Object, r, name, kind, isEnumerable[name])
	}
	v.isComplete = r.isSettled()
}
