package bridge

import "reflect"

// ValueType describes a module's handle whose Go value never changes. A host passes a pointer
// to one as it does any other value, and it crosses to and from a worker as a copy.
type ValueType struct {
	// Module is the name of the module that declares the handle.
	Module string
	Shape  *Shape
	// Size gives the bytes that an object holds.
	Size func(self any) int
	// ToPlain gives the object as data with no handle in it, and FromPlain makes an object from a script's copy of that.
	ToPlain   func(self any) any
	FromPlain func(f Frame, plain Value) (self any, err error)
}

// valueTypes is written only while packages are initialized.
var valueTypes = map[reflect.Type]*ValueType{}

// DeclareValueType makes the handle stand for every *T. Call it from an init function.
func DeclareValueType[T any](declared *ValueType) {
	declared.Shape.Class.Value = declared
	valueTypes[reflect.TypeFor[T]()] = declared
}

// ValueTypeOf gives what has been declared for pointers to t, or nil.
func ValueTypeOf(t reflect.Type) *ValueType { return valueTypes[t] }

// ValueTypeNamed finds a value type by the name of its class, or gives nil.
func ValueTypeNamed(name string) *ValueType {
	for _, declared := range valueTypes {
		if declared.Shape.Class.Name == name {
			return declared
		}
	}
	return nil
}

// Restore makes an object from a copy of what ToPlain gave.
func (t *ValueType) Restore(f Frame, plain Value) (*Object, error) {
	self, err := t.FromPlain(f, plain)
	if err != nil {
		return nil, err
	}
	return &Object{Class: t.Shape.Class, Self: self}, nil
}
