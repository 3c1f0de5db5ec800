package private

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// goja builds each object from several allocations, and a typed array through its constructor. For small objects that
// come by the million that is most of the cost, so this file makes the same objects in one allocation. It exists only
// for speed; docs/performance.md has the figures.

// like makes o an object of the sample's type and runtime, with self as its implementation.
func (o *object) like(sample *goja.Object, self unsafe.Pointer) *goja.Object {
	o.self.methods, o.self.data, o.runtime = open(sample).self.methods, self, open(sample).runtime
	return (*goja.Object)(unsafe.Pointer(o))
}

func (b *baseObject) init(val *goja.Object, class string, prototype *goja.Object) {
	b.class, b.val, b.prototype, b.extensible = class, val, prototype, true
	b.values = map[unistring.String]goja.Value{}
}

// Maker makes values for one runtime, the same as goja's own functions would.
type Maker struct {
	vm *goja.Runtime
	// These are samples that goja made, which new values are modelled on. They are made on first use, and no script
	// ever sees them.
	array, dynamic, plain *goja.Object
	ascii                 goja.Value
}

// NewMaker returns the Maker for vm.
func NewMaker(vm *goja.Runtime) Maker { return Maker{vm: vm} }

func (m *Maker) arraySample() *goja.Object {
	if m.array == nil {
		m.array = m.vm.NewArray()
	}
	return m.array
}

// ShortArray is like vm.NewArray, and is cheapest for up to four items. It copies the slice.
func (m *Maker) ShortArray(items []goja.Value) *goja.Object {
	sample := (*arrayObject)(open(m.arraySample()).self.data)
	made := &struct {
		object
		self  arrayObject
		names [1]unistring.String
		items [4]goja.Value
	}{}
	array, self := made.like(m.array, unsafe.Pointer(&made.self)), &made.self
	self.init(array, sample.class, sample.prototype)
	// goja treats an array's spare capacity as holes, so it must stay nil.
	self.values = append(made.items[:0], items...)
	self.length, self.objCount, self.lengthProp.writable = uint32(len(items)), len(items), true
	length := sample.baseObject.values["length"]
	wordsOf(&length).data = unsafe.Pointer(&self.lengthProp)
	made.names[0] = "length"
	self.baseObject.values["length"], self.propNames = length, made.names[:]
	return array
}

// IsPlainTypedArray reports whether an object is a typed array of one of the built-in classes, and not of a subclass.
func IsPlainTypedArray(o *goja.Object) bool {
	if KindOf(o) != TypedArray {
		return false
	}
	self := (*typedArrayObject)(open(o).self.data)
	return self.defaultCtor.Get("prototype") == goja.Value(self.prototype)
}

// TypedArrayLike makes a typed array of the sample's type over all of data, with a buffer
// of its own. The sample must be one for which IsPlainTypedArray holds.
func TypedArrayLike(sample *goja.Object, data []byte) *goja.Object {
	model := (*typedArrayObject)(open(sample).self.data)
	made := &struct {
		object
		self         typedArrayObject
		bufferObject object
		buffer       arrayBufferObject
	}{}
	self, buffer, viewed := &made.self, &made.buffer, model.viewedArrayBuf
	buffer.init(made.bufferObject.like(viewed.val, unsafe.Pointer(buffer)), viewed.class, viewed.prototype)
	buffer.data = data
	self.init(made.like(sample, unsafe.Pointer(self)), model.class, model.prototype)
	self.viewedArrayBuf, self.defaultCtor = buffer, model.defaultCtor
	self.length, self.elemSize = len(data)/model.elemSize, model.elemSize
	self.typedArray = words{model.typedArray.methods, unsafe.Pointer(&buffer.data)}
	return self.val
}

// DynamicStorage is the memory of a dynamic object. The struct that implements the object embeds it, so that both take
// one allocation.
type DynamicStorage struct {
	object object
	self   dynamicObject
}

// Dynamic is like vm.NewDynamicObject, but builds the object in storage, which must be unused.
func (m *Maker) Dynamic(storage *DynamicStorage, implementation goja.DynamicObject) *goja.Object {
	if m.dynamic == nil {
		m.dynamic = m.vm.NewDynamicObject(nil)
	}
	storage.self.val = storage.object.like(m.dynamic, unsafe.Pointer(&storage.self))
	storage.self.prototype, storage.self.d = (*dynamicObject)(open(m.dynamic).self.data).prototype, implementation
	return storage.self.val
}

// ASCII is like vm.ToValue, for a string that is known to be ASCII and so need not be scanned.
func (m *Maker) ASCII(text string) goja.Value { return m.ASCIIAt(&text) }

// ASCIIAt is ASCII for a string that stays where it is.
func (m *Maker) ASCIIAt(text *string) goja.Value {
	if m.ascii == nil {
		m.ascii = m.vm.ToValue("a")
	}
	made := m.ascii
	wordsOf(&made).data = unsafe.Pointer(text)
	return made
}

// WithFastPath turns a new native function into the kind that built-in iterators have as their next method. A for-of
// loop does not call such a function. It runs the Step that fastPath returns, and so needs no result objects.
func WithFastPath(next *goja.Object, fastPath func(iterator *goja.Object) Step) {
	self := reflect.New(nextFunctionType().Elem())
	writable(self.Elem().Field(0)).Set(implementation(next))
	head := reflect.ValueOf(next).Elem().Field(0)
	writable(head).Set(self)
	*FastPathOf(next) = fastPath
}

var nextFunctionType = sync.OnceValue(func() reflect.Type {
	return selfOf(evaluate(goja.New(), "[].values().next")).Type()
})

func checkMaker(vm *goja.Runtime) error {
	typed := evaluate(vm, "new Float64Array(1)")
	for ours, theirs := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[object]():            reflect.TypeFor[goja.Object](),
		reflect.TypeFor[arrayObject]():       implementation(vm.NewArray()).Type(),
		reflect.TypeFor[typedArrayObject]():  implementation(typed).Type(),
		reflect.TypeFor[arrayBufferObject](): implementation(typed.Get("buffer").(*goja.Object)).Type(),
		reflect.TypeFor[dynamicObject]():     implementation(vm.NewDynamicObject(nil)).Type(),
	} {
		if !sameFields(ours, theirs) {
			return fmt.Errorf("%s has other fields", theirs)
		}
	}
	self := (*typedArrayObject)(open(typed).self.data)
	if self.typedArray.data != unsafe.Pointer(&self.viewedArrayBuf.data) {
		return fmt.Errorf("%s reaches its bytes in another way", implementation(typed).Type())
	}
	if ascii := reflect.TypeOf(vm.ToValue("a")); ascii.Kind() != reflect.String {
		return fmt.Errorf("%s is not a string", ascii)
	}
	next := implementation(evaluate(vm, "[].values().next")).Type()
	if next.NumField() != 2 || next.Field(0).Type != implementation(vm.ToValue(doNothing).(*goja.Object)).Type() {
		return fmt.Errorf("%s is more than a native function with a fast path", next)
	}
	return nil
}
