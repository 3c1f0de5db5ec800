package private

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// words is the two words of an interface value: its method table, and a pointer to what it holds.
type words struct {
	methods, data unsafe.Pointer
}

// object mirrors goja.Object. The types below it mirror goja's types of the same names, and checkMaker compares them.
type object struct {
	self        words
	runtime     *goja.Runtime
	weakMapRefs unsafe.Pointer
}

type baseObject struct {
	class                           string
	val, prototype                  *goja.Object
	extensible                      bool
	values                          map[unistring.String]goja.Value
	propNames                       []unistring.String
	lastSortedPropLen, idxPropCount int
	symValues                       unsafe.Pointer
	privateElements                 map[struct{}]struct{}
}

type valueProperty struct {
	value                                        goja.Value
	writable, configurable, enumerable, accessor bool
	getterFunc, setterFunc                       *goja.Object
}

type arrayObject struct {
	baseObject
	values                   []goja.Value
	length                   uint32
	objCount, propValueCount int
	lengthProp               valueProperty
}

type arrayBufferObject struct {
	baseObject
	detached bool
	data     []byte
}

type typedArrayObject struct {
	baseObject
	viewedArrayBuf           *arrayBufferObject
	defaultCtor              *goja.Object
	length, offset, elemSize int
	typedArray               words
}

type baseDynamicObject struct {
	val, prototype *goja.Object
}

type dynamicObject struct {
	baseDynamicObject
	d goja.DynamicObject
}

// open and wordsOf view one of goja's values through our mirror of it.
func open(o *goja.Object) *object { return (*object)(unsafe.Pointer(o)) }

func wordsOf(value *goja.Value) *words { return (*words)(unsafe.Pointer(value)) }

// sameFields is like mirror.Same, for structs whose fields are themselves of private struct, map or interface types.
func sameFields(ours, theirs reflect.Type) bool {
	switch {
	case ours == theirs:
		return true
	case ours == reflect.TypeFor[words]():
		return theirs.Kind() == reflect.Interface && theirs.NumMethod() > 0
	case ours.Kind() == reflect.UnsafePointer:
		return theirs.Kind() == reflect.Pointer
	case ours == reflect.TypeFor[map[struct{}]struct{}](): // stands for a map that stays nil
		return theirs.Kind() == reflect.Map
	case ours.Kind() == theirs.Kind() && (ours.Kind() == reflect.Pointer || ours.Kind() == reflect.Slice):
		return sameFields(ours.Elem(), theirs.Elem())
	case ours.Kind() != reflect.Struct || theirs.Kind() != reflect.Struct || ours.NumField() != theirs.NumField():
		return false
	}
	for our := range ours.Fields() {
		if their := theirs.Field(our.Index[0]); our.Name != their.Name || !sameFields(our.Type, their.Type) {
			return false
		}
	}
	return true
}
