package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// This file offers the libraries that Lua 5.1 lacks. They start outside package.loaded, and require tries them last,
// since a program for 5.1 may bring its own module of the same name, with other functions.

// extensionsKey is where the registry has a VM's extensions.
const extensionsKey = "sennit.extensions"

type extensions struct {
	options   *Options
	bit, utf8 *lua.LTable
	json      *jsonModule // nil until cjson is required
}

func (o *Options) openExtensions(L *lua.LState) {
	bit := library{L, interp.NewTable(L, 0, len(bitFunctions))}
	bit.setAll(bitFunctions)
	all, holder := &extensions{options: o, bit: bit.table, utf8: o.newUTF8(L)}, L.NewUserData()
	holder.Value = all
	interp.SetField(L, L.G.Registry, extensionsKey, holder)
	interp.SetField(L, L.G.Global, "bit", all.bit)
	interp.SetField(L, L.G.Global, "utf8", all.utf8)
}

// ExtensionLoader returns the loader of the library of that name, or nil if the VM has none.
func ExtensionLoader(L *lua.LState, name string, modules Modules, protect Protect) *lua.LFunction {
	var all *extensions
	if holder, ok := interp.Field(L.G.Registry, extensionsKey).(*lua.LUserData); ok {
		all, _ = holder.Value.(*extensions)
	}
	switch {
	case all == nil: // a trusted script has changed the registry
	case name == "bit":
		return newLoader(L, func(*lua.LState) *lua.LTable { return all.bit })
	case name == "utf8":
		return newLoader(L, func(*lua.LState) *lua.LTable { return all.utf8 })
	case name == "cjson" || name == "cjson.safe":
		if all.json == nil {
			all.json = findJSON(L, all.options, modules, protect)
		}
		if all.json != nil {
			return newLoader(L, func(L *lua.LState) *lua.LTable { return all.json.newCJSON(L, name == "cjson.safe") })
		}
	}
	return nil
}

func newLoader(L *lua.LState, open func(L *lua.LState) *lua.LTable) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		L.Push(open(L))
		return 1
	})
}
