package private

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A host's map must be an ordinary object in every way, which one of goja's dynamic objects is not: it cannot be frozen
// or take a symbol. This file makes such objects quickly, or with fields that are made on first use as those of the
// built-in objects are, and reads them back without making those.

// objectTemplate and templatedObject mirror goja's types of the same names, as far as checkRecords compares them.
type objectTemplate struct {
	propNames    []unistring.String
	props        map[unistring.String]propertyFactory
	symProps     map[struct{}]struct{}
	symPropNames []*goja.Symbol
	protoFactory func(*goja.Runtime) *goja.Object
}

type templatedObject struct {
	baseObject
	tmpl              unsafe.Pointer
	protoMaterialised bool
}

// These are the method tables that checkRecords has taken from samples. They tell an object's type.
var ordinaryMethods, templatedMethods, dynamicMethods, typedArrayMethods unsafe.Pointer

func (m *Maker) plainSample() *goja.Object {
	if m.plain == nil {
		m.plain = m.vm.NewObject()
	}
	return m.plain
}

// Object is like vm.NewObject, with a property for each key, which must be valid UTF-8. Of a repeated key the last
// value counts.
func (m *Maker) Object(keys []string, areASCII bool, value func(index int) goja.Value) *goja.Object {
	made := &struct {
		object
		self  baseObject
		names [8]unistring.String
	}{}
	sample, self := m.plainSample(), &made.self
	self.class, self.extensible, self.prototype = "Object", true, (*baseObject)(open(sample).self.data).prototype
	self.val = made.like(sample, unsafe.Pointer(self))
	self.values, self.propNames = make(map[unistring.String]goja.Value, len(keys)), slices.Grow(made.names[:0], len(keys))
	for i, key := range keys {
		name := unistring.String(key)
		if !areASCII {
			name = unistring.NewFromString(key)
		}
		if self.values[name] = value(i); len(self.values) > len(self.propNames) {
			self.propNames = append(self.propNames, name)
		}
	}
	return self.val
}

// Partial is Object for values of which some are nil. It calls field for each of those when the script first uses it.
func (m *Maker) Partial(keys []string, values []goja.Value, field func(index int) goja.Value) *goja.Object {
	made := m.Object(keys, false, func(i int) goja.Value { return values[i] })
	template := &objectTemplate{props: map[unistring.String]propertyFactory{}}
	self := &templatedObject{*(*baseObject)(open(made).self.data), unsafe.Pointer(template), true}
	for i, key := range keys {
		if name := unistring.NewFromString(key); values[i] == nil {
			delete(self.values, name)
			template.props[name] = func(*goja.Runtime) goja.Value { return field(i) }
		}
	}
	open(made).self = words{templatedMethods, unsafe.Pointer(self)}
	return made
}

// AccessorProperty returns what Partial's function must give for a property with a getter and a setter.
func AccessorProperty(vm *goja.Runtime, getter, setter *goja.Object) goja.Value {
	holder := vm.NewObject()
	_ = holder.DefineAccessorProperty("a", getter, setter, goja.FLAG_TRUE, goja.FLAG_TRUE) // a new object takes any
	return (*baseObject)(open(holder).self.data).values["a"]
}

// MayHaveParts is a quick test that is false of typed arrays and functions, and true of arrays and plain objects.
func MayHaveParts(o *goja.Object) bool {
	switch open(o).self.methods {
	case ordinaryMethods, dynamicMethods:
		return true
	case typedArrayMethods:
		return false
	}
	_, isFunction := goja.AssertFunction(o)
	return !isFunction
}

// DynamicOf returns what implements a dynamic object, and nil for any other.
func DynamicOf(o *goja.Object) goja.DynamicObject {
	if open(o).self.methods != dynamicMethods {
		return nil
	}
	return (*dynamicObject)(open(o).self.data).d
}

// EachProperty visits the enumerable properties of an object from Object or Partial, but for the first few, and runs no
// script code. The value is nil if it has not been made, or if the property has a getter. It returns false if visit
// does, or the object is of another kind.
func EachProperty(o *goja.Object, skip int, visit func(key string, value goja.Value, getter *goja.Object) bool) bool {
	if methods := open(o).self.methods; methods != ordinaryMethods && methods != templatedMethods {
		return false
	}
	self := (*baseObject)(open(o).self.data)
	for _, name := range self.propNames[skip:] {
		value, getter := self.values[name], (*goja.Object)(nil)
		if wordsOf(&value).methods == wrapperMethods {
			property := (*valueProperty)(wordsOf(&value).data)
			if !property.enumerable {
				continue
			} else if value, getter = property.value, property.getterFunc; getter != nil {
				value = nil
			} else if property.accessor || value == nil {
				value = goja.Undefined()
			}
		}
		if !visit(name.String(), value, getter) {
			return false
		}
	}
	return true
}

// FieldsInOrder returns the view of an ordinary object whose properties begin with these, and false for any other.
func FieldsInOrder(o *goja.Object, keys []string) (_ Fields, ok bool) {
	if open(o).self.methods != ordinaryMethods {
		return Fields{}, false
	}
	self := (*baseObject)(open(o).self.data)
	ok = len(self.propNames) >= len(keys)
	for i := 0; ok && i < len(keys); i++ {
		ok = string(self.propNames[i]) == keys[i]
	}
	return Fields{self.values}, ok
}

// IsVeryValue reports whether one value is a copy of the other, down to the address of what it holds. It is a quick
// test that is false of some equal values.
func IsVeryValue(a, b any) bool {
	return *(*words)(unsafe.Pointer(&a)) == *(*words)(unsafe.Pointer(&b))
}

// BytesOf returns the memory of a Uint8Array or the like, and false for an object that is no typed array.
func BytesOf(o *goja.Object) (data []byte, ok bool) {
	if open(o).self.methods != typedArrayMethods {
		return nil, false
	}
	self := (*typedArrayObject)(open(o).self.data)
	if self.viewedArrayBuf.detached {
		return nil, false
	}
	start, end := self.offset*self.elemSize, (self.offset+self.length)*self.elemSize
	return self.viewedArrayBuf.data[start:end:end], true
}

func checkRecords(vm *goja.Runtime) error {
	math := evaluate(vm, "Math")
	theirs := implementation(math).Type()
	if !sameFields(reflect.TypeFor[templatedObject](), theirs) {
		return fmt.Errorf("%s has other fields", theirs)
	}
	ours, template := reflect.TypeFor[objectTemplate](), theirs.Field(1).Type.Elem()
	same := ours.NumField() == template.NumField()
	for i := 0; same && i < ours.NumField(); i++ {
		our, their := ours.Field(i), template.Field(i)
		isFactories := our.Name == "props" && their.Type.Kind() == reflect.Map && their.Type.Key() == our.Type.Key() &&
			their.Type.Elem().ConvertibleTo(our.Type.Elem())
		same = our.Name == their.Name && (isFactories || sameFields(our.Type, their.Type))
	}
	if !same {
		return fmt.Errorf("%s has other fields", template)
	}
	ordinaryMethods, templatedMethods = open(vm.NewObject()).self.methods, open(math).self.methods
	dynamicMethods = open(vm.NewDynamicObject(nil)).self.methods
	typedArrayMethods = open(evaluate(vm, "new Uint8Array")).self.methods

	maker, uses := NewMaker(vm), 0
	sample := maker.Partial([]string{"a", "é"}, []goja.Value{goja.Null(), nil}, func(int) goja.Value {
		uses++
		return goja.Null()
	})
	var err error
	if uses != 0 || !slices.Equal(sample.Keys(), []string{"a", "é"}) || sample.Get("é") == nil || uses != 1 {
		err = errors.New("it makes an object's properties in another way")
	}
	return cmp.Or(err, sample.Set("b", 1))
}
