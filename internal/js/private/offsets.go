package private

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// offset is where a field of type T lies in one of goja's structs. It serves paths too hot for reflection.
type offset[T any] uintptr

// offsetOf panics unless the struct has such a field of its own. An unsafe.Pointer stands for any pointer.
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

// implementedBy returns the struct behind a value, or nil unless the value is an object built on that struct.
func implementedBy(value goja.Value, pointerType reflect.Type) unsafe.Pointer {
	if object, ok := value.(*goja.Object); ok {
		if self := selfOf(object); self.Type() == pointerType {
			return self.UnsafePointer()
		}
	}
	return nil
}
