package stdlib

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

var localeCategories = []string{"all", "collate", "ctype", "monetary", "numeric", "time"}

// setlocale answers as a system that has only the C locale. The stock one always gives false.
func setlocale(L *lua.LState) int {
	locale, category := TextOr(L, 1, "C"), TextOr(L, 2, "all")
	if !slices.Contains(localeCategories, category) {
		Refuse(L, 2, "invalid option '"+category+"'")
	}
	if locale == "C" || locale == "POSIX" || locale == "" {
		L.Push(lua.LString("C"))
	} else {
		L.Push(lua.LNil)
	}
	return 1
}
