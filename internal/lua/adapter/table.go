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
	fields, onlyStrings := interp.Fields(table)
	if !onlyStrings {
		return nil, false
	}
	values, found := b.fieldValues[:0], 0
	for _, name := range names {
		value, given := fields[name]
		if given {
			found++
		}
		values = append(values, value)
	}
	b.fieldValues = values
	return values, found == len(fields)
}

// keyOrder is the shape of the records that have one list of keys.
type keyOrder struct {
	names []string
	*interp.Shape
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
	order := &keyOrder{names, interp.NewShape(names)}
	if b.keyOrders == nil {
		b.keyOrders = map[keyOrderHint][]*keyOrder{}
	}
	b.keyOrders[hint] = append(b.keyOrders[hint], order)
	return order
}
