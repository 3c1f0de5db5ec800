package jsbind

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/sennit/sennit/internal/bridge"
)

// goja lists an object's keys through a chain of closures, with three allocations for
// each key. An ordinary object's fields are read from its private fields instead.

// objectHead is how a goja.Object begins.
type objectHead struct{ self interface{ private() } }

// ordinaryHead is how the implementation of an ordinary object begins. A test checks both layouts.
type ordinaryHead struct {
	class          string
	val, prototype *goja.Object
	extensible     bool
	values         map[unistring.String]goja.Value
}

// ordinaryLayout holds goja's private types, taken from a sample.
type ordinaryLayout struct {
	// implementation is that of an ordinary object.
	implementation reflect.Type
	// property wraps the value of a getter, or of a property with attributes such as not being enumerable.
	property reflect.Type
}

func implementationOf(object *goja.Object) reflect.Value {
	return reflect.ValueOf((*objectHead)(unsafe.Pointer(object)).self)
}

func newOrdinaryLayout(vm *goja.Runtime) ordinaryLayout {
	sample := vm.NewObject()
	must(sample.DefineDataProperty("hidden", goja.Null(), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	self := implementationOf(sample)
	return ordinaryLayout{self.Type(), reflect.TypeOf((*ordinaryHead)(self.UnsafePointer()).values["hidden"])}
}

func (f *frame) FieldValues(v bridge.Value, names []string) ([]bridge.Value, bool) {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil, false
	}
	if f.ordinary.implementation == nil {
		f.ordinary = newOrdinaryLayout(f.vm)
	}
	self := implementationOf(object)
	if self.Type() != f.ordinary.implementation {
		return nil, false
	}
	head := (*ordinaryHead)(self.UnsafePointer())
	// The tag may be a getter, and so run script code. That must come before the values are collected.
	if head.class != "Object" || object.GetSymbol(goja.SymToStringTag) != nil {
		return nil, false
	}
	values, found := f.fieldValues[:0], 0
	for _, name := range names {
		// A name that is not ASCII is spelled otherwise in goja, so it is not found, and the count falls short.
		value, given := head.values[unistring.String(name)]
		if given && reflect.TypeOf(value) != f.ordinary.property {
			found++
		}
		if goja.IsUndefined(value) {
			value = nil
		}
		values = append(values, value)
	}
	f.fieldValues = values
	return values, found == len(head.values)
}
