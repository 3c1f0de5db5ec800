package node

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file has the helpers with which the parts that are written in Go make their exports.

// nativeCall is a call of a native function from a file in lib, which has already checked the arguments.
type nativeCall struct {
	*library
	goja.FunctionCall
}

// nativeFunctions makes an object of native functions.
func (l *library) nativeFunctions(functions map[string]func(nativeCall) any) *goja.Object {
	object := l.VM.NewObject()
	for name, function := range functions {
		realm.Must(object.Set(name, l.Binding.Native(name, func(call goja.FunctionCall) goja.Value {
			return l.VM.ToValue(function(nativeCall{l, call}))
		})))
	}
	return object
}

// memory returns the bytes of an ArrayBuffer or a view, without copying them.
func (c nativeCall) memory(index int) (data []byte) {
	object := c.Argument(index).ToObject(c.VM)
	switch private.KindOf(object) {
	case private.Buffer, private.TypedArray, private.DataView:
	default:
		panic(c.VM.NewTypeError("expected a Buffer, a typed array, a DataView or an ArrayBuffer"))
	}
	// Exporting a view of a detached buffer would panic.
	if size := object.Get("byteLength"); size != nil && size.ToInteger() > 0 {
		realm.Must(c.VM.ExportTo(object, &data))
	}
	return data
}

func (c nativeCall) text(index int) string { return c.Argument(index).String() }

func (c nativeCall) integer(index int) int { return int(c.Argument(index).ToInteger()) }

// encoded returns the bytes of the string at index, in the encoding that follows it.
func (c nativeCall) encoded(index int) []byte {
	text, ok := c.Argument(index).(goja.String)
	if !ok {
		panic(c.VM.NewTypeError("expected a string"))
	}
	return codec.Encode(text, c.text(index+1))
}

func (c nativeCall) reserve(size int) {
	if err := c.Binding.Instance().Reserve(size, 1); err != nil {
		c.Binding.Throw(err)
	}
}

// object makes an ordinary object of Go values and functions.
func (l *library) object(members map[string]any) *goja.Object {
	object := l.VM.NewObject()
	for name, member := range members {
		realm.Must(object.Set(name, member))
	}
	return object
}

// array makes an ordinary array. goja's own conversion would give a wrapper of the Go slice.
func (l *library) array(texts []string) *goja.Object {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return l.VM.NewArray(items...)
}

// granted returns the object for one of Sennit's modules, or throws if that is nil because the host did not grant it.
func (l *library) granted(name string, module *goja.Object) *goja.Object {
	if module == nil {
		l.Binding.Throw(fault.New(fault.Denied, "this needs the module %s", fault.Quote(name)).
			Advise(fault.Grant, "; the host can grant it with std.Modules"))
	}
	return module
}
