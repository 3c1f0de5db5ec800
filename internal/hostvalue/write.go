package hostvalue

import (
	"encoding"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

// Write hands a Go value to a script. Data is copied; a struct with methods is held by reference.
func Write(f bridge.Frame, x any) (bridge.Value, error) {
	walk := NewWalk(f)
	return walk.writeAny(f, x)
}

// WriteData is Write for what ReadData gives.
func WriteData(f bridge.Frame, x any) (bridge.Value, error) {
	walk := NewWalk(f)
	walk.dataOnly = true
	return walk.writeAny(f, x)
}

// WriteNamed is Write for a global, whose name a function's errors should give.
func WriteNamed(f bridge.Frame, name string, x any) (bridge.Value, error) {
	walk := NewWalk(f)
	return walk.writeNamed(name, x)
}

func (w *Walk) writeNamed(name string, x any) (bridge.Value, error) {
	f := w.frame
	if async, ok := x.(Async); ok {
		return async.write(f, name)
	}
	if function := reflect.ValueOf(x); function.Kind() == reflect.Func && !function.IsNil() {
		return writeFunc(f, name, function)
	}
	return w.writeAny(f, x)
}

// writeAny has a fast path without reflection for the most common types.
func (w *Walk) writeAny(f bridge.Frame, x any) (bridge.Value, error) {
	switch x := x.(type) {
	case nil:
		return w.missing(), nil
	case string:
		return w.writeText(x)
	case float64:
		return f.NewNumber(x), nil
	case int:
		return bridge.WriteInt(f, int64(x)), nil
	case int64:
		return bridge.WriteInt(f, x), nil
	case bool:
		return f.NewBool(x), nil
	case []byte:
		return w.writeBytes(x)
	case map[string]any:
		return w.writeAnyMap(x)
	case *big.Int:
		if x != nil {
			return f.NewBigInt(new(big.Int).Set(x)), pollAfterDigits(f, x.BitLen()/3)
		}
	case floats.Vector:
		return f.NewVector(floats.Vector{F64: slices.Clone(x.F64), F32: slices.Clone(x.F32)}), nil
	case []any:
		list, err := w.writeList(reflect.ValueOf(x))
		if err == nil && w.dataOnly {
			markIntegers(f, list, nil, x)
		}
		return list, err
	case Copy:
		return w.writeCopy(f, x)
	case Portable:
		return x.WriteScript(f)
	}
	if ordered, ok := x.(Pairs); ok {
		table, err := w.writeEntries(reflect.Value{}, ordered.Keys, false, new(unreadFields),
			func(i int) (bridge.Value, error) { return w.writeAny(f, ordered.Values[i]) })
		if err == nil && w.dataOnly {
			markIntegers(f, table, ordered.Keys, ordered.Values[:len(ordered.Keys)])
		}
		return table, err
	}
	return w.write(reflect.ValueOf(x))
}

// missing returns the value for a Go nil. That is null inside a list or map, where Lua's nil would leave a
// hole.
func (w *Walk) missing() bridge.Value {
	if w.depth > 0 {
		return w.frame.Null()
	}
	return w.frame.NoAnswer()
}

func (w *Walk) write(x reflect.Value) (bridge.Value, error) { return w.writeAs(x, traitsOf(x.Type())) }

// writeAs is write for a caller that has the type's traits at hand.
func (w *Walk) writeAs(x reflect.Value, of *traits) (bridge.Value, error) {
	f := w.frame
	switch x.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Func:
		if x.IsNil() {
			return w.missing(), nil
		}
	}
	if of.text {
		text, err := addressable(x).Addr().Interface().(encoding.TextMarshaler).MarshalText()
		if err != nil {
			return nil, err
		}
		return f.NewText(string(text))
	}
	switch x.Kind() {
	case reflect.Interface:
		if failure, ok := x.Interface().(error); ok {
			return f.NewText(failure.Error())
		}
		return w.writeAny(f, x.Interface())
	case reflect.Pointer:
		return w.writePointer(x)
	case reflect.Struct:
		if of.declared != nil {
			return w.writePointer(pointerToCopy(x))
		}
		return w.writeStruct(x, of.info())
	case reflect.Slice, reflect.Array:
		return w.writeList(x)
	case reflect.Map:
		if x.Type() == anyMapType {
			return w.writeAnyMap(x.Interface().(map[string]any))
		}
		return w.writeMap(x)
	case reflect.Func:
		return writeFunc(f, "function", x)
	}
	return w.writeScalar(x)
}

// writeText writes a string. Inside a container it counts towards the limit, since Go may share one string
// many times.
func (w *Walk) writeText(text string) (bridge.Value, error) {
	if w.depth == 0 {
		return w.frame.NewText(text)
	} else if err := w.Spend(len(text)); err != nil {
		return nil, err
	} else if !w.lending || len(text) > shortText || w.instance.CountsMemory {
		return w.frame.NewText(text)
	}
	return w.frame.NewTextAt(scratchOf(w.instance).header(text))
}

// copiesBytes reports whether the frame copies bytes itself, as it does to make a string in a language without typed
// arrays.
func (w *Walk) copiesBytes() bool { return !w.instance.Dialect.UTF16 && !w.instance.Remote }

func (w *Walk) writeBytes(data []byte) (_ bridge.Value, err error) {
	if !w.copiesBytes() {
		data, err = copyOf(w, data)
	} else if err = w.Spend(len(data)); err != nil {
		data = nil
	}
	return w.frame.NewBytes(data), err
}

func (w *Walk) writeScalar(x reflect.Value) (bridge.Value, error) {
	f := w.frame
	switch kind := x.Kind(); {
	case kind == reflect.String:
		return w.writeText(x.String())
	case kind == reflect.Bool:
		return f.NewBool(x.Bool()), nil
	case x.CanInt():
		return bridge.WriteInt(f, x.Int()), nil
	case x.CanUint() && (kind == reflect.Uint64 || x.Uint() > bridge.MaxExact):
		return bridge.WriteID(f, x.Uint()), nil
	case x.CanUint():
		return f.NewNumber(float64(x.Uint())), nil
	case x.CanFloat():
		return f.NewNumber(x.Float()), nil
	}
	return nil, unsupported(x.Type())
}

func addressable(x reflect.Value) reflect.Value {
	if x.CanAddr() {
		return x
	}
	return pointerToCopy(x).Elem()
}

func pointerToCopy(x reflect.Value) reflect.Value {
	copied := reflect.New(x.Type())
	copied.Elem().Set(x)
	return copied
}

// reference identifies a pointer, map or slice. A struct and its first field share an address, but not a type.
type reference struct {
	address uintptr
	length  int
	of      reflect.Type
}

func referenceTo(x reflect.Value) reference { return reference{x.Pointer(), 0, x.Type()} }

func (w *Walk) writePointer(x reflect.Value) (bridge.Value, error) {
	if wide, ok := x.Interface().(*big.Int); ok {
		return w.writeAny(w.frame, wide)
	}
	pointee := traitsOf(x.Type().Elem())
	if pointee.declared != nil {
		return w.frame.NewObject(&bridge.Object{Class: pointee.declared.Shape.Class, Self: x.Interface()}), nil
	}
	if !w.copying && pointee.isSharedByPointer() {
		return share(w.frame, x), nil
	}
	if err := w.Enter(referenceTo(x), 0); err != nil {
		return nil, err
	}
	defer w.Leave()
	made, err := w.writeAs(x.Elem(), pointee)
	if kind := x.Elem().Kind(); err == nil && kind != reflect.Pointer && kind != reflect.Interface {
		w.rememberPointer(made, x)
	}
	return made, err
}

// isBuiltIn reports whether a struct type has a form of its own in scripts.
func isBuiltIn(t reflect.Type) bool {
	return t == reflect.TypeFor[floats.Vector]() || t == reflect.TypeFor[Pairs]() || bridge.ValueTypeOf(t) != nil
}

func (w *Walk) writeStruct(x reflect.Value, info *structInfo) (bridge.Value, error) {
	if info.builtIn {
		return w.writeAny(w.frame, x.Interface())
	}
	if info.opaque && w.copying {
		return nil, fault.New(fault.Argument,
			"a Go %s has no exported fields to copy; pass it without script.Copy, or tag its field json:\"-\"",
			x.Type())
	}
	if info.sharedByValue && !w.copying && w.inField {
		return w.frame.NewObject(&bridge.Object{Class: info.copyClass(), Self: pointerToCopy(x).Interface()}), nil
	}
	if info.sharedByValue && !w.copying {
		return w.writePointer(pointerToCopy(x))
	}
	start := w.spent
	if err := w.Enter(nil, len(info.fields)); err != nil {
		return nil, err
	}
	defer w.Leave()
	names := info.names(w.instance.Dialect)
	var values []bridge.Value
	if w.lending {
		values = w.room(len(names))
	} else {
		buffer := fieldBuffers.Get().(*[]bridge.Value)
		values = slices.Grow(*buffer, len(names))[:len(names)]
		defer func() {
			clear(values)
			*buffer = values[:0]
			fieldBuffers.Put(buffer)
		}()
	}
	var later unreadFields
	for i := range info.fields {
		var err error
		if values[i], err = w.writeField(x, &info.fields[i], &later, i); err != nil {
			return nil, bridge.WithinKey(err, names[i])
		}
	}
	if later.left != nil {
		return w.newPartial(x, names, values, &later)
	}
	return w.remember(w.frame.NewRecord(names, values), x, keysOrEmpty(names), values, info.flat, start), nil
}

var fieldBuffers = sync.Pool{New: func() any { return new([]bridge.Value) }}

// keysOrEmpty never returns nil, which would mark a list.
func keysOrEmpty(keys []string) []string {
	if keys == nil {
		return []string{}
	}
	return keys
}

// writeField returns nil, not null, for an unset field, so that Lua's `if x.field` works. later and index are those of
// writePart.
func (w *Walk) writeField(owner reflect.Value, field *structField, later *unreadFields, index int) (bridge.Value, error) {
	if field.traits.scalar && len(field.index) == 1 {
		if v, err := w.writeScalar(owner.Field(field.index[0])); err == nil {
			return v, nil
		}
	}
	x, err := owner.FieldByIndexErr(field.index)
	if kind := x.Kind(); err != nil || (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Func) &&
		x.IsNil() {
		return w.frame.NoAnswer(), nil
	}
	return w.writePart(later, index, x, field.traits)
}

func (w *Walk) writeList(x reflect.Value) (bridge.Value, error) {
	var identity any
	if x.Kind() == reflect.Slice && x.Len() > 0 {
		identity = reference{x.Pointer(), x.Len(), x.Type()}
	}
	if x.Kind() == reflect.Slice && x.Type().Elem().Kind() == reflect.Uint8 {
		return w.writeBytes(x.Bytes())
	}
	start := w.spent
	if err := w.Enter(identity, x.Len()); err != nil {
		return nil, err
	}
	defer w.Leave()
	values, item := make([]bridge.Value, x.Len()), traitsOf(x.Type().Elem())
	for i := range values {
		var err error
		if values[i], err = w.writeAs(x.Index(i), item); err != nil {
			return nil, bridge.WithinItem(w.frame, err, i)
		}
	}
	return w.remember(w.frame.NewList(values), x, nil, values, item.immutable, start), nil
}

func (w *Walk) writeMap(x reflect.Value) (bridge.Value, error) {
	items := make(map[string]reflect.Value, x.Len())
	for key, item := range x.Seq2() {
		switch {
		case key.Kind() == reflect.String:
			items[key.String()] = item
		case key.CanInt():
			items[fmt.Sprint(key.Int())] = item
		case key.CanUint():
			items[fmt.Sprint(key.Uint())] = item
		default:
			return nil, unsupported(x.Type())
		}
	}
	keys, item := keysOrEmpty(slices.Sorted(maps.Keys(items))), traitsOf(x.Type().Elem())
	var later unreadFields
	return w.writeEntries(x, keys, item.immutable, &later,
		func(i int) (bridge.Value, error) { return w.writePart(&later, i, items[keys[i]], item) })
}

// writeAnyMap is writeMap without reflection, for the type in which most hosts keep a record.
func (w *Walk) writeAnyMap(x map[string]any) (bridge.Value, error) {
	var few [len(scratch{}.keys)]any
	keys, items := w.sortedEntries(x, few[:0])
	flat := !slices.ContainsFunc(items, func(item any) bool { return !isImmutable(item) })
	var later unreadFields
	return w.writeEntries(reflect.ValueOf(x), keys, flat, &later, func(i int) (bridge.Value, error) {
		switch item := items[i].(type) {
		case nil, string, float64, int, bool:
			if v, err := w.writeAny(w.frame, item); err == nil {
				return v, nil
			}
		}
		boxed := items[i]
		return w.writePart(&later, i, reflect.ValueOf(&boxed).Elem(), traitsOf(anyType))
	})
}

// sortedEntries appends a map's values in the order of its keys. It first tries the keys of the last map of that size,
// which is quicker than to list and sort them, and lets an adapter see that it has met them before.
func (w *Walk) sortedEntries(x map[string]any, items []any) ([]string, []any) {
	recent := &scratchOf(w.instance).keys
	var keys []string
	if len(x) < len(recent) {
		keys = recent[len(x)]
	}
	for _, key := range keys {
		item, found := x[key]
		if !found {
			break
		}
		items = append(items, item)
	}
	if keys != nil && len(items) == len(x) {
		return keys, items
	}
	keys, items = slices.AppendSeq(make([]string, 0, len(x)), maps.Keys(x)), items[:0]
	slices.Sort(keys)
	for _, key := range keys {
		items = append(items, x[key])
	}
	if len(x) < len(recent) {
		recent[len(x)] = keys
	}
	return keys, items
}

// writeEntries writes the map x, which is the zero Value for Pairs. flat says that its values are immutable, and entry
// may add to later.
func (w *Walk) writeEntries(
	x reflect.Value, keys []string, flat bool, later *unreadFields, entry func(int) (bridge.Value, error),
) (_ bridge.Value, err error) {
	var identity any
	if x.IsValid() && !flat {
		identity = referenceTo(x)
	}
	start := w.spent
	if err := w.Enter(identity, len(keys)); err != nil {
		return nil, err
	}
	defer w.Leave()
	values := w.room(len(keys))
	for i, key := range keys {
		if values[i], err = entry(i); err != nil {
			return nil, bridge.WithinKey(err, key)
		}
	}
	if later.left != nil {
		return w.newPartial(x, keys, values, later)
	}
	made, err := w.frame.NewMap(keys, values)
	if err != nil || !x.IsValid() {
		return made, err
	}
	return w.remember(made, x, keys, values, flat, start), nil
}

// Copy marks a value whose structs all cross as plain data, even those with methods.
type Copy struct{ Value any }

func (w *Walk) writeCopy(f bridge.Frame, marked Copy) (bridge.Value, error) {
	copying, lending := w.copying, w.lending
	w.copying, w.lending = true, false // what comes back is the plain data, and not the structs that it was taken from
	written, err := w.writeAny(f, marked.Value)
	w.copying, w.lending = copying, lending
	return written, err
}
