package private

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
)

type arrayOffsets struct {
	self                     reflect.Type
	values                   offset[[]goja.Value]
	length                   offset[uint32]
	objCount, propValueCount offset[int]
	lengthWritable           offset[bool]
}

var arrayFields = sync.OnceValue(func() *arrayOffsets {
	self := selfOf(goja.New().NewArray()).Type()
	array := self.Elem()
	lengthProp, _ := array.FieldByName("lengthProp")
	return &arrayOffsets{
		self:           self,
		values:         offsetOf[[]goja.Value](array, "values"),
		length:         offsetOf[uint32](array, "length"),
		objCount:       offsetOf[int](array, "objCount"),
		propValueCount: offsetOf[int](array, "propValueCount"),
		lengthWritable: offset[bool](lengthProp.Offset) + offsetOf[bool](lengthProp.Type, "writable"),
	}
})

// ShiftDense removes the first element of an array in constant time. It does nothing and gives nil
// unless the array has elements, all of them plain, no holes and a writable length.
func ShiftDense(value goja.Value) goja.Value {
	fields := arrayFields()
	array, values := fields.plain(value)
	if array == nil || values[0] == nil {
		return nil
	}
	// The count goes stale when the length is cut, so a wrong one does not prove that there is a hole.
	if count := fields.objCount.in(array); *count != len(values) {
		if slices.Contains(values, nil) {
			return nil
		}
		*count = len(values)
	}
	return fields.remove(array, &values[0], values[1:])
}

// PopDense is ShiftDense for the last element, where holes before it do not matter.
func PopDense(value goja.Value) goja.Value {
	fields := arrayFields()
	array, values := fields.plain(value)
	last := len(values) - 1
	if array == nil || values[last] == nil {
		return nil
	}
	return fields.remove(array, &values[last], values[:last])
}

func (l *arrayOffsets) plain(value goja.Value) (array unsafe.Pointer, values []goja.Value) {
	array = implementedBy(value, l.self)
	if array == nil || *l.propValueCount.in(array) != 0 || !*l.lengthWritable.in(array) {
		return nil, nil
	}
	values = *l.values.in(array)
	if len(values) == 0 || uint32(len(values)) != *l.length.in(array) {
		return nil, nil
	}
	return array, values
}

func (l *arrayOffsets) remove(array unsafe.Pointer, slot *goja.Value, rest []goja.Value) goja.Value {
	removed := *slot
	*slot = nil
	*l.values.in(array) = rest
	*l.length.in(array)--
	*l.objCount.in(array)--
	return removed
}

func checkArrays(vm *goja.Runtime) error {
	array := vm.NewArray(1, 2, 3)
	first, last := ShiftDense(array), PopDense(array)
	if first == nil || last == nil || first.ToInteger() != 1 || last.ToInteger() != 3 ||
		array.Get("length").ToInteger() != 1 || array.Get("0").ToInteger() != 2 {
		return errors.New("an array keeps its elements in another way")
	}
	return nil
}
