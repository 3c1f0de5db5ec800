package jsvm

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/pathname"
	"github.com/sennit/sennit/runtime/internal/lowering"
	"github.com/sennit/sennit/runtime/internal/realm"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

// These are the symbols that the transform's code for a `using` declaration looks up.
var disposeSymbols = goja.MustCompile("",
	`for (const name of ["dispose", "asyncDispose"]) Symbol[name] ??= Symbol.for("Symbol." + name)`, true)

// cache is require.cache: each module by its path.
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
	}
	m.main, m.mainAt = module, at
	realm.Must(m.cache().Set(m.filename(at), module))
}

func (m *machine) newModule(at location, parent goja.Value) *goja.Object {
	module := m.vm.NewObject()
	realm.Must(module.Set("id", m.filename(at)))
	realm.Must(module.Set("filename", m.filename(at)))
	realm.Must(module.Set("exports", m.vm.NewObject()))
	hide(module, "parent", parent)
	return module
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
		return m.load(target, module).Get("exports")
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

// resolveWithOptions starts from each folder in the option paths, if there is one.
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
	return m.mustResolve(from, request, byRequire)
}

// requireFrom is Node's createRequire.
func (m *machine) requireFrom(pathOrURL string) goja.Value {
	name, isFileURL := pathOfURL(pathOrURL)
	if !isFileURL {
		name = pathOrURL
	}
	if !pathname.IsRooted(name) {
		return goja.Undefined()
	}
	return m.newRequire(m.scriptAt(name), nil)
}

// scriptAt places a script that need not exist. A final slash means one in that folder.
func (m *machine) scriptAt(name string) location {
	if strings.HasSuffix(filepath.ToSlash(name), "/") {
		name += "index.js"
	}
	if places := m.locate(m.entryLocation(evalName).folder(), name); len(places) > 0 {
		return places[0]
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

func (m *machine) load(at location, parent *goja.Object) *goja.Object {
	key := m.filename(at)
	if module, ok := m.cache().Get(key).(*goja.Object); ok {
		return module
	}
	text, err := m.read(at)
	if err != nil {
		m.binding.Throw(err)
	}
	if parent == nil { // otherwise the module would take itself for the main one
		parent = m.vm.NewObject()
	}
	module := m.newModule(at, parent)
	// The module is cached before it runs, so that a circular require finds it. It is removed if it fails.
	realm.Must(m.cache().Set(key, module))
	loaded := false
	defer func() {
		if !loaded {
			_ = m.cache().Delete(key)
		}
	}()
	if strings.EqualFold(path.Ext(at.path), ".json") {
		realm.Must(module.Set("exports", m.parseJSON(at.name, text)))
	} else {
		compile := m.engine.compile
		if m.isModule(at) {
			compile = m.engine.compileModule
		}
		compiled, failure := compile(at.name, text, lowering.Module)
		if failure != nil {
			m.binding.Throw(failure)
		}
		_, err = m.execute(compiled, at, module)
		realm.Must(err)
	}
	loaded = true
	return module
}

func (m *machine) parseJSON(name, text string) goja.Value {
	text = strings.TrimPrefix(text, "\ufeff")
	// Unlike JSON.parse, this check gives a place and bounds the depth.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		m.binding.Throw(badJSON(name, text, bad))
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
	before := text[:max(bad.Offset-1, 0)]
	failure := &script.Error{Code: script.Syntax, Message: "SyntaxError: " + bad.Error(), File: name}
	failure.Line = strings.Count(before, "\n") + 1
	failure.Source = source.Line(text, failure.Line)
	failure.Column = source.Column(failure.Source, len(before)-strings.LastIndexByte(before, '\n')-1)
	return failure
}

// execute runs compiled code. Only wrapped code needs a place and a module.
func (m *machine) execute(c *code, at location, module *goja.Object) (goja.Value, error) {
	if m.engine.transform != nil && strings.Contains(c.text, "ispose") {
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
	exports, require := module.Get("exports"), m.newRequire(at, module)
	hide(module, "require", require)
	args := []goja.Value{exports, require, module, m.vm.ToValue(m.filename(at)), m.vm.ToValue(m.dirname(at))}
	if c.lowered {
		args[1] = m.newImport(at, module)
		args = append(args, require)
	}
	if c.usesMeta {
		args = append(args, m.newMeta(at, module))
	}
	if c.hasExports {
		realm.Must(module.DefineDataPropertySymbol(esModuleKey, module, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	if value, err = wrapper(nil, args...); err != nil {
		return nil, err
	}
	body, _ := goja.AssertFunction(value)
	return body(exports)
}
