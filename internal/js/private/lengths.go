package private

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"
)

// These types are taken from samples by checkLengths.
var argumentsType, typedArrayType, proxyType reflect.Type

// PeekLength returns an object's length property, or nil if there is none. If reading it could run script code,
// PeekLength reads nothing and returns false.
func PeekLength(object *goja.Object) (_ goja.Value, ok bool) {
	if object.ClassName() == "Array" {
		return object.Get("length"), true
	}
	if self := selfOf(object); self.Type() == ordinaryType || self.Type() == argumentsType {
		switch held := (*ordinaryHead)(self.UnsafePointer()).values["length"]; {
		case reflect.TypeOf(held) == wrapperType:
			property := (*valueProperty)(wordsOf(&held).data)
			return property.value, !property.accessor
		case held != nil:
			return held, true
		}
	}
	if Property(object, "length") == Accessor {
		return nil, false
	}
	return object.Get("length"), true
}

// TypedLength returns the number of elements in a typed array, whatever its property length says.
func TypedLength(value goja.Value) (_ int, isTypedArray bool) {
	if array := implementedBy(value, typedArrayType); array != nil {
		return (*typedArrayObject)(array).length, true
	}
	return 0, false
}

// ExportNumbers is Export for a typed array. It returns nil for a Float16Array, whose slice would hold only bits.
func ExportNumbers(array *goja.Object) any {
	if fieldNamed(implementation(array), "typedArray").Elem().Type().Elem().Name() == "float16Array" {
		return nil
	}
	return array.Export()
}

// TargetOf returns a proxy's target, which is nil once the proxy has been revoked.
func TargetOf(object *goja.Object) (_ *goja.Object, isProxy bool) {
	if selfOf(object).Type() != proxyType {
		return nil, false
	}
	return object.Export().(goja.Proxy).Target(), true
}

// Elements returns the storage of a dense array that has no getters or read-only elements. A hole in it is nil. For
// anything else it returns nil. Script code may move the storage, so do not keep it.
func Elements(value goja.Value) []goja.Value {
	_, values := arrayFields().plain(value)
	return values
}

// Exchange swaps the implementations of two objects, so that each behaves as the other did. Their identities stay.
func Exchange(a, b *goja.Object) { open(a).self, open(b).self = open(b).self, open(a).self }

func checkLengths(vm *goja.Runtime) error {
	arguments, bytes := evaluate(vm, "(function () { return arguments })(1, 2)"), evaluate(vm, "new Uint8Array(3)")
	argumentsType, typedArrayType = selfOf(arguments).Type(), selfOf(bytes).Type()
	proxyType = selfOf(evaluate(vm, "new Proxy({}, {})")).Type()
	if first := argumentsType.Elem().Field(0); first.Type != ordinaryType.Elem() {
		return errors.New("an arguments object does not begin as an ordinary one")
	}
	if ExportNumbers(bytes) == nil || ExportNumbers(evaluate(vm, "new Float16Array")) != nil {
		return errors.New("it keeps the elements of a typed array in another way")
	}
	length, quiet := PeekLength(arguments)
	count, _ := TypedLength(bytes)
	Exchange(arguments, bytes)
	if !quiet || length.ToInteger() != 2 || count != 3 || bytes.Get("1").ToInteger() != 2 {
		return errors.New("it keeps lengths in another way")
	}
	return nil
}
