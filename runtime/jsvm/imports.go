package jsvm

import (
	"net/url"
	"path"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/realm"
)

// esModuleKey marks the module object of a file that has export statements.
var esModuleKey = goja.NewSymbol("ES module")

// newImport makes the function that the lowered imports of the script at from call.
func (m *machine) newImport(from location, module *goja.Object) *goja.Object {
	how := byImport
	if strings.EqualFold(path.Ext(from.name), ".cts") { // tsc turns its imports into require
		how = byRequire
	}
	return m.binding.Native("import", func(call goja.FunctionCall) goja.Value {
		request := call.Argument(0).String()
		target := m.mustResolve(from, request, how)
		if target.isBuiltin() {
			return m.loadBuiltin(target.name)
		}
		imported := m.load(target, module)
		exports, isObject := imported.Get("exports").(*goja.Object)
		if !isObject || imported.GetSymbol(esModuleKey) != nil || !claimsToBeModule(exports) {
			return imported.Get("exports")
		}
		// Node returns an ES module all of a CommonJS file's exports as the default, where bundlers and tsc give the
		// one named so. Node's rule holds wherever packages are involved, since they are written against it.
		followsNode := m.isModule(from) && (target.isInPackage() || !isPath(request) || m.inModulePackage(from))
		if followsNode || exports.Get("default") == nil {
			return m.withDefault(exports)
		}
		return exports
	})
}

func claimsToBeModule(exports *goja.Object) bool {
	claim := exports.Get("__esModule")
	return claim != nil && claim.ToBoolean()
}

// withDefault returns a live view of exports, in which the default is the whole of them.
func (m *machine) withDefault(exports *goja.Object) *goja.Object {
	view := m.vm.NewObject()
	hide(view, "__esModule", m.vm.ToValue(true))
	realm.Must(view.Set("default", exports))
	for _, name := range exports.GetOwnPropertyNames() {
		if name != "default" && name != "__esModule" {
			get := m.vm.ToValue(func(goja.FunctionCall) goja.Value { return exports.Get(name) })
			realm.Must(view.DefineAccessorProperty(name, get, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
		}
	}
	return view
}

// newMeta makes import.meta.
func (m *machine) newMeta(at location, module *goja.Object) *goja.Object {
	meta := m.vm.NewObject()
	realm.Must(meta.Set("url", at.url()))
	realm.Must(meta.Set("filename", m.filename(at)))
	realm.Must(meta.Set("dirname", m.dirname(at)))
	realm.Must(meta.Set("main", module == m.main))
	realm.Must(meta.Set("resolve", m.binding.Native("resolve", func(call goja.FunctionCall) goja.Value {
		return m.vm.ToValue(m.resolveToURL(at, call.Argument(0).String()))
	})))
	return meta
}

// resolveToURL looks at no file for a path or a URL, so that it can name a folder or a file yet to be made.
func (m *machine) resolveToURL(from location, request string) string {
	if reference, err := url.Parse(request); err == nil && (isPath(request) || reference.IsAbs()) {
		if base, err := url.Parse(from.url()); err == nil {
			return base.ResolveReference(reference).String()
		}
	}
	target := m.mustResolve(from, request, byImport)
	switch {
	case !target.isBuiltin():
		return target.url()
	case m.binding.Require(target.name) != nil:
		return target.name
	}
	return "node:" + strings.TrimPrefix(target.name, "node:")
}
