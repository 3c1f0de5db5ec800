package private

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/sennit/sennit/internal/mirror"
)

// ordinaryHead mirrors the first fields of the struct that implements an ordinary object.
type ordinaryHead struct {
	class          string
	val, prototype *goja.Object
	extensible     bool
	values         map[unistring.String]goja.Value
}

// checkOrdinary takes these private types from a sample.
var (
	ordinaryType reflect.Type
	// wrapperType is the type in which goja stores a getter, or a property with attributes such as being read-only.
	// wrapperMethods is its method table.
	wrapperType    reflect.Type
	wrapperMethods unsafe.Pointer
)

// Fields is a view of an ordinary object's named properties, for reading it into a Go struct quickly. goja's own way to
// list them goes through a chain of closures, with three allocations for each key.
type Fields struct {
	values map[unistring.String]goja.Value
}

// FieldsOf returns the view of an ordinary object that has no Symbol.toStringTag, and false for any other object.
func FieldsOf(object *goja.Object) (_ Fields, ok bool) {
	self := selfOf(object)
	if self.Type() != ordinaryType {
		return Fields{}, false
	}
	head := (*ordinaryHead)(self.UnsafePointer())
	// The tag may be a getter, and so run script code. That must come before the values are read.
	if head.class != "Object" || object.GetSymbol(goja.SymToStringTag) != nil {
		return Fields{}, false
	}
	return Fields{head.values}, true
}

// Len counts the properties, whatever their attributes.
func (f Fields) Len() int { return len(f.values) }

// Plain returns a property that is neither a getter nor has attributes of its own. It does not find a name that is not
// ASCII, since goja stores such names as UTF-16.
func (f Fields) Plain(name string) (_ goja.Value, found bool) {
	value, found := f.values[unistring.String(name)]
	if !found || wordsOf(&value).methods == wrapperMethods {
		return nil, false
	}
	return value, true
}

func checkOrdinary(vm *goja.Runtime) error {
	sample := evaluate(vm, "({ plain: 1, 0: 1, get getter() {} })")
	self := selfOf(sample).Type()
	if err := mirror.SameStart(reflect.TypeFor[ordinaryHead](), self.Elem()); err != nil {
		return err
	}
	wrapper := storedProperties(sample)["getter"]
	ordinaryType, wrapperType, wrapperMethods = self, reflect.TypeOf(wrapper), wordsOf(&wrapper).methods
	fields, _ := FieldsOf(sample)
	if _, found := fields.Plain("plain"); !found || fields.Len() != 3 || wrapper == nil {
		return fmt.Errorf("%s keeps an object literal's properties in another way", self.Elem())
	}
	return nil
}
