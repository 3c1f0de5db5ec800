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
	err := b.tryFill(f.thread, table)
	greatest, count := interp.Indexes(table)
	if greatest > 0 || err != nil {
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
	*interp.Shape
}

// keyOrderHint is the key under which keyOrders are cached. It is quick to hash, and nearly always tells lists of keys
// apart.
type keyOrderHint struct {
	last  string
	count int
}

func (b *Binding) keyOrderOf(names []string) *keyOrder {
	if last := b.lastOrder; last != nil && len(last.names) == len(names) && &last.names[0] == &names[0] {
		return last
	}
	b.lastOrder = b.findKeyOrder(names)
	return b.lastOrder
}

func (b *Binding) findKeyOrder(names []string) *keyOrder {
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

// mapOrder knows a slice of keys by its first. It has its own copy of them, since the host may use the slice again.
type mapOrder struct {
	first *string
	keyOrder
}

// shapeOfMap returns nil unless the last map of that size had this very slice of keys, as those of a stream of records
// do. A shape takes longer to make than a table.
func (b *Binding) shapeOfMap(keys []string) *interp.Shape {
	if len(keys) == 0 || len(keys) >= len(b.mapOrders) {
		return nil
	}
	last := &b.mapOrders[len(keys)]
	if last.first != &keys[0] || last.Shape != nil && !slices.Equal(last.names, keys) {
		*last = mapOrder{first: &keys[0]}
	} else if last.Shape == nil {
		last.names, last.Shape = slices.Clone(keys), interp.NewShape(keys)
	}
	return last.Shape
}

func (f *frame) NewRecord(keys []string, values []bridge.Value) bridge.Value {
	if len(keys) == 0 {
		return interp.NewTable(f.thread, 0, 0)
	}
	return interp.NewRecord(f.thread, f.binding.keyOrderOf(keys).Shape, values, 0)
}
