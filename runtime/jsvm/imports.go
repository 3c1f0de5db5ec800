package jsvm

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
)

// loadEdge finds the module of an import, and stages it if it is new.
func (m *machine) loadEdge(from *record, request resolve.Request) *edge {
	at, suffix := m.resolveImport(from.at, request.Specifier)
	m.checkAttributes(request, at)
	if r := m.records[recordKey{name: m.filename(at)}]; r != nil && m.importsAsRequire(from) && m.isEvicted(r) {
		delete(m.records, r.key)
	}
	e := &edge{Request: request, from: from, to: m.loadRecord(at, suffix, from.module)}
	e.names = m.holderOf(e)
	return e
}

// importsAsRequire reports whether tsc or a bundler would turn a file's imports into calls of require.
func (m *machine) importsAsRequire(r *record) bool {
	return (r.hasStatements() || resolve.IsTypeScript(r.at.name)) && !m.isModule(r.at)
}

// resolveImport reads a specifier as the URL that it is in Node, with escapes, a query and a fragment. If that leads
// to no file, it may still be a plain path with such characters.
func (m *machine) resolveImport(from location, specifier string) (at location, suffix string) {
	if strings.EqualFold(path.Ext(from.name), ".cts") { // tsc turns its imports into require
		return m.mustResolve(from, specifier, byRequire), ""
	}
	request := specifier
	if i := strings.IndexAny(specifier, "?#"); i > 0 {
		request, suffix = specifier[:i], specifier[i:]
	}
	if plain, err := url.PathUnescape(request); err == nil && !strings.HasPrefix(request, "file:") &&
		strings.Count(plain, "/") == strings.Count(request, "/") {
		request = plain
	}
	if request != specifier {
		if at, err := m.resolve(from, request, byImport); err == nil && !at.isBuiltin() {
			return at, suffix
		}
	}
	return m.mustResolve(from, specifier, byImport), ""
}

// checkAttributes refuses an import's attributes with the error codes of Node 20. Unlike Node, it lets JSON be imported
// without its type.
func (m *machine) checkAttributes(request resolve.Request, at location) {
	for _, key := range slices.Sorted(maps.Keys(request.Attributes)) {
		switch value := request.Attributes[key]; {
		case key != "type":
			m.throwTypeError("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
				`the import attribute %s is not supported; the only one is "type"`, fault.Quote(key))
		case value != "json":
			m.throwTypeError("ERR_IMPORT_ASSERTION_TYPE_UNSUPPORTED",
				`modules of type %s are not supported; the only type is "json"`, fault.Quote(value))
		case !isJSON(at):
			m.throwTypeError("ERR_IMPORT_ASSERTION_TYPE_FAILED",
				`the module %s is not of type "json"; import it without that attribute`,
				fault.Quote(request.Specifier))
		}
	}
}

// throwTypeError throws an error with one of Node's codes.
func (m *machine) throwTypeError(code, format string, args ...any) {
	thrown := m.vm.NewTypeError("%s", fmt.Sprintf(format, args...))
	realm.Must(thrown.Set("code", code))
	panic(thrown)
}

// importCallMaker is the JavaScript that makes import(). Its argument start reads the arguments at once, and returns a
// function that loads the module. Between the two, any timers and tasks that are ready run, as they do while Node reads
// the file.
var importCallMaker = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `(start, hasEvents, setImmediate) => async (specifier, options) => {
		const load = start(specifier, options)
		await (hasEvents() && {then: setImmediate})
		return load()
	}`, true)
})

// newImportCall makes the import() of one module.
func (m *machine) newImportCall(from *record) goja.Value {
	start := m.binding.Native("import", func(call goja.FunctionCall) goja.Value {
		request := resolve.Request{
			Namespace: true, Specifier: call.Argument(0).ToString().String(), Attributes: m.attributesOf(call.Argument(1)),
		}
		return m.binding.Native("import", func(goja.FunctionCall) goja.Value {
			m.startLoading()
			e := m.loadEdge(from, request)
			m.link()
			m.evaluate(e.to)
			names := func() goja.Value {
				m.bindNames(e)
				return e.names
			}
			if finished := m.whenFinished(nil, e); finished != nil {
				return m.after(finished, names, nil)
			}
			return names()
		})
	})
	maker, err := m.vm.RunProgram(importCallMaker())
	realm.Must(err)
	wrap, _ := goja.AssertFunction(maker)
	hasEvents := m.vm.ToValue(func(goja.FunctionCall) goja.Value { return m.vm.ToValue(m.hasEvents()) })
	importCall, err := wrap(nil, start, hasEvents, m.binding.Native("setImmediate", m.setImmediate))
	realm.Must(err)
	return importCall
}

// attributesOf reads the second argument of import().
func (m *machine) attributesOf(options goja.Value) map[string]string {
	if goja.IsUndefined(options) {
		return nil
	}
	object, ok := options.(*goja.Object)
	if !ok {
		panic(m.vm.NewTypeError("the second argument of import() must be an object"))
	}
	given := realm.OrUndefined(object.Get("with"))
	if goja.IsUndefined(given) {
		given = realm.OrUndefined(object.Get("assert"))
	}
	if goja.IsUndefined(given) {
		return nil
	}
	if object, ok = given.(*goja.Object); !ok {
		panic(m.vm.NewTypeError(`the option "with" of import() must be an object`))
	}
	attributes := map[string]string{}
	for _, key := range object.Keys() {
		value := object.Get(key)
		if !goja.IsString(value) {
			panic(m.vm.NewTypeError("the import attribute %s must be a string", fault.Quote(key)))
		}
		attributes[key] = value.String()
	}
	return attributes
}

// newMeta makes import.meta.
func (m *machine) newMeta(r *record) *goja.Object {
	meta := m.vm.NewObject()
	realm.Must(meta.Set("url", r.at.url()+r.key.suffix))
	realm.Must(meta.Set("filename", m.filename(r.at)))
	realm.Must(meta.Set("dirname", m.dirname(r.at)))
	realm.Must(meta.Set("main", r.module == m.main))
	realm.Must(meta.Set("resolve", m.binding.Native("resolve", func(call goja.FunctionCall) goja.Value {
		return m.vm.ToValue(m.resolveToURL(r.at, call.Argument(0).String()))
	})))
	return meta
}

// resolveToURL is import.meta.resolve. For a path or a URL it looks at no file, so the result can name a folder, or a
// file that is yet to be made.
func (m *machine) resolveToURL(from location, request string) string {
	if reference, err := url.Parse(request); err == nil && (resolve.IsPath(request) || reference.IsAbs()) {
		if base, err := url.Parse(from.url()); err == nil {
			return unescapeMarks(base.ResolveReference(reference).String())
		}
	}
	target, suffix := m.resolveImport(from, request)
	switch {
	case !target.isBuiltin():
		return target.url() + suffix
	case m.binding.Require(target.name) != nil:
		return target.name
	}
	return "node:" + strings.TrimPrefix(target.name, "node:")
}
