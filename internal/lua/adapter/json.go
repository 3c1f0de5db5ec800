package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/plainjson"
)

var _ interface {
	plainjson.Builder
	plainjson.WalkingFrame
} = (*frame)(nil)

func (f *frame) BuildText(text []byte, _ bool) bridge.Value { return interp.CopyString(text) }
func (f *frame) BuildList(items []bridge.Value) bridge.Value {
	return interp.NewListOf(f.thread, items)
}

// seenOnce marks a set of keys that gets a shape if it comes again.
type seenOnce struct{}

func (f *frame) BuildMap(keys *plainjson.KeySet, values []bridge.Value) bridge.Value {
	if _, ok := keys.Prepared.(seenOnce); ok {
		keys.Prepared = interp.NewShape(keys.Keys)
	}
	shape, ok := keys.Prepared.(*interp.Shape)
	if !ok {
		keys.Prepared = seenOnce{}
	}
	if !ok || f.binding.instance.CountsMemory { // a shape's keys are not charged for
		table, _ := f.NewMap(keys.Keys, values) // it refuses nothing
		return table
	}
	table := interp.NewRecord(f.thread, shape, values, 0)
	interp.MarkAsMap(table)
	return table
}

func (f *frame) WalkJSON(w *plainjson.Writer, v bridge.Value) bool {
	switch v := v.(type) {
	case lua.LString:
		return w.Text(string(v))
	case lua.LNumber:
		return w.Number(float64(v))
	case lua.LBool:
		return w.Bool(bool(v))
	case *lua.LTable:
		switch f.tableKind(v) {
		case bridge.KindList, bridge.KindEmpty:
			return f.walkList(w, v)
		case bridge.KindMap:
			return f.binding.tryFill(f.thread, v) == nil && f.walkMap(w, v)
		}
		return false
	}
	return f.Kind(v).Absent() && w.Null()
}

func (f *frame) walkList(w *plainjson.Writer, list *lua.LTable) bool {
	count := f.Len(list)
	if !w.Open('[', list, count) {
		return false
	}
	integers := f.Integers(list, nil)
	for i := range count {
		if !f.walkItem(w, interp.Item(list, i+1), i < len(integers) && integers[i]) {
			return false
		}
	}
	return w.Close(']')
}

func (f *frame) walkMap(w *plainjson.Writer, table *lua.LTable) bool {
	if _, count := interp.Indexes(table); !w.Open('{', table, count) {
		return false
	}
	integers, _ := interp.Note(table).(integerFields)
	for key, item := range interp.Entries(f.thread, table, 0) {
		name, ok := key.(lua.LString)
		if !ok || !w.Key(string(name)) || !f.walkItem(w, item, integers != nil && integers[string(name)] == item) {
			return false
		}
	}
	return w.Close('}')
}

func (f *frame) walkItem(w *plainjson.Writer, item lua.LValue, isInteger bool) bool {
	if digits, ok := item.(lua.LString); ok && isInteger {
		return w.Integer(string(digits))
	}
	return f.WalkJSON(w, item)
}
