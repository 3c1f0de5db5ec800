package builtins

import (
	"reflect"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// kind is what an object really is, whatever its prototype claims.
type kind int

const (
	plainKind kind = iota
	arrayKind
	typedArrayKind
	bufferKind
	dataViewKind
	mapKind
	setKind
	weakKind
	promiseKind
	proxyKind
	functionKind
	errorKind
	dateKind
	regexpKind
	boxKind
	argumentsKind
	dynamicKind
)

var kindsByImplementation = map[string]kind{
	"typedArrayObject": typedArrayKind, "arrayBufferObject": bufferKind, "dataViewObject": dataViewKind,
	"mapObject": mapKind, "setObject": setKind, "weakMapObject": weakKind, "weakSetObject": weakKind,
	"Promise": promiseKind, "proxyObject": proxyKind, "errorObject": errorKind, "dateObject": dateKind,
	"regexpObject": regexpKind, "primitiveValueObject": boxKind, "stringObject": boxKind, "dynamicObject": dynamicKind,
}

var kindsByClass = map[string]kind{"Array": arrayKind, "Arguments": argumentsKind}

var selfField, _ = reflect.TypeFor[goja.Object]().FieldByName("self")

// implementation is the struct behind an object. goja's API
// can neither tell several built-in kinds apart nor list keys without the indexes.
func implementation(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByIndex(selfField.Index).Elem().Elem()
}

// BodyOf points at the Go code of a native function. Reflection checks the private field's type.
func BodyOf(function *goja.Object) *func(goja.FunctionCall) goja.Value {
	return privateField[func(goja.FunctionCall) goja.Value](function, "f")
}

// Step gives an iterator's next value, or false at its end.
type Step = func(sent goja.Value) (goja.Value, bool)

// FastPathOf points at the Go code by which goja steps a built-in iterator without calling its next function.
func FastPathOf(next *goja.Object) *func(iterator *goja.Object) Step {
	return privateField[func(*goja.Object) Step](next, "getNextResult")
}

func privateField[T any](object *goja.Object, name string) *T {
	field := implementation(object).FieldByName(name)
	if field.Type() != reflect.TypeFor[T]() {
		panic("goja's private field " + name + " has changed its type")
	}
	return (*T)(field.Addr().UnsafePointer())
}

// HasEveryIndex reports whether an object is a typed array or a boxed value. Such an object has
// a key for each index below its length, though it stores none.
func HasEveryIndex(object *goja.Object) bool {
	kind := kindsByImplementation[implementation(object).Type().Name()]
	return kind == typedArrayKind || kind == boxKind
}

func kindOf(object *goja.Object) kind {
	if kind, ok := kindsByImplementation[implementation(object).Type().Name()]; ok {
		return kind
	}
	if _, ok := goja.AssertFunction(object); ok {
		return functionKind
	}
	return kindsByClass[object.ClassName()]
}

// namedKeys lists the own keys of a list other than its indexes, in time independent of its length.
func namedKeys(list *goja.Object) (keys []string) {
	if names := fieldNamed(implementation(list), "propNames"); names.IsValid() {
		for i := range names.Len() {
			keys = append(keys, unistring.String(names.Index(i).String()).String())
		}
	}
	return keys
}

func arrayIndex(key string) (int64, bool) {
	index, err := strconv.ParseUint(key, 10, 32)
	return int64(index), err == nil && strconv.FormatUint(index, 10) == key
}

// engine calls the language's own functions. Exceptions pass through it as panics, as goja expects.
type engine struct{ vm *goja.Runtime }

// builtin follows a path from the global object.
func (e engine) builtin(path ...string) *goja.Object {
	object := e.vm.GlobalObject()
	for _, name := range path {
		object = orUndefined(object.Get(name)).ToObject(e.vm)
	}
	return object
}

func (e engine) call(function, this goja.Value, args ...goja.Value) goja.Value {
	callable, ok := goja.AssertFunction(function)
	if !ok {
		panic(e.vm.NewTypeError("a built-in function has been replaced by something else"))
	}
	result, err := callable(this, args...)
	must(err)
	return result
}

// method calls a method of a built-in class, which object need not inherit.
func (e engine) method(class, name string, object goja.Value, args ...goja.Value) goja.Value {
	return e.call(e.builtin(class, "prototype", name), object, args...)
}

// getter runs a getter of a built-in prototype on object.
func (e engine) getter(prototype *goja.Object, name string, object *goja.Object) goja.Value {
	return e.call(e.builtin("Reflect", "get"), goja.Undefined(), prototype, e.vm.ToValue(name), object)
}

// descriptor returns nil unless the object itself has the property.
func (e engine) descriptor(object *goja.Object, key goja.Value) *goja.Object {
	descriptor, ok := e.call(e.builtin("Object", "getOwnPropertyDescriptor"), goja.Undefined(), object, key).(*goja.Object)
	if ok {
		must(descriptor.SetPrototype(nil))
	}
	return descriptor
}

func (e engine) isEnumerable(object *goja.Object, key goja.Value) bool {
	descriptor := e.descriptor(object, key)
	return descriptor != nil && descriptor.Get("enumerable").ToBoolean()
}

// bytesOf returns the memory of an ArrayBuffer or of a view, without copying it.
func (e engine) bytesOf(value goja.Value) (data []byte, ok bool) {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil, false
	}
	var prototype *goja.Object
	switch kindOf(object) {
	case bufferKind:
		return object.Export().(goja.ArrayBuffer).Bytes(), true
	case typedArrayKind:
		prototype = e.typedArrayPrototype()
	case dataViewKind:
		prototype = e.builtin("DataView", "prototype")
	default:
		return nil, false
	}
	// Exporting a view of a detached buffer would panic.
	if buffer, ok := e.getter(prototype, "buffer", object).Export().(goja.ArrayBuffer); ok && !buffer.Detached() {
		must(e.vm.ExportTo(object, &data))
	}
	return data, true
}

func (e engine) typedArrayPrototype() *goja.Object {
	return e.builtin("Uint8Array", "prototype").Prototype()
}

// typedArrayName gives "Uint8Array" or the like, and "undefined" for what is no typed array.
func (e engine) typedArrayName(value goja.Value) string {
	return e.call(e.builtin("Reflect", "get"), goja.Undefined(), e.typedArrayPrototype(), goja.SymToStringTag, value).String()
}

// throw throws an error of a built-in class, with the code that Node gives it.
func (e engine) throw(class, code, message string) {
	thrown, err := e.vm.New(e.builtin(class), e.vm.ToValue(message))
	must(err)
	must(thrown.Set("code", code))
	panic(thrown)
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// textOf returns a value that is a string, and "" for any other.
func textOf(value goja.Value) string {
	if text, ok := value.(goja.String); ok {
		return text.String()
	}
	return ""
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// OwnNames lists an object's own names other than a list's indexes. For a proxy,
// whose names are its script's to give, ok is false.
func OwnNames(object *goja.Object) (names []string, ok bool) {
	switch kindOf(object) {
	case proxyKind:
		return nil, false
	case arrayKind, typedArrayKind, boxKind:
		return append(namedKeys(object), "length"), true
	}
	return object.GetOwnPropertyNames(), true
}
