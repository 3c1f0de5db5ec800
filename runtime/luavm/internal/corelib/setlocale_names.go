package corelib

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

var localeCategories = []string{"all", "collate", "ctype", "monetary", "numeric", "time"}

// setlocale answers as a system that has only the C locale. The stock one always gives false.
func setlocale(L *lua.LState) int {
	locale, category := luaarg.TextOr(L, 1, "C"), luaarg.TextOr(L, 2, "all")
	if !slices.Contains(localeCategories, category) {
		luaarg.Refuse(L, 2, "invalid option '"+category+"'")
	}
	if locale == "C" || locale == "POSIX" || locale == "" {
		L.Push(lua.LString("C"))
	} else {
		L.Push(lua.LNil)
	}
	return 1
}
