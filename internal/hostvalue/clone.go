package hostvalue

import (
	"errors"
	"maps"
	"math/big"
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

var errNoCopy = errors.New("the value cannot be copied in Go")

// clone copies a Go value as deeply as a trip through a script would, and spends what writing it does. The copy shares
// with the original what scripts hold by reference, and the hidden fields of structs.
func (w *Walk) clone(x reflect.Value) (reflect.Value, error) {
	if x.Kind() == reflect.Interface && !x.IsNil() {
		x = x.Elem()
	}
	of := traitsOf(x.Type())
	switch kind := x.Kind(); {
	case kind == reflect.Interface, (kind == reflect.Pointer || kind == reflect.Func) && x.IsNil():
		return x, nil
	case w.forLater && !of.canWait:
		return x, errNoCopy
	case kind == reflect.String:
		return x, w.Spend(x.Len())
	case of.immutable, of.isSharedByValue():
		return x, nil
	case of.noCopy:
		return x, errNoCopy
	}
	switch x.Kind() {
	case reflect.Map:
		return w.cloneMap(x)
	case reflect.Pointer:
		return w.clonePointer(x)
	case reflect.Slice, reflect.Array:
		return w.cloneList(x)
	case reflect.Struct:
		copied := pointerToCopy(x).Elem()
		return copied, w.cloneFields(copied, of.info())
	}
	return x, nil
}

// noCopy reports whether a value can only come back by being read: it decides itself what scripts get for it, or it has a
// lock, which the host may be holding.
func noCopy(t reflect.Type) bool {
	return t == reflect.TypeFor[Copy]() || t == reflect.TypeFor[Pairs]() || t.Implements(reflect.TypeFor[Portable]()) ||
		hasLock(t)
}

func hasLock(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for field := range t.Fields() {
		if hasLock(field.Type) {
			return true
		}
	}
	return t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"
}

// canWait reports whether writing a copy of a value later gives the same as writing it now, as far as that does not
// depend on its parts. It does not if the type is refused, or if a method makes its text from memory that the host may
// change.
func canWait(t reflect.Type, of *traits) bool {
	if of.noCopy || t.Implements(reflect.TypeFor[error]()) {
		return false
	} else if of.text {
		return of.immutable
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Struct:
		return true
	case reflect.Map:
		return t.Key().Kind() == reflect.String || reflect.Int <= t.Key().Kind() && t.Key().Kind() <= reflect.Uintptr
	}
	return of.immutable
}

// cloneInPlace replaces what a part of a new copy holds.
func (w *Walk) cloneInPlace(part reflect.Value) error {
	copied, err := w.clone(part)
	part.Set(copied)
	return err
}

// cloneAny is a fast path of clone. It returns nil for a value that can be used as it is.
func (w *Walk) cloneAny(x any) (any, error) {
	switch x := x.(type) {
	case nil, float64, int, int64, bool:
		return nil, nil
	case string:
		return nil, w.Spend(len(x))
	}
	copied, err := w.clone(reflect.ValueOf(x))
	return copied.Interface(), err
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
	if x.IsNil() {
		return x, nil
	} else if items, ok := x.Interface().(map[string]any); ok {
		copied := maps.Clone(items)
		for key, item := range items {
			if part, err := w.cloneAny(item); err != nil {
				return x, err
			} else if part != nil {
				copied[key] = part
			}
		}
		return reflect.ValueOf(copied), nil
	}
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
	if pointee.noCopy { // before the lock is read
		return x, errNoCopy
	}
	copied := pointerToCopy(x.Elem())
	return copied.Convert(x.Type()), w.cloneInPlace(copied.Elem())
}

func (w *Walk) cloneList(x reflect.Value) (copied reflect.Value, err error) {
	item := x.Type().Elem()
	var identity any
	if x.Kind() == reflect.Slice && item.Kind() == reflect.Uint8 {
		return shallowCopy(x), w.Spend(x.Len())
	} else if x.Kind() == reflect.Slice && x.Len() > 0 {
		identity = reference{x.Pointer(), x.Len(), x.Type()}
	}
	if err := w.Enter(identity, x.Len()); err != nil {
		return x, err
	}
	defer w.Leave()
	if !w.forLater { // a script can ask for any number of copies, and the items may have large hidden fields
		if err := w.Spend(x.Len() * max(int(item.Size())-bridge.ItemSize, 0)); err != nil {
			return x, err
		}
	}
	copied = shallowCopy(x)
	if of := traitsOf(item); of.immutable && of.canWait && item.Kind() != reflect.String {
		return copied, nil
	}
	switch items := copied.Interface().(type) {
	case []string:
		for i := 0; i < len(items) && err == nil; i++ {
			err = w.Spend(len(items[i]))
		}
	case []any:
		for i := 0; i < len(items) && err == nil; i++ {
			var part any
			if part, err = w.cloneAny(items[i]); part != nil {
				items[i] = part
			}
		}
	default:
		for i := 0; i < copied.Len() && err == nil; i++ {
			err = w.cloneInPlace(copied.Index(i))
		}
	}
	return copied, err
}

func shallowCopy(list reflect.Value) reflect.Value {
	if list.Kind() == reflect.Array {
		return pointerToCopy(list).Elem()
	} else if list.IsNil() {
		return list
	}
	return reflect.AppendSlice(reflect.MakeSlice(list.Type(), 0, list.Len()), list)
}

func (w *Walk) cloneFields(owner reflect.Value, info *structInfo) error {
	switch number := owner.Addr().Interface().(type) { // these change their hidden digits in place
	case *big.Int:
		*number = *new(big.Int).Set(number)
		return w.Spend(number.BitLen() / 8)
	case *big.Rat:
		*number = *new(big.Rat).Set(number)
		return w.Spend((number.Num().BitLen() + number.Denom().BitLen()) / 8)
	case *big.Float:
		*number = *new(big.Float).Copy(number)
		return w.Spend(int(number.MinPrec() / 8))
	}
	if err := w.Enter(nil, len(info.fields)); err != nil {
		return err
	}
	defer w.Leave()
	for i := range info.fields {
		var err error
		switch part, ok := info.fields[i].detached(owner); {
		case !ok:
		case !info.fields[i].traits.scalar:
			err = w.cloneInPlace(part)
		case part.Kind() == reflect.String:
			err = w.Spend(part.Len())
		}
		if err != nil {
			return err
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
