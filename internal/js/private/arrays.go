package private

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
)

// arrayOffsets has the type of goja's dense arrays, and the offsets of their fields.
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

// ShiftDense removes and returns the first element of an array in constant time. It does nothing and returns nil unless
// the array has elements, no holes, no getters or read-only elements, and a writable length.
func ShiftDense(value goja.Value) goja.Value {
	fields := arrayFields()
	array, values := fields.plain(value)
	if array == nil || values[0] == nil {
		return nil
	}
	// goja leaves the count stale when the length is cut, so a wrong count does not prove that there is a hole.
	if count := fields.objCount.in(array); *count != len(values) {
		if slices.Contains(values, nil) {
			return nil
		}
		*count = len(values)
	}
	return fields.remove(array, &values[0], values[1:])
}

// PopDense is like ShiftDense for the last element. Holes before that element do not matter.
func PopDense(value goja.Value) goja.Value {
	fields := arrayFields()
	array, values := fields.plain(value)
	last := len(values) - 1
	if array == nil || values[last] == nil {
		return nil
	}
	return fields.remove(array, &values[last], values[:last])
}

// plain returns a dense array's struct and elements. It returns nil if the array is empty, or if changing its elements
// directly could bypass a getter or a property's attributes.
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

// remove takes out the element in slot, and leaves rest as the array's elements.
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
