package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// require offers a built-in library, such as lfs, if no searcher finds a module of that name.
func (m *machine) require(L *lua.LState) int {
	name, loaded := stdlib.Text(L, 1), stdlib.Loaded(L)
	key := lua.LString(name)
	if m.loading == nil {
		m.loading = L.NewUserData()
	}
	switch known := interp.Index(L, loaded, key); {
	case known == m.loading:
		stdlib.Raise(L, "loop or previous error loading module '%s'", name)
	case lua.LVAsBool(known):
		L.Push(known)
		return 1
	}
	loader := m.findLoader(L, name)
	interp.SetIndex(L, loaded, key, m.loading)
	if result := callWithName(L, loader, name); result != lua.LNil {
		interp.SetIndex(L, loaded, key, result)
	} else if interp.Index(L, loaded, key) == m.loading {
		interp.SetIndex(L, loaded, key, lua.LTrue)
	}
	L.Push(interp.Index(L, loaded, key))
	return 1
}

func callWithName(L *lua.LState, function lua.LValue, name string) lua.LValue {
	L.Push(function)
	interp.PushString(L, name)
	interp.Call(L, 1, 1)
	defer L.Pop(1)
	return L.Get(-1)
}

func (m *machine) findLoader(L *lua.LState, name string) *lua.LFunction {
	searchers, ok := interp.Index(L, m.packages, lua.LString("loaders")).(*lua.LTable)
	if !ok {
		stdlib.Raise(L, "'package.loaders' must be a table")
	}
	var tried strings.Builder
	for i := 1; interp.Item(searchers, i) != lua.LNil; i++ {
		switch found := callWithName(L, interp.Item(searchers, i), name).(type) {
		case *lua.LFunction:
			return found
		case lua.LString: // a searcher that was written for Lua begins its own line
			tried.WriteString("\n\t" + strings.TrimPrefix(string(found), "\n\t"))
		}
	}
	loader := m.builtInLoader(L, name)
	if loader == nil {
		stdlib.Raise(L, "module '%s' not found:%s", name, tried.String())
	}
	return loader
}

// builtInLoader returns the loader of lfs, bit, utf8 or cjson, or nil if the VM has no library of that name.
func (m *machine) builtInLoader(L *lua.LState, name string) *lua.LFunction {
	files := m.filesForLFS(L, name)
	if files == nil {
		return stdlib.ExtensionLoader(L, name, m.binding, m.callUnlessStopped)
	}
	return L.NewFunction(func(L *lua.LState) int {
		L.Push(stdlib.OpenLFS(L, files, m.callUnlessStopped))
		return 1
	})
}

// filesForLFS returns the standard files module if name is lfs and the VM has that module, and otherwise nil.
func (m *machine) filesForLFS(L *lua.LState, name string) *lua.LTable {
	if name != stdlib.LFSName {
		return nil
	}
	files, ok := m.binding.Require(L, "sennit.files").(*lua.LTable)
	if !ok || !stdlib.FitsLFS(files) {
		return nil
	}
	return files
}
