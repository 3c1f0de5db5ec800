package bridge

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// MaxExact is the largest integer that no other integer rounds to as a double.
const MaxExact = 1<<53 - 1

// ReadBool reads true or false.
func ReadBool(f Frame, v Value) (bool, error) {
	if value, ok := f.Bool(v); ok {
		return value, nil
	}
	return false, Expected(f, "a boolean", v)
}

// ReadFloat reads any number.
func ReadFloat(f Frame, v Value) (float64, error) {
	if value, ok := f.Number(v); ok {
		return value, nil
	}
	return 0, Expected(f, "a number", v)
}

// ReadText reads a string, refusing one that has no UTF-8 form.
func ReadText(f Frame, v Value) (string, error) {
	text, ok, encodingErr := f.Text(v)
	if !ok {
		return "", Expected(f, "a string", v)
	}
	return text, encodingErr
}

// ReadBytes reads bytes, or a string as UTF-8, without copying.
func ReadBytes(f Frame, v Value) ([]byte, error) {
	if data, ok := f.Bytes(v); ok {
		return data, nil
	}
	text, ok, encodingErr := f.Text(v)
	if !ok {
		return nil, Expected(f, "bytes or a string", v)
	}
	return []byte(text), encodingErr
}

// ReadInt reads a whole number from low to high.
func ReadInt(f Frame, v Value, low, high int64) (int64, error) {
	number, ok := f.Number(v)
	value := int64(number)
	if !ok || float64(value) != number || math.Abs(number) > MaxExact {
		wide, err := readWide(f, v, false)
		if err != nil {
			return 0, err
		}
		if !wide.IsInt64() {
			return 0, outOfRange(low, high, wide)
		}
		value = wide.Int64()
	}
	if value < low || value > high {
		return 0, outOfRange(low, high, big.NewInt(value))
	}
	return value, nil
}

// ReadID reads an unsigned 64-bit integer.
func ReadID(f Frame, v Value) (uint64, error) {
	wide, err := readWide(f, v, true)
	if err != nil {
		return 0, err
	}
	if !wide.IsUint64() {
		return 0, outOfRange(0, uint64(math.MaxUint64), wide)
	}
	return wide.Uint64(), nil
}

func outOfRange[T int64 | uint64](low, high T, got *big.Int) error {
	return fault.New(fault.Argument, "expected an integer from %d to %d, got %.40s", low, high, got.String())
}

// readWide accepts a decimal string only where the language has no better way to hold the value: for an id, or
// for an integer too large for a double.
func readWide(f Frame, v Value, isID bool) (*big.Int, error) {
	if wide, ok := f.BigInt(v); ok {
		return wide, nil
	}
	bigInts := f.Instance().Dialect.BigInts
	if text, ok, _ := f.Text(v); ok && !bigInts && len(text) <= len("-18446744073709551615") {
		if wide, ok := new(big.Int).SetString(text, 10); ok && (isID || wide.BitLen() > 53) {
			return wide, nil
		}
	}
	number, ok := f.Number(v)
	shown := strconv.FormatFloat(number, 'g', -1, 64)
	switch {
	case !ok:
		return nil, Expected(f, "an integer", v)
	case number != math.Trunc(number) || math.IsInf(number, 0):
		return nil, fault.New(fault.Argument, "expected an integer, got %s", shown)
	case math.Abs(number) <= MaxExact:
		return big.NewInt(int64(number)), nil
	case bigInts:
		return nil, fault.New(fault.Argument, "%s is past 2^53 and may have been rounded; pass a BigInt", shown)
	}
	return nil, fault.New(fault.Argument, "%s is past 2^53 and may have been rounded; pass its digits as a string", shown)
}

// ParseWide reads a decimal integer. Nearly all fit in 64 bits, for which strconv is several times faster.
func ParseWide(digits string) (*big.Int, bool) {
	if narrow, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return big.NewInt(narrow), true
	}
	return new(big.Int).SetString(digits, 10)
}

// FormatWide is the inverse of ParseWide.
func FormatWide(wide *big.Int) string {
	if wide.IsInt64() {
		return strconv.FormatInt(wide.Int64(), 10)
	}
	return wide.String()
}

// WriteInt returns a number, or where that would round, the language's wide integer.
func WriteInt(f Frame, value int64) Value {
	if -MaxExact <= value && value <= MaxExact {
		return f.NewNumber(float64(value))
	}
	return f.NewBigInt(big.NewInt(value))
}

// WriteID returns the language's wide integer, whatever the value.
func WriteID(f Frame, id uint64) Value { return f.NewBigInt(new(big.Int).SetUint64(id)) }

// ReadVector reads a vector without copying, or a list of numbers.
func ReadVector(f Frame, v Value) (floats.Vector, error) {
	if vector, ok := f.Vector(v); ok {
		return vector, nil
	}
	values, err := ReadList(f, v, "a vector or a list of numbers", ReadFloat)
	return floats.Vector{F64: values}, err
}

// ItemSize is about what one item of a list costs in an engine.
const ItemSize = 16

// pollDeadline checks the deadline at intervals during a loop over a long list.
func pollDeadline(f Frame, index int) error {
	const itemsPerPoll = 1 << 14
	if (index+1)%itemsPerPoll != 0 {
		return nil
	}
	return f.Instance().Context().Err()
}

// ReadList reads each item of a list.
func ReadList[T any](f Frame, v Value, want string, read func(Frame, Value) (T, error)) ([]T, error) {
	if kind := f.Kind(v); kind != KindList && kind != KindEmpty {
		return nil, Expected(f, want, v)
	}
	count := f.Len(v)
	if err := f.Instance().Reserve(count, ItemSize); err != nil {
		return nil, err
	}
	// A sparse array's length costs the script nothing, so it must not size an allocation.
	items := make([]T, 0, min(count, 1<<12))
	for i := range count {
		if err := pollDeadline(f, i); err != nil {
			return nil, err
		}
		item, err := read(f, f.Item(v, i))
		if err != nil {
			return nil, WithinItem(f, err, i)
		}
		items = append(items, item)
	}
	return items, nil
}

// WriteList writes each item of a list.
func WriteList[T any](f Frame, items []T, write func(Frame, T) (Value, error)) (Value, error) {
	if err := f.Instance().Reserve(len(items), ItemSize); err != nil {
		return nil, err
	}
	if short, ok := f.(ShortListFrame); ok && len(items) <= ShortList {
		var values [ShortList]Value
		if err := writeItems(f, values[:], items, write); err != nil {
			return nil, err
		}
		return short.NewShortList(values, len(items)), nil
	}
	values := make([]Value, len(items))
	if err := writeItems(f, values, items, write); err != nil {
		return nil, err
	}
	return f.NewList(values), nil
}

func writeItems[T any](f Frame, values []Value, items []T, write func(Frame, T) (Value, error)) error {
	for i, item := range items {
		err := pollDeadline(f, i)
		if err != nil {
			return err
		}
		if values[i], err = write(f, item); err != nil {
			return WithinItem(f, err, i)
		}
	}
	return nil
}

// ReadKeys returns the keys of a map.
func ReadKeys(f Frame, v Value, want string) ([]string, error) {
	if kind := f.Kind(v); kind != KindMap && kind != KindEmpty {
		return nil, Expected(f, want, v)
	}
	return f.Keys(v)
}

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
