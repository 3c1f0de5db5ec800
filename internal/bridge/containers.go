package bridge

import (
	"reflect"
	"unsafe"
)

// Entry is a key and its value in a JavaScript Map, whose keys may be of any type.
type Entry struct{ Key, Value Value }

// EntryName returns the key of an entry that must be a string.
func EntryName(f Frame, entry Entry) (string, error) {
	name, err := ReadText(f, entry.Key)
	return name, Within(err, "a key of the Map")
}

// Items reads a list, and treats vectors and typed arrays as lists of numbers. item is nil if v is not a list.
func Items(f Frame, kind Kind, v Value) (count int, item func(int) Value) {
	switch kind {
	case KindList, KindEmpty:
		return f.Len(v), func(i int) Value { return f.Item(v, i) }
	case KindVector:
		vector, _ := f.Vector(v)
		return vector.Len(), func(i int) Value { return f.NewNumber(vector.At(i)) }
	case KindUnits16:
		return integers[uint16](f, v)
	case KindUnits32:
		return integers[uint32](f, v)
	case KindBytes:
		if items := integerArrays[f.ElementKind(v)]; items != nil {
			return items(f, v)
		}
	}
	return 0, nil
}

var integerArrays = map[reflect.Kind]func(Frame, Value) (int, func(int) Value){
	reflect.Int8: integers[int8], reflect.Int16: integers[int16], reflect.Int32: integers[int32],
	reflect.Int64: integers[int64], reflect.Uint8: integers[uint8], reflect.Uint64: integers[uint64],
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func integers[T integer](f Frame, v Value) (count int, item func(int) Value) {
	data, _ := f.Bytes(v)
	size := int(unsafe.Sizeof(T(0)))
	return len(data) / size, func(i int) Value {
		// The bytes are copied since, from a worker, they may not be aligned.
		var number T
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&number)), size), data[i*size:])
		if number > 0 && uint64(number) > MaxExact {
			return WriteID(f, uint64(number))
		}
		return WriteInt(f, int64(number))
	}
}

// Integers is [DigitsFrame.Integers] for any frame.
func Integers(f Frame, container Value, keys []string) (marks []bool) {
	if starting, ok := f.(taskFrame); ok {
		f = starting.Frame
	}
	if digits, ok := f.(DigitsFrame); ok {
		return digits.Integers(container, keys)
	}
	return nil
}
