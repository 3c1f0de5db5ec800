package luavm

import lua "github.com/yuin/gopher-lua"

// lookInside lists the functions that see a table raw, or its metatable.
var lookInside = map[string][]string{
	"_G":    {"next", "pairs", "rawget", "rawset", "getmetatable", "setmetatable"},
	"table": {"foreach", "insert"},
	"debug": {"getmetatable", "setmetatable"},
	"os":    {"time"},
}

// enableLazyRows has each of them fill a lazy record in first, so that no script can tell it from a table.
func (m *machine) enableLazyRows() {
	m.binding.EnableLazyRecords(m.state)
	for libraryName, names := range lookInside {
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
