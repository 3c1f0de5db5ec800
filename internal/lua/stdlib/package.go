package stdlib

import (
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Modules: https://www.lua.org/manual/5.1/manual.html#5.3
//
// Package luavm adds require, package.path and the searcher for files, since those depend on the grants.

func openPackage(L *lua.LState) {
	loaded := interp.NewTable(L, 0, 16)
	interp.SetField(L, L.G.Registry, "_LOADED", loaded)
	l := newLibrary(L, lua.LoadLibName, 8)
	searchers := interp.NewList(L, []lua.LValue{L.NewFunction(l.searchPreload)})
	interp.SetField(L, L.G.Registry, "_LOADERS", searchers) // where gopher-lua's own require looks
	l.setValue("config", lua.LString(string(filepath.Separator)+"\n;\n?\n!\n-\n"))
	l.setValue("cpath", lua.LString(""))
	l.setValue("loaded", loaded)
	l.setValue("loaders", searchers)
	l.set("loadlib", loadLibrary)
	l.setValue("preload", interp.NewTable(L, 0, 0))
	l.set("seeall", seeAll)
	SetFunction(L, L.G.Global, "module", declareModule)
}

// Loaded returns the table that package.loaded was at the start. As in Lua, assigning to that field has no effect.
func Loaded(L *lua.LState) *lua.LTable {
	loaded, ok := interp.Field(L.G.Registry, "_LOADED").(*lua.LTable)
	if !ok {
		Raise(L, "the registry's '_LOADED' must be a table")
	}
	return loaded
}

// searchPreload is the first of package.loaders. Its receiver is the package library.
func (l library) searchPreload(L *lua.LState) int {
	name := Text(L, 1)
	preload, ok := interp.Index(L, l.table, lua.LString("preload")).(*lua.LTable)
	if !ok {
		Raise(L, "'package.preload' must be a table")
	}
	loader := interp.Index(L, preload, lua.LString(name))
	if loader == lua.LNil {
		return pushString(L, "\n\tno field package.preload['"+name+"']")
	}
	L.Push(loader)
	return 1
}

// loadLibrary is package.loadlib. It fails as it does in a Lua that was built without dynamic libraries.
func loadLibrary(L *lua.LState) int {
	path, _ := Text(L, 1), Text(L, 2)
	L.Push(lua.LNil)
	return 1 + pushString(L, path+": loadlib is not supported, since Sennit cannot load C code") + pushString(L, "absent")
}

func seeAll(L *lua.LState) int {
	module := Table(L, 1)
	metatable := interp.MetatableOf(L, module)
	if metatable == nil {
		metatable = interp.NewTable(L, 0, 1)
		interp.SetMetatableOf(L, module, metatable)
	}
	interp.SetField(L, metatable, "__index", L.G.Global)
	return 0
}

// declareModule is the function module.
func declareModule(L *lua.LState) int {
	name := Text(L, 1)
	module, ok := interp.Index(L, Loaded(L), lua.LString(name)).(*lua.LTable)
	if !ok {
		module = globalTable(L, name)
		interp.SetIndex(L, Loaded(L), lua.LString(name), module)
	}
	if interp.Index(L, module, lua.LString("_NAME")) == lua.LNil {
		interp.SetIndex(L, module, lua.LString("_M"), module)
		interp.SetIndex(L, module, lua.LString("_NAME"), lua.LString(name))
		interp.SetIndex(L, module, lua.LString("_PACKAGE"), lua.LString(name[:strings.LastIndexByte(name, '.')+1]))
	}
	caller, fromLua := interp.Running(L).Caller()
	if !fromLua {
		Raise(L, "'module' not called from a Lua function")
	}
	caller.Function.Env = module
	for option := 2; option <= L.GetTop(); option++ {
		L.Push(L.Get(option))
		L.Push(module)
		interp.Call(L, 1, 0)
	}
	return 0
}

// globalTable follows a dotted name from the globals, and makes each table that is missing on the way.
func globalTable(L *lua.LState, name string) *lua.LTable {
	table := L.G.Global
	for part := range strings.SplitSeq(name, ".") {
		poll(L)
		found := interp.Field(table, part)
		if found == lua.LNil {
			found = interp.NewTable(L, 0, 0)
			interp.SetIndex(L, table, lua.LString(part), found)
		}
		var ok bool
		if table, ok = found.(*lua.LTable); !ok {
			Raise(L, "name conflict for module '%s'", name)
		}
	}
	return table
}
