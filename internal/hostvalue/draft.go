package hostvalue

import (
	"reflect"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// change is an edit whose new values have been converted. An item that is only moved has the zero reflect.Value.
type change struct {
	bridge.Edit
	values []reflect.Value
}

// draft is the next value of a field. It shares with the last one all that has not changed, and changes only
// memory that it has copied itself, since other goroutines may be reading the rest.
type draft struct {
	dialect *bridge.Dialect
	value   reflect.Value
	owned   map[unsafe.Pointer]bool
	// copied counts the items and entries that it has copied.
	copied int
}

func newDraft(dialect *bridge.Dialect, base reflect.Value) *draft {
	return &draft{dialect: dialect, value: base, owned: map[unsafe.Pointer]bool{}}
}

// apply leaves the draft's value as it was if it fails.
func (d *draft) apply(c *change) error {
	changed, err := d.edit(d.value, c.Path, c)
	if err == nil {
		d.value = changed
	}
	return err
}

// asContainer looks inside an interface. Lua has one empty table for both, so there an empty list may become a map,
// and an empty map a list.
func asContainer(x reflect.Value, step bridge.Step) reflect.Value {
	if x.Kind() != reflect.Interface || x.IsNil() {
		return x
	}
	switch held := x.Interface().(type) {
	case []any:
		if len(held) == 0 && !step.InList {
			return reflect.ValueOf(map[string]any{})
		}
	case map[string]any:
		if len(held) == 0 && step.InList {
			return reflect.ValueOf([]any{})
		}
	}
	return x.Elem()
}

// check refuses a step that does not suit a container.
func check(x reflect.Value, step bridge.Step) error {
	kind := x.Kind()
	isList := kind == reflect.Slice || kind == reflect.Array
	switch {
	case !isList && kind != reflect.Map && kind != reflect.Struct:
		return bridge.Outdated()
	case traitsOf(x.Type()).text || isBuiltIn(x.Type()) || x.Type() == reflect.TypeFor[Copy]() ||
		reflect.PointerTo(x.Type()).Implements(reflect.TypeFor[Portable]()):
		return fault.New(fault.Argument, "a Go %s cannot be changed in part; assign a whole one", x.Type())
	case isList && !step.InList:
		return fault.New(fault.Argument, "a Go %s is a list, and cannot have the key %s", x.Type(), fault.Quote(step.Key))
	case !isList && step.InList:
		return fault.New(fault.Argument, "a Go %s is no list; its keys are strings", x.Type())
	}
	return nil
}

// member returns what a step leads to, which is invalid if there is nothing, and the type of what belongs there.
func (d *draft) member(x reflect.Value, step bridge.Step) (reflect.Value, reflect.Type, error) {
	if err := check(x, step); err != nil {
		return reflect.Value{}, nil, err
	}
	switch x.Kind() {
	case reflect.Map:
		key := reflect.New(x.Type().Key()).Elem()
		err := parseKey(step.Key, key)
		return x.MapIndex(key), x.Type().Elem(), bridge.WithinKey(err, step.Key)
	case reflect.Struct:
		info := structOf(x.Type())
		field := info.find(d.dialect, step.Key)
		if field == nil {
			return reflect.Value{}, nil, bridge.Unknown("field", step.Key, info.names(d.dialect))
		}
		found, _ := x.FieldByIndexErr(field.index) // it is invalid inside a nil embedded struct
		return found, x.Type().FieldByIndex(field.index).Type, nil
	}
	if x.Len() != step.Length || step.Index < 0 || step.Index >= x.Len() {
		return reflect.Value{}, x.Type().Elem(), nil
	}
	return x.Index(step.Index), x.Type().Elem(), nil
}

// destination returns the kind of the container at the end of a path, and the type of its member.
func (d *draft) destination(path []bridge.Step) (container reflect.Kind, of reflect.Type, err error) {
	x := d.value
	for _, step := range path {
		for x.Kind() == reflect.Interface && !x.IsNil() || x.Kind() == reflect.Pointer {
			if x.Kind() == reflect.Pointer {
				x = x.Elem()
			} else {
				x = asContainer(x, step)
			}
		}
		container = x.Kind()
		if x, of, err = d.member(x, step); err != nil {
			break
		}
	}
	return container, of, err
}

// edit returns x with the change at the end of path.
func (d *draft) edit(x reflect.Value, path []bridge.Step, c *change) (reflect.Value, error) {
	step := path[0]
	x = asContainer(x, step)
	if x.Kind() == reflect.Pointer && !x.IsNil() {
		changed, err := d.edit(x.Elem(), path, c)
		if err == nil {
			x = d.own(x)
			x.Elem().Set(changed)
		}
		return x, err
	}
	value, of, err := d.member(x, step)
	switch {
	case err != nil:
	case len(path) > 1:
		value, err = d.edit(value, path[1:], c)
	case !c.fits(of):
		err = bridge.Outdated()
	case step.InList:
		return d.splice(x, step, c)
	case len(c.values) == 0:
		value = reflect.Value{}
	default:
		value = c.values[0]
	}
	if err != nil {
		return x, err
	}
	return d.store(x, step, value)
}

// fits reports whether the new values have the type of the container's members. It is false only if another goroutine
// has replaced the container with one of another type.
func (c *change) fits(of reflect.Type) bool {
	for _, value := range c.values {
		if value.IsValid() && value.Type() != of {
			return false
		}
	}
	return true
}

// store puts value at a step that member has approved, and returns the changed container. An invalid value deletes a
// map's key, and clears a struct's field.
func (d *draft) store(x reflect.Value, step bridge.Step, value reflect.Value) (reflect.Value, error) {
	x = d.own(x)
	switch x.Kind() {
	case reflect.Map:
		key := reflect.New(x.Type().Key()).Elem()
		err := parseKey(step.Key, key)
		x.SetMapIndex(key, value)
		return x, err
	case reflect.Struct:
		slot, err := d.fieldIn(x, structOf(x.Type()).find(d.dialect, step.Key))
		switch {
		case err != nil:
		case value.IsValid():
			slot.Set(value)
		default:
			slot.SetZero()
		}
		return x, err
	}
	x.Index(step.Index).Set(value)
	return x, nil
}

// fieldIn finds a field of a struct that the draft owns, and copies the embedded structs that it points to on the way.
func (d *draft) fieldIn(x reflect.Value, field *structField) (reflect.Value, error) {
	for _, position := range field.index {
		if x.Kind() == reflect.Pointer {
			if !x.CanSet() {
				return x, fault.New(fault.Argument, "the field is inside an unexported %s, which cannot be copied", x.Type())
			}
			x.Set(d.own(x))
			x = x.Elem()
		}
		x = x.Field(position)
	}
	return x, nil
}

// own returns x, or else a shallow copy of it, in memory that may be changed.
func (d *draft) own(x reflect.Value) reflect.Value {
	t := x.Type()
	if kind := t.Kind(); kind == reflect.Struct || kind == reflect.Array {
		return pointerToCopy(x).Elem()
	}
	if d.owned[x.UnsafePointer()] {
		return x
	}
	var copied reflect.Value
	switch t.Kind() {
	case reflect.Pointer:
		if copied = reflect.New(t.Elem()).Convert(t); !x.IsNil() {
			copied.Elem().Set(x.Elem())
		}
	case reflect.Map:
		copied = reflect.MakeMapWithSize(t, x.Len())
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for entries := x.MapRange(); entries.Next(); d.copied++ {
			key.SetIterKey(entries)
			item.SetIterValue(entries)
			copied.SetMapIndex(key, item)
		}
	default:
		return d.ownSlice(x, x.Len()+1)
	}
	d.owned[copied.UnsafePointer()] = true
	return copied
}

func (d *draft) ownSlice(x reflect.Value, capacity int) reflect.Value {
	copied := reflect.MakeSlice(x.Type(), x.Len(), capacity)
	d.copied += reflect.Copy(copied, x)
	d.owned[copied.UnsafePointer()] = true
	return copied
}

// splice returns the list with the change's items in place of those that it removes.
func (d *draft) splice(list reflect.Value, at bridge.Step, c *change) (reflect.Value, error) {
	length, index := list.Len(), at.Index
	switch {
	case c.Appends():
		index = length
	case length != at.Length:
		return list, bridge.Outdated()
	case index < 0 || c.Remove < 0 || c.Remove > length || index > length-c.Remove:
		return list, fault.New(fault.Argument, "the list has %d items, and cannot have a gap; add items at its end", length)
	}
	items := reflect.MakeSlice(reflect.SliceOf(list.Type().Elem()), len(c.values), len(c.values))
	moved := map[int]bool{} // an item that is stored twice would be changed through both indexes
	for i, value := range c.values {
		if from := c.Items[i].From; !value.IsValid() {
			if from < index || from >= index+c.Remove || moved[from] {
				return list, bridge.Outdated()
			}
			value, moved[from] = list.Index(from), true
		}
		items.Index(i).Set(value)
	}
	newLength := length + items.Len() - c.Remove
	switch {
	case list.Kind() == reflect.Array && newLength != length:
		return list, fault.New(fault.Argument, "a Go %s cannot grow or shrink", list.Type())
	case list.Kind() == reflect.Slice && newLength > list.Cap():
		list = d.ownSlice(list, newLength+newLength/4)
	case list.Kind() == reflect.Slice && !d.owned[list.UnsafePointer()]:
		list = d.ownSlice(list, max(length, newLength)+1)
	default:
		list = d.own(list)
	}
	if newLength != length {
		list = list.Slice(0, max(length, newLength))
		reflect.Copy(list.Slice(index+items.Len(), newLength), list.Slice(index+c.Remove, length))
		list.Slice(newLength, list.Len()).Clear()
		list = list.Slice(0, newLength)
	}
	reflect.Copy(list.Slice(index, newLength), items)
	return list, nil
}
