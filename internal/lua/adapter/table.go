package adapter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

func (f *frame) FieldValues(v bridge.Value, names []string) ([]bridge.Value, bool) {
	table, ok := v.(*lua.LTable)
	if !ok {
		return nil, false
	}
	b := f.binding
	b.Fill(f.thread, table)
	greatest, count := interp.Indexes(table)
	if greatest > 0 {
		return nil, false
	}
	values, found := b.fieldValues[:0], 0
	for _, name := range names {
		var value bridge.Value
		if field := interp.Field(table, name); field != lua.LNil {
			value = field
			found++
		}
		values = append(values, value)
	}
	b.fieldValues = values
	return values, found == count
}

// keyOrder is the shape of the records that have one list of keys.
type keyOrder struct {
	names []string
	interp.Shape
}

// keyOrderHint is the key under which keyOrders are cached. It is quick to hash, and nearly always tells lists of keys
// apart.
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
	order := &keyOrder{names, interp.NewShape(names)}
	if b.keyOrders == nil {
		b.keyOrders = map[keyOrderHint][]*keyOrder{}
	}
	b.keyOrders[hint] = append(b.keyOrders[hint], order)
	return order
}

func (f *frame) NewRecord(keys []string, values []bridge.Value) bridge.Value {
	if len(keys) == 0 {
		return interp.NewTable(f.thread, 0, 0)
	}
	return f.binding.keyOrderOf(keys).NewRecord(f.thread, func(i int) lua.LValue { return luaValue(values[i]) })
}
