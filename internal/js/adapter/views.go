package adapter

import (
	"math"
	"reflect"
	"strconv"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// watcher is the handler of a proxy that passes the writes to an array or object on to the field of a host's struct
// that it was read from. An assignment needs no trap of its own, since it ends in defining a property.
type watcher struct {
	*Binding
	view  *bridge.View
	proxy *goja.Object
	traps goja.ProxyTrapConfig
}

// addressOf identifies a proxy without keeping it alive.
func addressOf(object *goja.Object) uintptr { return reflect.ValueOf(object).Pointer() }

// Watch wraps an array or object in a proxy that reports each write to view.
func (f *frame) Watch(container bridge.Value, view *bridge.View) bridge.Value {
	target, w := container.(*goja.Object), &watcher{Binding: f.Binding, view: view}
	w.traps = goja.ProxyTrapConfig{
		DefineProperty: w.define, DefinePropertySym: w.defineSymbol, DeleteProperty: w.delete,
		PreventExtensions: w.preventExtensions,
	}
	if target.ClassName() == "Array" {
		w.traps.Get, w.traps.GetIdx = w.get, getItem
	}
	w.proxy = f.vm.ToValue(f.vm.NewProxy(target, &w.traps)).(*goja.Object)
	f.watchers.Set(addressOf(w.proxy), w)
	return w.proxy
}

func (b *Binding) watcherOf(v bridge.Value) *watcher {
	if object, ok := v.(*goja.Object); ok && object.ExportType() == reflect.TypeFor[goja.Proxy]() {
		if w := b.watchers.Get(addressOf(object)); w != nil && w.proxy == object {
			return w
		}
	}
	return nil
}

func (f *frame) ViewOf(v bridge.Value) *bridge.View {
	if w := f.watcherOf(v); w != nil {
		return w.view
	}
	return nil
}

func (f *frame) Put(container bridge.Value, key string, value bridge.Value) {
	if value == nil {
		must(container.(*goja.Object).Delete(key))
	} else {
		define(container.(*goja.Object), key, value.(goja.Value))
	}
}

func (f *frame) Splice(list bridge.Value, index, remove int, items []bridge.Value) {
	array, length := list.(*goja.Object), f.Len(list)
	if remove != len(items) && index+remove != length {
		args := []goja.Value{f.vm.ToValue(index), f.vm.ToValue(remove)}
		for _, item := range items {
			args = append(args, item.(goja.Value))
		}
		f.callArrayMethod("splice", array, args)
		return
	}
	for i, item := range items {
		define(array, strconv.Itoa(index+i), item.(goja.Value))
	}
	if remove > len(items) {
		must(array.Set("length", index+len(items)))
	}
}

// callBuiltin calls a function that one of the language's own objects holds.
func (b *Binding) callBuiltin(owner *goja.Object, name string, this goja.Value, args ...goja.Value) goja.Value {
	method, ok := goja.AssertFunction(orUndefined(owner.Get(name)))
	if !ok {
		panic(b.vm.NewTypeError("the built-in function %s has been replaced", name))
	}
	result, err := method(this, args...)
	must(err)
	return result
}

func (b *Binding) callArrayMethod(name string, this goja.Value, args []goja.Value) goja.Value {
	return b.callBuiltin(b.vm.NewArray().Prototype(), name, this, args...)
}

// reflected calls a function of Reflect, which does what the operation would have done without a proxy.
func (b *Binding) reflected(operation string, args ...goja.Value) bool {
	owner := orUndefined(b.vm.GlobalObject().Get("Reflect")).ToObject(b.vm)
	return b.callBuiltin(owner, operation, owner, args...).ToBoolean()
}

// write applies an edit to the Go field. It does nothing and returns false if the watched value is no longer part of
// that field, and the caller then changes only the script's copy.
func (w *watcher) write(edit func(f *frame) error) bool {
	defer w.leave(w.frame.call)
	live, err := w.view.IsLive(&w.frame)
	if live {
		err = edit(&w.frame)
	}
	if err != nil {
		w.Throw(err)
	}
	return live
}

// indexIn returns the index that a key names, if the target is an array.
func indexIn(target *goja.Object, key string) (index int, ok bool) {
	index, err := strconv.Atoi(key)
	return index, err == nil && target.ClassName() == "Array" && strconv.Itoa(index) == key
}

func (w *watcher) define(target *goja.Object, key string, property goja.PropertyDescriptor) bool {
	restricts := property.Writable == goja.FLAG_FALSE || property.Configurable == goja.FLAG_FALSE ||
		property.Enumerable == goja.FLAG_FALSE
	switch {
	case property.Value == nil && !property.IsAccessor():
		w.view.Freeze()
	case w.write(func(f *frame) error {
		if restricts || property.IsAccessor() {
			return errPlainDataOnly()
		}
		return w.assign(f, target, key, property.Value)
	}):
		return true
	}
	return w.reflected("defineProperty", target, w.vm.ToValue(key), w.descriptor(property))
}

func errPlainDataOnly() error {
	return fault.New(fault.Argument, "this value stands for a Go map or slice, and can hold only plain data; "+
		"make a copy of it to give it a symbol, a getter or a fixed property")
}

func (w *watcher) assign(f *frame, target *goja.Object, key string, value goja.Value) error {
	if index, ok := indexIn(target, key); ok {
		return w.view.SetItem(f, index, value)
	}
	if key == "length" && target.ClassName() == "Array" {
		length, wanted := f.Len(target), value.ToFloat()
		if wanted == float64(length) {
			return nil
		} else if !(0 <= wanted && wanted < float64(length)) || wanted != math.Trunc(wanted) {
			return fault.New(fault.Argument, "this array stands for a Go slice of %d items, and cannot take the length %s; "+
				"add items with push", length, value)
		}
		return w.view.Splice(f, int(wanted), length-int(wanted))
	}
	if goja.IsUndefined(value) { // a conversion drops such a key too
		return w.view.Set(f, key, nil)
	}
	return w.view.Set(f, key, value)
}

// descriptor turns a property descriptor into the object that Reflect.defineProperty takes.
func (w *watcher) descriptor(property goja.PropertyDescriptor) *goja.Object {
	object := w.vm.CreateObject(nil)
	for name, value := range map[string]goja.Value{
		"value": property.Value, "get": property.Getter, "set": property.Setter,
	} {
		if value != nil {
			define(object, name, value)
		}
	}
	for name, flag := range map[string]goja.Flag{
		"writable": property.Writable, "enumerable": property.Enumerable, "configurable": property.Configurable,
	} {
		if flag != goja.FLAG_NOT_SET {
			define(object, name, w.vm.ToValue(flag.Bool()))
		}
	}
	return object
}

func (w *watcher) defineSymbol(target *goja.Object, key *goja.Symbol, property goja.PropertyDescriptor) bool {
	w.write(func(*frame) error { return errPlainDataOnly() })
	return w.reflected("defineProperty", target, key, w.descriptor(property))
}

func (w *watcher) preventExtensions(target *goja.Object) bool {
	w.view.Freeze()
	return w.reflected("preventExtensions", target)
}

// delete shortens an array if the key is its last index, since that is how the methods of arrays remove an item. Any
// other item is assigned undefined, because a slice has no holes.
func (w *watcher) delete(target *goja.Object, key string) bool {
	return w.write(func(f *frame) error {
		index, isItem := indexIn(target, key)
		switch {
		case !isItem:
			return w.view.Set(f, key, nil)
		case index < 0 || index >= f.Len(target):
			return nil
		case index == f.Len(target)-1:
			return w.view.Splice(f, index, 1)
		}
		return w.view.SetItem(f, index, goja.Undefined())
	}) || w.reflected("deleteProperty", target, w.vm.ToValue(key))
}

func getItem(target *goja.Object, index int, _ goja.Value) goja.Value {
	return orUndefined(target.GetIdx(int64(index)))
}

// get substitutes our own versions of the methods that move an array's items. The stock ones would assign each item
// that they move, which would convert it to Go again.
func (w *watcher) get(target *goja.Object, key string, _ goja.Value) goja.Value {
	switch key {
	case "shift", "unshift", "splice", "sort", "reverse":
		if w.movers[key] == nil {
			if w.movers == nil {
				w.movers = map[string]*goja.Object{}
			}
			w.movers[key] = w.mover(key)
		}
		return w.movers[key]
	}
	return orUndefined(target.Get(key))
}

func (b *Binding) mover(name string) *goja.Object {
	return b.Native(name, func(call goja.FunctionCall) (result goja.Value) {
		w := b.watcherOf(call.This)
		if w == nil || !w.write(func(f *frame) (err error) {
			result, err = w.move(f, name, call.Arguments)
			return err
		}) {
			return b.callArrayMethod(name, call.This, call.Arguments)
		}
		return result
	})
}

// move runs such a method as one edit of the field. The common cases edit only the items concerned, and the rest run
// the stock method on a copy.
func (w *watcher) move(f *frame, method string, args []goja.Value) (goja.Value, error) {
	target := w.view.Data().(*goja.Object)
	length := f.Len(target)
	switch {
	case method == "shift" && length > 0:
		first := target.GetIdx(0)
		return first, w.view.Splice(f, 0, 1)
	case method == "unshift":
		return w.vm.ToValue(length + len(args)), w.view.Rearrange(f, 0, 0, valuesOf(args))
	case method == "splice" && len(args) >= 2 && goja.IsNumber(args[0]) && goja.IsNumber(args[1]):
		start := int(max(min(args[0].ToInteger(), int64(length)), -int64(length)))
		if start < 0 {
			start += length
		}
		end := start + int(max(min(args[1].ToInteger(), int64(length-start)), 0))
		removed := f.NewList(itemsOf(f, target, start, end)).(goja.Value)
		return removed, w.view.Rearrange(f, start, end, valuesOf(args[2:]))
	}
	changed := f.NewList(itemsOf(f, target, 0, length)).(*goja.Object)
	result := w.callArrayMethod(method, changed, args)
	if result == goja.Value(changed) {
		result = w.proxy
	}
	if live, err := w.view.IsLive(f); !live { // a function that compares items may have removed the list
		return result, err
	}
	return result, w.view.Rearrange(f, 0, f.Len(target), itemsOf(f, changed, 0, f.Len(changed)))
}

func itemsOf(f *frame, array *goja.Object, start, end int) []bridge.Value {
	items := make([]bridge.Value, end-start)
	for i := range items {
		items[i] = f.Item(array, start+i)
	}
	return items
}

func valuesOf(args []goja.Value) []bridge.Value {
	values := make([]bridge.Value, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	return values
}
