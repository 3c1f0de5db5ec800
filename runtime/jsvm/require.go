package jsvm

import (
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/lowering"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

// These are the symbols that a lowered using looks for.
var disposeSymbols = goja.MustCompile("", `for (const name of ["dispose", "asyncDispose"]) Symbol[name] ??= Symbol.for("Symbol." + name)`, true)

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
		_ = m.cache().Delete(m.mainAt.path) // a script may have frozen the cache
	}
	m.main, m.mainAt = module, at
	must(m.cache().Set(at.path, module))
}

func (m *machine) newModule(at location) *goja.Object {
	module := m.vm.NewObject()
	must(module.Set("id", at.path))
	must(module.Set("filename", at.path))
	must(module.Set("exports", m.vm.NewObject()))
	m.lazily(module, "meta", func() goja.Value { // the transform's import.meta
		meta := m.vm.NewObject()
		must(meta.Set("url", (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(at.path))}).String()))
		must(meta.Set("filename", at.path))
		must(meta.Set("dirname", at.dir()))
		must(meta.Set("main", module == m.main))
		return meta
	})
	return module
}

// newRequire makes the require of the script at from.
func (m *machine) newRequire(from location) *goja.Object {
	require := m.binding.Native("require", func(call goja.FunctionCall) goja.Value {
		request := m.request(call)
		if module := m.binding.Require(request); module != nil {
			return module
		}
		if m.library != nil && m.library.Has(request) {
			return m.library.Require(request)
		}
		return m.load(m.mustResolve(from, request)).Get("exports")
	})
	must(require.Set("resolve", m.binding.Native("resolve", func(call goja.FunctionCall) goja.Value {
		request := m.request(call)
		if m.binding.Require(request) != nil {
			return call.Argument(0)
		}
		return m.vm.ToValue(m.mustResolve(from, request).path)
	})))
	must(require.Set("cache", m.cache()))
	if m.main != nil {
		must(require.Set("main", m.main))
	}
	return require
}

// requireFrom is Node's createRequire.
func (m *machine) requireFrom(pathOrURL string) goja.Value {
	return m.newRequire(m.entryLocation(strings.TrimPrefix(pathOrURL, "file://")))
}

func (m *machine) request(call goja.FunctionCall) string {
	if !goja.IsString(call.Argument(0)) {
		panic(m.vm.NewTypeError("the name of a module must be a string"))
	}
	return call.Argument(0).String()
}

func (m *machine) mustResolve(from location, request string) location {
	key := resolution{from.dir(), request, from.onDisk}
	if at, known := m.resolved[key]; known {
		return at
	}
	at, err := m.resolve(from, request)
	if err != nil {
		m.binding.Throw(err)
	}
	if m.resolved == nil || len(m.resolved) >= maxResolutions {
		m.resolved = map[resolution]location{}
	}
	m.resolved[key] = at
	return at
}

// maxResolutions bounds the memory of where requests led, which entries in ever new folders would fill.
const maxResolutions = 4096

type resolution struct {
	dir, request string
	onDisk       bool
}

func (m *machine) load(at location) *goja.Object {
	if module, ok := m.cache().Get(at.path).(*goja.Object); ok {
		return module
	}
	text, err := m.read(at)
	if err != nil {
		m.binding.Throw(err)
	}
	module := m.newModule(at)
	// It is cached before it runs, for a cycle to find, but does not stay if it fails.
	must(m.cache().Set(at.path, module))
	loaded := false
	defer func() {
		if !loaded {
			_ = m.cache().Delete(at.path)
		}
	}()
	if strings.EqualFold(path.Ext(at.path), ".json") {
		must(module.Set("exports", m.parseJSON(at.name, text)))
	} else {
		compiled, failure := m.engine.compile(at.name, text, lowering.Module)
		if failure != nil {
			m.binding.Throw(failure)
		}
		_, err = m.execute(compiled, at, module)
		must(err)
	}
	loaded = true
	return module
}

func (m *machine) parseJSON(name, text string) goja.Value {
	text = strings.TrimPrefix(text, "\ufeff")
	// Unlike JSON.parse, this check gives a place and bounds the depth.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		before := text[:max(bad.Offset-1, 0)]
		failure := &script.Error{Code: script.Syntax, Message: "SyntaxError: " + bad.Error(), File: name, Line: strings.Count(before, "\n") + 1}
		failure.Source = source.Line(text, failure.Line)
		failure.Column = source.Column(failure.Source, len(before)-strings.LastIndexByte(before, '\n')-1)
		m.binding.Throw(failure)
	}
	parse, ok := goja.AssertFunction(m.vm.Get("JSON").ToObject(m.vm).Get("parse"))
	if !ok {
		panic(m.vm.NewTypeError("JSON.parse is not a function"))
	}
	value, err := parse(nil, m.vm.ToValue(text))
	must(err)
	return value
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
	exports := module.Get("exports")
	if value, err = wrapper(nil, exports, m.newRequire(at), module, m.vm.ToValue(at.path), m.vm.ToValue(at.dir())); err != nil {
		return nil, err
	}
	body, _ := goja.AssertFunction(value)
	return body(exports)
}
