package adapter

import (
	"math"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/lua/interp"
)

// Lend converts the next argument of the running call.
func (b *Binding) Lend(L *lua.LState, x any) (lua.LValue, error) {
	value, err := hostvalue.Lend(b.frame(L), x)
	return luaValue(value), err
}

// ReadResult is FromLua for the result of the running call.
func (b *Binding) ReadResult(L *lua.LState, value lua.LValue, target any) error {
	return hostvalue.ReadResult(b.frame(L), value, target)
}

func (f *frame) Identity(v bridge.Value) uint64 {
	if _, ok := v.(*lua.LTable); ok {
		return uint64(reflect.ValueOf(v).Pointer())
	}
	return 0
}

// Same compares the bits of numbers, so that NaN is the same as itself, and -0 is not 0.
func (f *frame) Same(made, now bridge.Value) bool {
	switch made := made.(type) {
	case lua.LNumber:
		now, ok := now.(lua.LNumber)
		return ok && math.Float64bits(float64(made)) == math.Float64bits(float64(now))
	case lua.LString:
		now, ok := now.(lua.LString)
		return ok && made == now
	case *lua.LNilType:
		return f.Kind(now) == bridge.KindNil
	}
	return made == now
}

// NewPartial makes a lazy record that has its other fields from the start.
func (f *frame) NewPartial(keys []string, values []bridge.Value, source bridge.Fields) (_ bridge.Value, err error) {
	fields := &someFields{source: source, order: keys}
	record := lazyRecord{source: fields}
	for i, value := range values {
		if value == bridge.Unread && f.binding.lazy != nil && len(record.keys) < lazyFields {
			fields.indexes[len(record.keys)], record.keys = i, append(record.keys, keys[i])
		} else if value == bridge.Unread {
			if values[i], err = source.Field(f, i); err != nil {
				return nil, err
			}
		}
	}
	if record.keys == nil {
		return f.NewMap(keys, values)
	}
	table := interp.NewTableWith(f.binding.lazy, record)
	interp.MarkAsMap(table)
	for i, key := range keys {
		if values[i] != bridge.Unread {
			interp.SetField(f.thread, table, key, luaValue(values[i]))
		}
	}
	return table, nil
}

// someFields is the part of a source that a lazy record stands for.
type someFields struct {
	source  bridge.Fields
	indexes [lazyFields]int
	// order has all of the keys, which the table is to list as if it had been made at once.
	order []string
}

func (s *someFields) Field(f bridge.Frame, index int) (bridge.Value, error) {
	return s.source.Field(f, s.indexes[index])
}

func (f *frame) NewTextAt(text *string) (bridge.Value, error) { return interp.StringAt(text), nil }

func (f *frame) Compare(v bridge.Value, keys []string, made []bridge.Value) (changed uint64, count int, ok bool) {
	return interp.Compare(v.(*lua.LTable), keys, made)
}

func (f *frame) Peek(v bridge.Value, skip int, pairs []bridge.Pair) ([]bridge.Pair, bool) {
	table := v.(*lua.LTable)
	greatest, count := interp.Indexes(table)
	if greatest > 0 {
		return pairs, false
	}
	pairs = slices.Grow(pairs, count-skip)
	for key, value := range interp.Entries(f.thread, table, skip) {
		name, ok := key.(lua.LString)
		if !ok {
			return pairs, false
		}
		pairs = append(pairs, bridge.Pair{Key: string(name), Value: value})
	}
	if record := f.binding.asLazy(table); record != nil {
		for i, key := range record.keys {
			pair := bridge.Pair{Key: key, Value: bridge.Unread}
			if record.values[i] != nil {
				pair.Value = record.values[i]
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, true
}
