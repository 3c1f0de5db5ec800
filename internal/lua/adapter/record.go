package adapter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// Making all the fields of a row costs more than reading it from a file, and most scripts use only some. So a row
// starts as a lazy record: an empty table whose metatable makes each field when it is read. It is filled in, and loses
// that metatable, before a script does anything that would show the difference.

// lazyRecord is the data behind such a table. A table is a lazy record for exactly as long as it has the binding's lazy
// metatable.
type lazyRecord struct {
	keys   []string
	source bridge.Fields
	values [lazyFields]lua.LValue
	// reads counts the calls of the metatable's __index.
	reads int
}

// partial returns nil unless the table has other fields than the record's.
func (r *lazyRecord) partial() *someFields {
	fields, _ := r.source.(*someFields)
	return fields
}

const (
	// lazyFields is the most fields that a lazy record can have.
	lazyFields = 4
	// lazyReads is how many reads through the metatable cost as much as filling the table in.
	lazyReads = 8
)

// EnableLazyRecords makes rows cheap. The caller must then call Fill on a table before any library function reads it
// raw, or gets or sets its metatable.
func (b *Binding) EnableLazyRecords(L *lua.LState) {
	b.lazy = interp.NewTable(L, 0, 2)
	interp.SetField(L, b.lazy, "__index", L.NewFunction(b.readLazily))
	interp.SetField(L, b.lazy, "__newindex", L.NewFunction(func(L *lua.LState) int {
		key, _ := L.Get(2).(lua.LString)
		record := b.asLazy(L.Get(1))
		if record != nil && (record.partial() == nil || slices.Contains(record.keys, string(key))) {
			b.Fill(L, L.Get(1))
		}
		interp.Set(L, L.CheckTable(1), L.Get(2), L.Get(3))
		return 0
	}))
	interp.SetFastPaths(b.lazy, interp.FastPaths{Field: b.readFastPath})
}

func (b *Binding) asLazy(value lua.LValue) *lazyRecord {
	if table, ok := value.(*lua.LTable); ok && b.lazy != nil {
		return interp.DataOf[lazyRecord](table, b.lazy)
	}
	return nil
}

// Fill turns a lazy record into the ordinary table that it stands for, and leaves any other value alone.
func (b *Binding) Fill(L *lua.LState, value lua.LValue) {
	if err := b.tryFill(L, value); err != nil {
		b.Raise(L, err)
	}
}

// tryFill is Fill, but returns the error.
func (b *Binding) tryFill(L *lua.LState, value lua.LValue) error {
	record := b.asLazy(value)
	if record == nil {
		return nil
	}
	for i := range record.keys {
		if _, err := b.tryField(L, record, i); err != nil {
			return err
		}
	}
	interp.SetMetatableOf(L, value, nil)
	for i, key := range record.keys {
		interp.SetField(L, value.(*lua.LTable), key, record.values[i])
	}
	if partial := record.partial(); partial != nil {
		interp.MoveToFront(value.(*lua.LTable), partial.order)
	}
	*record = lazyRecord{}
	return nil
}

// tryField returns a field's value, which it makes on first use. The value is nil if there is an error.
func (b *Binding) tryField(L *lua.LState, record *lazyRecord, index int) (lua.LValue, error) {
	if record.values[index] == nil {
		value, err := record.source.Field(b.frame(L), index)
		if err != nil {
			return nil, err
		}
		record.values[index] = luaValue(value)
	}
	return record.values[index], nil
}

// field is tryField, but raises the error.
func (b *Binding) field(L *lua.LState, record *lazyRecord, index int) lua.LValue {
	value, err := b.tryField(L, record, index)
	if err != nil {
		b.Raise(L, err)
	}
	return value
}

// readLazily is the __index of lazy records.
func (b *Binding) readLazily(L *lua.LState) int {
	record, value := b.asLazy(L.Get(1)), lua.LNil
	if key, ok := L.Get(2).(lua.LString); ok && record != nil {
		if index := slices.Index(record.keys, string(key)); index >= 0 {
			value = b.field(L, record, index)
		}
		record.reads++
		if record.reads == lazyReads {
			b.Fill(L, L.Get(1))
		}
	}
	L.Push(value)
	return 1
}

// readFastPath is the fast path of readLazily. It costs no more than a read from a table, so it never fills one in.
func (b *Binding) readFastPath(L *lua.LState, object *lua.LTable, name string) lua.LValue {
	record := interp.DataOf[lazyRecord](object, b.lazy)
	index := slices.Index(record.keys, name)
	if index < 0 {
		return lua.LNil
	}
	value, _ := b.tryField(L, record, index) // after an error, readLazily meets it again and raises it
	return value
}

func (f *frame) NewLazyRecord(keys []string, source bridge.Fields) bridge.Value {
	if f.binding.lazy == nil || len(keys) > lazyFields {
		return nil
	}
	return interp.NewTableWith(f.binding.lazy, lazyRecord{keys: keys, source: source})
}
