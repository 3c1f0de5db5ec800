package luabind

import (
	"maps"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

// tableParts has the layout of a lua.LTable, which a test checks. Through the engine's
// own methods, listing or adding a record's keys costs more than all the rest of a call.
type tableParts struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	// keys has every key that dict or strdict has ever had, in order, and k2i their positions.
	keys []lua.LValue
	k2i  map[lua.LValue]int
}

func partsOf(table *lua.LTable) *tableParts { return (*tableParts)(unsafe.Pointer(table)) }

func (t *tableParts) hasOnlyStringKeys() bool { return len(t.array) == 0 && len(t.dict) == 0 }

func (f *frame) FieldValues(v bridge.Value, names []string) ([]bridge.Value, bool) {
	table, ok := v.(*lua.LTable)
	if !ok {
		return nil, false
	}
	b, parts := f.binding, partsOf(table)
	b.Fill(f.thread, table)
	if !parts.hasOnlyStringKeys() {
		return nil, false
	}
	values, found := b.fieldValues[:0], 0
	for _, name := range names {
		value, given := parts.strdict[name]
		if given {
			found++
		}
		values = append(values, value)
	}
	b.fieldValues = values
	return values, found == len(parts.strdict)
}

// keyOrder is the part of a table that is the same for all records with the same keys.
type keyOrder struct {
	names []string
	keys  []lua.LValue
	k2i   map[lua.LValue]int
}

// keyOrderHint nearly always tells lists of keys apart, and is quick to hash.
type keyOrderHint struct {
	last  string
	count int
}

func (b *Binding) keyOrderOf(names []string) *keyOrder {
	hint := keyOrderHint{names[len(names)-1], len(names)}
	for _, order := range b.keyOrders[hint] {
		if slices.Equal(order.names, names) {
			return order
		}
	}
	order := &keyOrder{names: names, k2i: make(map[lua.LValue]int, len(names))}
	for _, name := range names {
		if _, repeated := order.k2i[lua.LString(name)]; !repeated {
			order.k2i[lua.LString(name)] = len(order.keys)
			order.keys = append(order.keys, lua.LString(name))
		}
	}
	if b.keyOrders == nil {
		b.keyOrders = map[keyOrderHint][]*keyOrder{}
	}
	b.keyOrders[hint] = append(b.keyOrders[hint], order)
	return order
}

// newTable gives a table that has room for the keys, and knows their order, but holds no values.
func (o *keyOrder) newTable() *lua.LTable {
	// A few keys share the table's allocation.
	made := &struct {
		tableParts
		few [4]lua.LValue
	}{}
	made.Metatable, made.strdict = lua.LNil, make(map[string]lua.LValue, len(o.keys))
	made.keys, made.k2i = append(made.few[:0], o.keys...), maps.Clone(o.k2i)
	return (*lua.LTable)(unsafe.Pointer(&made.tableParts))
}
