// Package realm has what Go code needs to work inside a goja runtime: calls of the language's built-in functions, and
// its conversions. It also has the types through which package node extends package jsvm.
package realm

import (
	"fmt"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// Realm calls the language's own functions. Exceptions pass through it as panics, as goja expects.
type Realm struct{ VM *goja.Runtime }

// Builtin returns the object at a path of names from the global object, such as "Map", "prototype".
func (r Realm) Builtin(path ...string) *goja.Object {
	object := r.VM.GlobalObject()
	for _, name := range path {
		object = OrUndefined(object.Get(name)).ToObject(r.VM)
	}
	return object
}

// Call calls a built-in function. It throws if a script has replaced that with something that cannot be called.
func (r Realm) Call(function, this goja.Value, args ...goja.Value) goja.Value {
	callable, ok := goja.AssertFunction(function)
	if !ok {
		panic(r.VM.NewTypeError("a built-in function has been replaced by something else"))
	}
	result, err := callable(this, args...)
	Must(err)
	return result
}

// Method calls a method of a built-in class, which object need not inherit.
func (r Realm) Method(class, name string, object goja.Value, args ...goja.Value) goja.Value {
	return r.Call(r.Builtin(class, "prototype", name), object, args...)
}

// Getter runs a getter of a built-in prototype on object.
func (r Realm) Getter(prototype *goja.Object, name string, object *goja.Object) goja.Value {
	return r.Call(r.Builtin("Reflect", "get"), goja.Undefined(), prototype, r.VM.ToValue(name), object)
}

// Descriptor returns the descriptor of an object's own property, or nil if there is no such property.
func (r Realm) Descriptor(object *goja.Object, key goja.Value) *goja.Object {
	descriptor, ok := r.Call(r.Builtin("Object", "getOwnPropertyDescriptor"), goja.Undefined(), object, key).(*goja.Object)
	if ok {
		Must(descriptor.SetPrototype(nil))
	}
	return descriptor
}

// IsEnumerable reports whether an object has an enumerable property of its own.
func (r Realm) IsEnumerable(object *goja.Object, key goja.Value) bool {
	descriptor := r.Descriptor(object, key)
	return descriptor != nil && descriptor.Get("enumerable").ToBoolean()
}

// BytesOf returns the memory of an ArrayBuffer or of a view, without copying it.
func (r Realm) BytesOf(value goja.Value) (data []byte, ok bool) {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil, false
	}
	var prototype *goja.Object
	switch private.KindOf(object) {
	case private.Buffer:
		return object.Export().(goja.ArrayBuffer).Bytes(), true
	case private.TypedArray:
		prototype = r.TypedArrayPrototype()
	case private.DataView:
		prototype = r.Builtin("DataView", "prototype")
	default:
		return nil, false
	}
	// Exporting a view of a detached buffer would panic.
	if buffer, ok := r.Getter(prototype, "buffer", object).Export().(goja.ArrayBuffer); ok && !buffer.Detached() {
		Must(r.VM.ExportTo(object, &data))
	}
	return data, true
}

// TypedArrayPrototype is what all typed arrays inherit from.
func (r Realm) TypedArrayPrototype() *goja.Object {
	return r.Builtin("Uint8Array", "prototype").Prototype()
}

// TypedArrayName returns "Uint8Array" or the like, and "undefined" for a value that is not a typed array.
func (r Realm) TypedArrayName(value goja.Value) string {
	get := r.Builtin("Reflect", "get")
	return r.Call(get, goja.Undefined(), r.TypedArrayPrototype(), goja.SymToStringTag, value).String()
}

// NewError makes an error of a built-in class.
func (r Realm) NewError(class, message string) *goja.Object {
	made, err := r.VM.New(r.Builtin(class), r.VM.ToValue(message))
	Must(err)
	return made
}

// Throw throws an error of a built-in class, with the code that Node gives it.
func (r Realm) Throw(class, code, message string) {
	thrown := r.NewError(class, message)
	Must(thrown.Set("code", code))
	panic(thrown)
}

// OrUndefined replaces the nil that goja gives for a missing property.
func OrUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// TextOf returns a value that is a string, and "" for any other.
func TextOf(value goja.Value) string {
	if text, ok := value.(goja.String); ok {
		return text.String()
	}
	return ""
}

// EachEntry visits a Map or Set until visit returns false.
func (r Realm) EachEntry(collection *goja.Object, class string, visit func(key, value goja.Value) bool) {
	r.VM.ForOf(r.Method(class, "entries", collection), func(entry goja.Value) bool {
		pair := entry.ToObject(r.VM)
		return visit(OrUndefined(pair.GetIdx(0)), OrUndefined(pair.GetIdx(1)))
	})
}

// SetTag sets an object's Symbol.toStringTag.
func SetTag(vm *goja.Runtime, object *goja.Object, tag string) {
	text := vm.ToValue(tag)
	Must(object.DefineDataPropertySymbol(goja.SymToStringTag, text, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// IsPair reports whether a surrogate pair begins at index i.
func IsPair(text goja.String, i int) bool {
	return text.CharAt(i)&0xFC00 == 0xD800 && i+1 < text.Length() && text.CharAt(i+1)&0xFC00 == 0xDC00
}

// EscapeLoneSurrogates writes each lone surrogate of a text in a format of package fmt.
func EscapeLoneSurrogates(text goja.String, format string) goja.String {
	_, units := private.Contents(text)
	var out goja.StringBuilder
	copied := 0
	for i := 0; i < len(units); i++ {
		if IsPair(text, i) {
			i++
		} else if utf16.IsSurrogate(rune(units[i])) {
			out.WriteSubstring(text, copied, i)
			out.WriteUTF8String(fmt.Sprintf(format, units[i]))
			copied = i + 1
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteSubstring(text, copied, len(units))
	return out.String()
}

// Must rethrows a script's exception as a panic, which is how goja expects native code to throw.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}
