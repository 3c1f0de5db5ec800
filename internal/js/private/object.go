package private

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// objectHead mirrors the first field of goja.Object.
type objectHead struct{ self interface{ private() } }

// selfOf returns a pointer to the struct that implements an object, and implementation returns that struct.
func selfOf(object *goja.Object) reflect.Value {
	return reflect.ValueOf((*objectHead)(unsafe.Pointer(object)).self)
}

func implementation(object *goja.Object) reflect.Value { return selfOf(object).Elem() }

// baseOf returns the embedded struct that holds an object's named properties. It must be asked for by name, since an
// array has a field "values" of its own that hides the embedded one.
func baseOf(object *goja.Object) reflect.Value {
	self := implementation(object)
	if base := fieldNamed(self, "baseObject"); base.IsValid() {
		return base
	}
	return self
}

func checkObject(*goja.Runtime) error {
	first := reflect.TypeFor[goja.Object]().Field(0)
	if first.Name != "self" || first.Type.Kind() != reflect.Interface || first.Type.NumMethod() == 0 {
		return errors.New("goja.Object does not begin with the interface self")
	}
	return nil
}

type fieldKey struct {
	owner reflect.Type
	name  string
}

var fieldIndexes sync.Map // of fieldKey to []int

// fieldNamed is FieldByName with a cache, since a search through embedded structs is slow.
func fieldNamed(owner reflect.Value, name string) reflect.Value {
	key := fieldKey{owner.Type(), name}
	known, ok := fieldIndexes.Load(key)
	if !ok {
		field, _ := key.owner.FieldByName(name)
		known, _ = fieldIndexes.LoadOrStore(key, field.Index)
	}
	if index := known.([]int); index != nil {
		return owner.FieldByIndex(index)
	}
	return reflect.Value{}
}

// privateField returns a pointer to a field that a check has found to be a T.
func privateField[T any](owner reflect.Value, name string) *T {
	return writable(fieldNamed(owner, name)).Addr().Interface().(*T)
}

// storedProperties returns the map of an object's named properties. An array's elements are not in it, nor are built-in
// properties that nothing has read yet, since goja makes those on demand.
func storedProperties(object *goja.Object) map[unistring.String]goja.Value {
	return *privateField[map[unistring.String]goja.Value](baseOf(object), "values")
}

// writable lifts reflect's ban on using an unexported field.
func writable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// offset is the offset of a field of type T in one of goja's structs. It serves code that runs too often for
// reflection.
type offset[T any] uintptr

// offsetOf finds a field that is not embedded, and panics if there is none of type T. An unsafe.Pointer matches any
// pointer.
func offsetOf[T any](owner reflect.Type, name string) offset[T] {
	field, found := owner.FieldByName(name)
	want := reflect.TypeFor[T]()
	if !found || len(field.Index) != 1 ||
		field.Type != want && (want.Kind() != reflect.UnsafePointer || field.Type.Kind() != reflect.Pointer) {
		panic(fmt.Sprintf("%s has no field %s of the type %s", owner, name, want))
	}
	return offset[T](field.Offset)
}

func (o offset[T]) in(owner unsafe.Pointer) *T { return (*T)(unsafe.Add(owner, o)) }

// implementedBy returns the struct that implements a value, or nil unless the value is an object and a pointer to that
// struct has the given type.
func implementedBy(value goja.Value, pointerType reflect.Type) unsafe.Pointer {
	if object, ok := value.(*goja.Object); ok {
		if self := selfOf(object); self.Type() == pointerType {
			return self.UnsafePointer()
		}
	}
	return nil
}
