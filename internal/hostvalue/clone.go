package hostvalue

import (
	"errors"
	"maps"
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

var errConvertsItself = errors.New("a value that converts itself cannot be copied in Go")

// clone copies a Go value as deeply as a trip through a script would, under the same limits. The copy shares with the
// original what scripts hold by reference, and the hidden fields of structs.
func (w *Walk) clone(x reflect.Value) (reflect.Value, error) {
	if x.Kind() == reflect.Interface && !x.IsNil() {
		x = x.Elem()
	}
	if of := traitsOf(x.Type()); of.immutable || x.IsZero() {
		return x, nil
	}
	switch held := x.Interface().(type) {
	case map[string]any:
		copied, err := w.cloneAnyMap(held)
		return reflect.ValueOf(copied), err
	case Copy, Portable:
		return x, errConvertsItself
	}
	switch x.Kind() {
	case reflect.Map:
		return w.cloneMap(x)
	case reflect.Pointer:
		return w.clonePointer(x)
	case reflect.Slice:
		if err := w.Spend(x.Len() * int(x.Type().Elem().Size())); err != nil {
			return x, err
		}
		copied := reflect.AppendSlice(reflect.MakeSlice(x.Type(), 0, x.Len()), x)
		return copied, w.cloneItems(copied, reference{x.Pointer(), x.Len(), x.Type()})
	case reflect.Array:
		copied := pointerToCopy(x).Elem()
		return copied, w.cloneItems(copied, nil)
	case reflect.Struct:
		copied := pointerToCopy(x).Elem()
		return copied, w.cloneFields(copied)
	}
	return x, nil
}

// cloneInPlace replaces what a part of a new copy holds.
func (w *Walk) cloneInPlace(part reflect.Value) error {
	copied, err := w.clone(part)
	part.Set(copied)
	return err
}

func (w *Walk) cloneAnyMap(x map[string]any) (map[string]any, error) {
	if err := w.Enter(referenceTo(reflect.ValueOf(x)), len(x)); err != nil {
		return nil, err
	}
	defer w.Leave()
	copied := maps.Clone(x)
	for key, item := range x {
		if !isImmutable(item) {
			part, err := w.clone(reflect.ValueOf(item))
			if err != nil {
				return nil, err
			}
			copied[key] = part.Interface()
		}
	}
	return copied, nil
}

// isImmutable is traits.immutable, with a fast path for the most common types.
func isImmutable(x any) bool {
	switch x.(type) {
	case nil, string, float64, int, int64, bool:
		return true
	}
	return traitsOf(reflect.TypeOf(x)).immutable
}

func (w *Walk) cloneMap(x reflect.Value) (reflect.Value, error) {
	if err := w.Enter(referenceTo(x), x.Len()); err != nil {
		return x, err
	}
	defer w.Leave()
	copied := reflect.MakeMapWithSize(x.Type(), x.Len())
	for entries := x.MapRange(); entries.Next(); { // a range over Seq2 would move every Walk to the heap
		part, err := w.clone(entries.Value())
		if err != nil {
			return x, err
		}
		copied.SetMapIndex(entries.Key(), part)
	}
	return copied, nil
}

func (w *Walk) clonePointer(x reflect.Value) (reflect.Value, error) {
	pointee := traitsOf(x.Type().Elem())
	if _, isError := x.Interface().(error); isError || pointee.declared != nil || pointee.isSharedByPointer() {
		return x, nil
	}
	if err := w.Enter(referenceTo(x), 0); err != nil {
		return x, err
	}
	defer w.Leave()
	copied := pointerToCopy(x.Elem())
	return copied.Convert(x.Type()), w.cloneInPlace(copied.Elem())
}

func (w *Walk) cloneItems(list reflect.Value, identity any) error {
	if traitsOf(list.Type().Elem()).immutable {
		return nil
	}
	err := w.Enter(identity, list.Len())
	if err != nil {
		return err
	}
	defer w.Leave()
	if items, ok := list.Interface().([]any); ok {
		for i := 0; i < len(items) && err == nil; i++ {
			if !isImmutable(items[i]) {
				err = w.cloneInPlace(list.Index(i))
			}
		}
		return err
	}
	for i := 0; i < list.Len() && err == nil; i++ {
		err = w.cloneInPlace(list.Index(i))
	}
	return err
}

func (w *Walk) cloneFields(owner reflect.Value) error {
	if isWideNumber(owner.Type()) { // these change their hidden digits in place
		original := pointerToCopy(owner)
		owner.SetZero()
		owner.Addr().MethodByName("Set").Call([]reflect.Value{original})
		return w.Spend(bridge.ItemSize)
	}
	info := structOf(owner.Type())
	for i := range info.fields {
		if part, ok := info.fields[i].detached(owner); ok && !info.fields[i].traits.immutable {
			if err := w.cloneInPlace(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// detached finds the field in a new copy of a struct, and copies the embedded structs that it points to on the way, so
// that a write to the field cannot reach the original. It returns false if one of those is nil.
func (f *structField) detached(owner reflect.Value) (_ reflect.Value, ok bool) {
	for _, step := range f.index {
		if owner.Kind() == reflect.Pointer {
			if owner.IsNil() {
				return owner, false
			}
			// The embedded type need not be exported, and reflect would then refuse to set the field.
			owner = reflect.NewAt(owner.Type(), owner.Addr().UnsafePointer()).Elem()
			owner.Set(pointerToCopy(owner.Elem()))
			owner = owner.Elem()
		}
		owner = owner.Field(step)
	}
	return owner, true
}
