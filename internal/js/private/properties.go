package private

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/sennit/sennit/internal/mirror"
)

// MaxPrototypes is how far a prototype chain is followed.
const MaxPrototypes = 256

// PropertyKind says what reading a property would do.
type PropertyKind int

// The kinds of property.
const (
	// Absent is also the answer for a proxy or an object made in Go, whose properties are not stored.
	Absent PropertyKind = iota
	Data
	Accessor
)

// OwnProperty returns the kind of an object's own named property. It reads goja's private fields, since a script can
// replace the language's own functions for this.
func OwnProperty(object *goja.Object, name string) PropertyKind {
	kind, _ := lookUp(object, name)
	return kind
}

// EnumerableNames is like Object.Keys. It is for an Error, where Keys would also make goja format the stack trace.
func EnumerableNames(object *goja.Object) []string {
	return slices.DeleteFunc(NamedKeys(object), func(name string) bool {
		_, enumerable := lookUp(object, name)
		return !enumerable
	})
}

func lookUp(object *goja.Object, name string) (kind PropertyKind, enumerable bool) {
	values := fieldNamed(baseOf(object), "values")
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

// Property is like OwnProperty, for a property that may be inherited. A built-in prototype makes its properties when
// they are first read, so one that no object in the chain shows is Data. A proxy or too long a chain gives Accessor,
// since reading through it may run script code.
func Property(object *goja.Object, name string) PropertyKind {
	for range MaxPrototypes {
		if object == nil {
			return Data
		}
		if KindOf(object) == Proxy {
			break
		}
		if kind := OwnProperty(object, name); kind != Absent {
			return kind
		}
		object = object.Prototype()
	}
	return Accessor
}

// NamedKeys returns the own keys of an array or typed array other than its indexes, in time independent of its length.
func NamedKeys(list *goja.Object) (keys []string) {
	if names := fieldNamed(baseOf(list), "propNames"); names.IsValid() {
		for i := range names.Len() {
			keys = append(keys, unistring.String(names.Index(i).String()).String())
		}
	}
	return keys
}

// OwnNames returns an object's own property names, other than an array's indexes. It returns false for a proxy, since
// listing its names would run a trap.
func OwnNames(object *goja.Object) (names []string, ok bool) {
	switch KindOf(object) {
	case Proxy:
		return nil, false
	case Array, TypedArray, Box:
		return append(NamedKeys(object), "length"), true
	}
	return object.GetOwnPropertyNames(), true
}

func checkProperties(vm *goja.Runtime) error {
	for _, sample := range []*goja.Object{
		vm.NewObject(), vm.NewArray(1), vm.NewTypeError(""), vm.ToValue("a").ToObject(vm),
		evaluate(vm, "new Uint8Array(1)"),
	} {
		self := baseOf(sample).Type()
		err := cmp.Or(
			mirror.HasField[map[unistring.String]goja.Value](self, "values"),
			mirror.HasField[[]unistring.String](self, "propNames"),
			sample.Set("plain", 1),
			sample.DefineDataProperty("hidden", goja.Null(), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE),
			sample.DefineAccessorProperty("getter", vm.ToValue(doNothing), nil, goja.FLAG_FALSE, goja.FLAG_TRUE),
		)
		if err != nil {
			return err
		}
		wrapper := reflect.TypeOf(storedProperties(sample)["hidden"]).Elem()
		err = cmp.Or(mirror.HasField[bool](wrapper, "enumerable"), mirror.HasField[bool](wrapper, "accessor"))
		if err != nil {
			return err
		}
		if !slices.Equal(EnumerableNames(sample), []string{"plain", "getter"}) ||
			OwnProperty(sample, "hidden") != Data || OwnProperty(sample, "getter") != Accessor {
			return fmt.Errorf("%s keeps its properties in another way, as %s", self, wrapper)
		}
	}
	return nil
}
