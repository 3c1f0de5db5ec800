package private

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/dop251/goja"
)

// Kind is what an object really is, whatever its prototype claims.
type Kind int

// The kinds of object. A Box holds a primitive, and a Dynamic object was made by NewDynamicObject.
const (
	Plain Kind = iota
	Array
	TypedArray
	Buffer
	DataView
	Map
	Set
	Weak
	Promise
	Proxy
	Function
	Error
	Date
	RegExp
	Box
	Arguments
	Dynamic
)

var kindsByImplementation = map[string]Kind{
	"typedArrayObject": TypedArray, "arrayBufferObject": Buffer, "dataViewObject": DataView,
	"mapObject": Map, "setObject": Set, "weakMapObject": Weak, "weakSetObject": Weak,
	"Promise": Promise, "proxyObject": Proxy, "errorObject": Error, "dateObject": Date,
	"regexpObject": RegExp, "primitiveValueObject": Box, "stringObject": Box, "dynamicObject": Dynamic,
}

var kindsByClass = map[string]Kind{"Array": Array, "Arguments": Arguments}

// KindOf tells apart the built-in kinds, several of which look alike through goja's API.
func KindOf(object *goja.Object) Kind {
	if kind, ok := kindsByImplementation[implementation(object).Type().Name()]; ok {
		return kind
	}
	if _, ok := goja.AssertFunction(object); ok {
		return Function
	}
	return kindsByClass[object.ClassName()]
}

// IsClass reports whether a function was written as a class.
func IsClass(function *goja.Object) bool {
	return implementation(function).Type().Name() == "classFuncObject"
}

func checkKinds(vm *goja.Runtime) error {
	kinds := []Kind{
		Plain, Array, TypedArray, Buffer, DataView, Map, Set, Weak, Weak, Promise, Proxy,
		Error, Date, RegExp, Box, Box, Arguments, Function,
	}
	samples := evaluate(vm, `[
		{}, [], new Uint8Array, new ArrayBuffer, new DataView(new ArrayBuffer), new Map, new Set, new WeakMap,
		new WeakSet, Promise.resolve(), new Proxy({}, {}), new Error, new Date(0), /a/, Object(1), Object(""),
		function () { return arguments }(), class {}]`)
	for i, kind := range kinds {
		sample := samples.Get(strconv.Itoa(i)).(*goja.Object)
		if KindOf(sample) != kind || IsClass(sample) != (kind == Function) {
			return fmt.Errorf("it has a built-in object of the unknown type %s", implementation(sample).Type())
		}
	}
	if dynamic := vm.NewDynamicObject(nil); KindOf(dynamic) != Dynamic {
		return fmt.Errorf("its dynamic objects have the unknown type %s", implementation(dynamic).Type())
	}
	return nil
}

// UnwrapGoProxy returns the target of a proxy that Go code has made, and any other object unchanged. Such a proxy
// stands in for an ordinary value, and a script should not be able to tell the difference.
func UnwrapGoProxy(object *goja.Object) *goja.Object {
	if object.ExportType() == reflect.TypeFor[goja.Proxy]() {
		proxy := object.Export().(goja.Proxy)
		if handler := proxy.Handler(); handler != nil && handler.ExportType() == reflect.TypeFor[*goja.ProxyTrapConfig]() {
			return proxy.Target()
		}
	}
	return object
}
