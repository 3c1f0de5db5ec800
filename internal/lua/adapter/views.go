package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// watcher passes the writes to a table on to the field of a host's struct that it was read from.
type watcher struct {
	binding *Binding
	view    *bridge.View
}

func (f *frame) Watch(container bridge.Value, view *bridge.View) bridge.Value {
	interp.Watch(container.(*lua.LTable), &watcher{f.binding, view})
	return container
}

func (f *frame) ViewOf(v bridge.Value) *bridge.View {
	if table, ok := v.(*lua.LTable); ok {
		if w, ok := interp.WatcherOf(table).(*watcher); ok {
			return w.view
		}
	}
	return nil
}

func (f *frame) Put(container bridge.Value, key string, value bridge.Value) {
	table := container.(*lua.LTable)
	interp.MarkAsMap(table)
	interp.SetUnwatched(f.thread, table, lua.LString(key), luaValue(value))
}

func (f *frame) Splice(list bridge.Value, index, remove int, items []bridge.Value) {
	table := list.(*lua.LTable)
	for i, item := range items {
		if position := index + i + 1; i < remove || position > interp.Length(table) {
			interp.SetItem(f.thread, table, position, luaValue(item))
		} else {
			interp.Insert(f.thread, table, position, luaValue(item))
		}
	}
	for range remove - len(items) {
		interp.Remove(f.thread, table, index+len(items)+1)
	}
}

// write makes an edit to the Go field. It reports false, and makes none, if the table is no longer a part of that
// field.
func (w *watcher) write(L *lua.LState, edit func(f *frame) error) bool {
	defer w.binding.raisePanic(L)
	f := w.binding.frame(L)
	live, err := w.view.IsLive(f)
	if live {
		err = edit(f)
	}
	if err != nil {
		w.binding.Raise(L, err)
	}
	return live
}

func (w *watcher) Set(L *lua.LState, key, value lua.LValue) bool {
	return w.write(L, func(f *frame) error {
		name, isName := key.(lua.LString)
		number, isNumber := key.(lua.LNumber)
		position, length := int(number), f.Len(w.view.Data())
		switch {
		case isName && value == lua.LNil:
			return w.view.Set(f, string(name), nil)
		case isName:
			return w.view.Set(f, string(name), value)
		case !isNumber || lua.LNumber(position) != number:
			return fault.New(fault.Argument, "this table stands for a Go map or slice, and cannot have the key %s",
				fault.Quote(key.String()))
		case value == lua.LNil && position == length && length > 0:
			return w.view.Splice(f, position-1, 1)
		case value == lua.LNil && (position > length || position < 1) && f.Kind(w.view.Data()) != bridge.KindMap:
			return nil
		}
		return w.view.SetItem(f, position-1, value)
	})
}

func (w *watcher) Splice(L *lua.LState, position, remove int, items ...lua.LValue) bool {
	return w.write(L, func(f *frame) error { return w.view.Splice(f, position-1, remove, valuesOf(items)...) })
}

func (w *watcher) Reorder(L *lua.LState, items []lua.LValue) bool {
	return w.write(L, func(f *frame) error { return w.view.Rearrange(f, 0, f.Len(w.view.Data()), valuesOf(items)) })
}

func valuesOf(items []lua.LValue) []bridge.Value {
	values := make([]bridge.Value, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}
