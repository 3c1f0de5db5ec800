package luavm

import (
	"context"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/runtime/script"
)

func (m *machine) Members(_ context.Context, path []string) (script.Members, error) {
	var value lua.LValue = m.state.G.Global
	for i, name := range path {
		owner := value
		value = lua.LNil
		for _, table := range slices.Backward(m.indexedTables(owner)) {
			if found := table.RawGetString(name); found != lua.LNil {
				value = found
			}
		}
		if local := m.locals[name]; local != nil && i == 0 {
			value = local.Value()
		}
	}
	members := script.Members{Found: value != lua.LNil, Names: adapter.Members(value)}
	if members.Names != nil {
		members.Type = m.state.GetMetatable(value).String() // a sealed metatable gives its type's name
	}
	for _, table := range m.indexedTables(value) {
		members.Names = append(members.Names, stringKeys(table)...)
	}
	if len(path) == 0 {
		members.Names = slices.AppendSeq(members.Names, maps.Keys(m.locals))
	}
	slices.Sort(members.Names)
	members.Names = slices.Compact(members.Names)
	return members, nil
}

// indexedTables lists where indexing value looks, up to the first __index that is a function.
func (m *machine) indexedTables(value lua.LValue) (tables []*lua.LTable) {
	for {
		m.binding.Fill(m.state, value)
		if table, ok := value.(*lua.LTable); ok {
			if slices.Contains(tables, table) {
				return tables
			}
			tables = append(tables, table)
		}
		value = interp.MetaField(m.state, value, "__index")
		if value.Type() != lua.LTTable {
			return tables
		}
	}
}
