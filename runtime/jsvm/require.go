package jsvm

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/internal/sys/pathname"
	"github.com/sennit/sennit/runtime/script"
)

// disposeSymbols defines Symbol.dispose and Symbol.asyncDispose, which goja lacks. They are the registered symbols that
// the transform's code for a `using` declaration looks up.
var disposeSymbols = goja.MustCompile("",
	`for (const name of ["dispose", "asyncDispose"]) Symbol[name] ??= Symbol.for("Symbol." + name)`, true)

// cache returns require.cache, which holds each module by its path.
func (m *machine) cache() *goja.Object {
	if m.modules == nil {
		m.modules = m.vm.CreateObject(nil)
	}
	return m.modules
}

// setMain makes an entry's module the main one. The entry before it stays in the cache only
// if it is a file, since no require could reach it otherwise.
func (m *machine) setMain(at location, module *goja.Object) {
	if m.main != nil && m.mainAt.path != at.path && !m.isFile(m.mainAt) {
		_ = m.cache().Delete(m.filename(m.mainAt)) // a script may have frozen the cache
		delete(m.records, recordKey{name: m.filename(m.mainAt)})
	}
	m.main, m.mainAt = module, at
	realm.Must(module.Set("id", "."))
	realm.Must(m.cache().Set(m.filename(at), module))
}

func (m *machine) newModule(at location, parent goja.Value) *goja.Object {
	module := m.vm.NewObject()
	realm.Must(module.Set("id", m.filename(at)))
	realm.Must(module.Set("filename", m.filename(at)))
	realm.Must(module.Set("exports", m.vm.NewObject()))
	realm.Must(module.Set("loaded", false))
	hide(module, "path", m.vm.ToValue(m.dirname(at)))
	hide(module, "parent", parent)
	m.addChildren(module)
	return module
}

// addChildren defines module.children, from which packages that reload a file remove it. The list is made from the cache
// at each read, so that it keeps no deleted module alive.
func (m *machine) addChildren(module *goja.Object) {
	get := m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		var children []any
		for _, name := range m.cache().Keys() {
			if child, ok := m.cache().Get(name).(*goja.Object); ok && child.Get("parent") == goja.Value(module) {
				children = append(children, child)
			}
		}
		return m.vm.NewArray(children...)
	})
	set := m.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		hide(module, "children", call.Argument(0))
		return goja.Undefined()
	})
	realm.Must(module.DefineAccessorProperty("children", get, set, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// hide gives owner a property that is not enumerable.
func hide(owner *goja.Object, name string, value goja.Value) {
	realm.Must(owner.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// newRequire makes the require of the script at from. Its module is nil if it has none.
func (m *machine) newRequire(from location, module *goja.Object) *goja.Object {
	require := m.binding.Native("require", func(call goja.FunctionCall) goja.Value {
		target := m.mustResolve(from, m.request(call), byRequire)
		if target.isBuiltin() {
			return m.loadBuiltin(target.name)
		}
		return m.require(target, module)
	})
	realm.Must(require.Set("resolve", m.binding.Native("resolve", func(call goja.FunctionCall) goja.Value {
		target := m.resolveWithOptions(from, m.request(call), call.Argument(1))
		if target.isBuiltin() {
			return m.vm.ToValue(target.name)
		}
		return m.vm.ToValue(m.filename(target))
	})))
	realm.Must(require.Set("cache", m.cache()))
	if m.main != nil {
		realm.Must(require.Set("main", m.main))
	}
	return require
}

// resolveWithOptions is require.resolve. It searches from each folder in the option paths, if that is given.
func (m *machine) resolveWithOptions(from location, request string, options goja.Value) location {
	var folders []string
	if given, ok := options.(*goja.Object); ok && given.Get("paths") != nil && !goja.IsUndefined(given.Get("paths")) {
		if err := m.binding.FromJS("the option paths", given.Get("paths"), &folders); err != nil {
			m.binding.Throw(err)
		}
	}
	for _, folder := range folders {
		from = m.scriptAt(folder + "/")
		if target, err := m.resolve(from, request, byRequire); err == nil {
			return target
		}
	}
	if folders != nil && len(folders) == 0 && !pathname.IsRooted(request) {
		if target, err := m.resolve(from, request, byRequire); err == nil && !target.isBuiltin() {
			m.throwUnresolved(from, request, notFound(byRequire, fault.New(fault.Name,
				"cannot find the module %s, since the option `paths` lists no folder", fault.Quote(request))))
		}
	}
	return m.mustResolve(from, request, byRequire)
}

// requireFrom is Node's createRequire.
func (m *machine) requireFrom(pathOrURL string) goja.Value {
	name, isFileURL := resolve.PathOfURL(pathOrURL)
	if !isFileURL {
		name = pathOrURL
	}
	if !pathname.IsRooted(name) {
		return goja.Undefined()
	}
	return m.newRequire(m.scriptAt(name), nil)
}

// scriptAt returns the location of a script that need not exist. A final slash means a script in that folder.
func (m *machine) scriptAt(name string) location {
	if strings.HasSuffix(filepath.ToSlash(name), "/") {
		name += "index.js"
	}
	if candidates := m.locate(m.entryLocation(evalName).folder(), name); len(candidates) > 0 {
		return candidates[0]
	}
	return location{name: name, path: "../" + path.Base(name)} // nothing is granted from there
}

func (m *machine) request(call goja.FunctionCall) string {
	if !goja.IsString(call.Argument(0)) {
		panic(m.vm.NewTypeError("the name of a module must be a string"))
	}
	return call.Argument(0).String()
}

func (m *machine) loadBuiltin(name string) goja.Value {
	if module := m.binding.Require(name); module != nil {
		return module
	}
	return m.library.Require(name)
}

func isJSON(at location) bool { return strings.EqualFold(path.Ext(at.path), ".json") }

// require returns the exports of a file. An ES module can choose them with an export named "module.exports".
func (m *machine) require(at location, parent *goja.Object) goja.Value {
	module := m.load(at, parent)
	if r := m.records[recordKey{name: m.filename(at)}]; r != nil && r.module == module && r.namespace != nil {
		if chosen := r.namespace.Get("module.exports"); chosen != nil {
			return chosen
		}
	}
	return module.Get("exports")
}

// load returns a file's module object, after running the file if that is still to do.
func (m *machine) load(at location, parent *goja.Object) *goja.Object {
	key := recordKey{name: m.filename(at)}
	cached, _ := m.cache().Get(key.name).(*goja.Object)
	r := m.records[key]
	if r == nil || !r.hasStatements() || m.isEvicted(r) {
		if cached != nil || isJSON(at) {
			return m.loadCommonJS(at, nil, parent)
		}
		r = &record{key: key, at: at, parent: parent, code: m.compileFile(at)}
		if !r.hasStatements() {
			return m.loadCommonJS(at, r.code, parent)
		}
		delete(m.records, key)
		m.startLoading()
		m.stage(r)
		m.link()
	}
	m.refuseWaiting(r)
	m.evaluate(r)
	return r.module
}

func (m *machine) compileFile(at location) *code {
	compile := m.engine.compile
	if m.isModule(at) {
		compile = m.engine.compileModule
	}
	compiled, failure := compile(at.name, m.mustRead(at), resolve.RoleModule)
	if failure != nil {
		m.throwSyntax(failure)
	}
	if m.filenames == nil {
		m.filenames = map[string]string{}
	}
	m.filenames[at.name] = m.filename(at)
	return compiled
}

func (m *machine) mustRead(at location) string {
	text, err := m.read(at)
	if err != nil {
		m.binding.Throw(err)
	}
	return text
}

// throwSyntax throws the failure of another file to compile or link, as a SyntaxError if it is one.
func (m *machine) throwSyntax(failure *script.Error) {
	if failure.Code == script.Syntax {
		panic(m.binding.ErrorOfClass("SyntaxError", failure))
	}
	m.binding.Throw(failure)
}

// orStandIn returns parent, or an empty object if that is nil. A module without a parent would take itself for the main
// one.
func (m *machine) orStandIn(parent *goja.Object) *goja.Object {
	if parent == nil {
		parent = m.vm.NewObject()
		m.addChildren(parent)
	}
	return parent
}

// loadCommonJS runs a CommonJS file or parses a JSON one, unless it is in the cache. c is nil if the file has not been
// compiled yet.
func (m *machine) loadCommonJS(at location, c *code, parent *goja.Object) *goja.Object {
	key := m.filename(at)
	if module, ok := m.cache().Get(key).(*goja.Object); ok {
		return module
	}
	module := m.newModule(at, m.orStandIn(parent))
	// The module is cached before it runs, so that a circular require finds it. It is removed if it fails.
	realm.Must(m.cache().Set(key, module))
	loaded := false
	defer func() {
		if !loaded {
			_ = m.cache().Delete(key)
		}
	}()
	if isJSON(at) {
		realm.Must(module.Set("exports", m.parseJSON(at)))
	} else {
		if c == nil {
			c = m.compileFile(at)
		}
		_, err := m.execute(c, &record{at: at, code: c, module: module})
		realm.Must(err)
	}
	loaded = true
	_ = module.Set("loaded", true) // a script may have frozen it
	return module
}

func (m *machine) parseJSON(at location) goja.Value {
	text := strings.TrimPrefix(m.mustRead(at), "\ufeff")
	// Unlike JSON.parse, this check gives the error's position and bounds the depth.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		m.throwSyntax(badJSON(at.name, text, bad))
	}
	parse, ok := goja.AssertFunction(m.vm.Get("JSON").ToObject(m.vm).Get("parse"))
	if !ok {
		panic(m.vm.NewTypeError("JSON.parse is not a function"))
	}
	value, err := parse(nil, m.vm.ToValue(text))
	realm.Must(err)
	return value
}

func badJSON(name, text string, bad *json.SyntaxError) *script.Error {
	failure := &script.Error{Code: script.Syntax, Message: "SyntaxError: " + bad.Error(), File: name}
	setPosition(failure, text, int(max(bad.Offset-1, 0)))
	return failure
}

// execute runs compiled code. Only wrapped code needs the record's location and module.
func (m *machine) execute(c *code, r *record) (goja.Value, error) {
	// This test finds both "dispose" and "asyncDispose".
	if m.engine.Transform != nil && strings.Contains(c.text, "ispose") {
		if _, err := m.vm.RunProgram(disposeSymbols); err != nil {
			return nil, err
		}
	}
	m.declareVars(c)
	value, err := m.vm.RunProgram(c.program)
	if err != nil || !c.wrapped {
		return value, err
	}
	wrapper, _ := goja.AssertFunction(value)
	exports, require := r.module.Get("exports"), m.newRequire(r.at, r.module)
	hide(r.module, "require", require)
	meta, importCall, linkHook := goja.Undefined(), goja.Undefined(), goja.Undefined()
	if c.usesMeta {
		meta = m.newMeta(r)
	}
	if c.callsImport {
		importCall = m.newImportCall(r)
	}
	if c.linkage != nil {
		linkHook = m.newLinkHook(r)
	}
	filename, dirname := m.vm.ToValue(m.filename(r.at)), m.vm.ToValue(m.dirname(r.at))
	args := []goja.Value{exports, require, r.module, filename, dirname, require, meta, importCall, linkHook}
	if value, err = wrapper(nil, args...); err != nil {
		return nil, err
	}
	body, _ := goja.AssertFunction(value)
	return body(exports)
}
