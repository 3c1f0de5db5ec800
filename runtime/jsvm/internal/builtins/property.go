package builtins

import (
	"reflect"
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// PropertyKind says what reading a property would do.
type PropertyKind int

// The kinds of property. Those of a proxy, or of an object made in Go, are Absent.
const (
	Absent PropertyKind = iota
	Data
	Accessor
)

// OwnProperty looks at an object's named property. It reads goja's private
// fields, since the language's own functions for this can be replaced by a script.
func OwnProperty(object *goja.Object, name string) PropertyKind {
	kind, _ := lookUp(object, name)
	return kind
}

// EnumerableNames is Keys for an Error, where that would also write out the text of the stack.
func EnumerableNames(object *goja.Object) []string {
	return slices.DeleteFunc(namedKeys(object), func(name string) bool {
		_, enumerable := lookUp(object, name)
		return !enumerable
	})
}

func lookUp(object *goja.Object, name string) (kind PropertyKind, enumerable bool) {
	values := fieldNamed(implementation(object), "values")
	if values.Kind() != reflect.Map {
		return Absent, false
	}
	value := values.MapIndex(reflect.ValueOf(unistring.NewFromString(name)))
	if !value.IsValid() {
		return Absent, false
	}
	held := reflect.Indirect(value.Elem())
	if held.Kind() != reflect.Struct || held.Type().Name() != "valueProperty" {
		return Data, true
	}
	enumerable = fieldNamed(held, "enumerable").Bool()
	if fieldNamed(held, "accessor").Bool() {
		return Accessor, enumerable
	}
	return Data, enumerable
}

type fieldKey struct {
	owner reflect.Type
	name  string
}

var fieldIndexes sync.Map // of fieldKey to []int

// fieldNamed is FieldByName with a memory, since a search through embedded structs is slow.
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

// Property is OwnProperty for one that may be inherited. A built-in prototype makes its
// properties when they are first read, so one that no object in the chain shows is Data.
func Property(object *goja.Object, name string) PropertyKind {
	for range maxPrototypes {
		if object == nil {
			return Data
		}
		if kindOf(object) == proxyKind {
			break
		}
		if kind := OwnProperty(object, name); kind != Absent {
			return kind
		}
		object = object.Prototype()
	}
	return Accessor
}
