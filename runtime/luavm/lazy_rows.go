package luavm

import lua "github.com/yuin/gopher-lua"

// rawAccessors lists the functions that read a table without metamethods, or that read its metatable.
var rawAccessors = map[string][]string{
	"_G":      {"next", "pairs", "rawget", "rawset", "getmetatable", "setmetatable"},
	"table":   {"foreach", "insert"},
	"debug":   {"getmetatable", "setmetatable"},
	"package": {"seeall"},
	"os":      {"time"},
}

// enableLazyRows makes each of those functions fill in a lazy record first, so that no script can tell it from
// a table.
func (m *machine) enableLazyRows() {
	m.binding.EnableLazyRecords(m.state)
	for libraryName, names := range rawAccessors {
		library, ok := m.state.GetGlobal(libraryName).(*lua.LTable)
		for i := 0; ok && i < len(names); i++ {
			function := library.RawGetString(names[i]).(*lua.LFunction)
			stock, takesMetatable := function.GFunction, names[i] == "setmetatable"
			function.GFunction = func(L *lua.LState) int {
				m.binding.Fill(L, L.Get(1))
				if takesMetatable {
					m.binding.Fill(L, L.Get(2))
				}
				return stock(L)
			}
		}
	}
}
