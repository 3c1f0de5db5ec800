package bridge

import (
	"math/big"
	"reflect"

	"github.com/sennit/sennit/core/floats"
)

// Value is an engine's own value. Only the frame that it came from can look inside.
type Value any

// None is no value.
type None = struct{}

// Kind sorts the values of both languages into the sets that declarations tell apart.
type Kind uint8

// The kinds of Value.
const (
	KindNil  Kind = iota // nil, undefined, or an argument left out
	KindNull             // null, json.null
	KindBool
	KindNumber
	KindBigInt
	KindString
	KindBytes
	KindUnits16
	KindUnits32
	KindVector
	KindList
	KindMap
	KindEmpty   // Lua's empty table, which is both a list and a map
	KindEntries // a JavaScript Map
	KindDate
	KindFunction
	KindObject
	KindOther
)

// Absent reports whether the kind stands for no value.
func (k Kind) Absent() bool { return k <= KindNull }

// Reader looks inside values. A false result means the value is of another kind.
type Reader interface {
	Kind(Value) Kind
	// Describe names the value's type for a message, as in "a table".
	Describe(Value) string
	Bool(Value) (value, ok bool)
	Number(Value) (float64, bool)
	BigInt(Value) (*big.Int, bool)
	// Text returns a string as UTF-8. If a character had to be replaced by U+FFFD, encodingErr says why.
	Text(Value) (text string, ok bool, encodingErr error)
	// Bytes, Units16, Units32 and Vector share memory with the script.
	Bytes(Value) ([]byte, bool)
	Units16(Value) ([]uint16, bool)
	Units32(Value) ([]uint32, bool)
	Vector(Value) (floats.Vector, bool)
	Object(Value) *Object
	Len(list Value) int
	Item(list Value, index int) Value
	Keys(table Value) ([]string, error)
	Get(table Value, key string) Value
	// FieldValues is a fast path for Keys and Get. It gives the value for each name, or nil for one that is missing
	// or undefined, and false unless v is a plain map with no other key. The slice is valid until the next call.
	FieldValues(v Value, names []string) ([]Value, bool)
	// Entries is for KindEntries.
	Entries(Value) ([]Entry, error)
	// UnixMilli is for KindDate. It returns NaN for an invalid date.
	UnixMilli(date Value) float64
	// ElementKind is for KindBytes: the type of a typed array's integers, or Invalid for a bare buffer.
	ElementKind(Value) reflect.Kind
}

// Writer makes values. It keeps the slices that it is given.
type Writer interface {
	// Nothing is the result of a function that has none.
	Nothing() Value
	// NoAnswer is the value for a result that is optional and absent: nil in Lua, and null in JavaScript.
	NoAnswer() Value
	// Null is like NoAnswer, but can be stored in a list or map, where Lua's nil would leave a hole.
	Null() Value
	NewBool(bool) Value
	NewNumber(float64) Value
	NewBigInt(*big.Int) Value
	NewText(string) (Value, error)
	NewBytes([]byte) Value
	NewUnits16([]uint16) Value
	NewUnits32([]uint32) Value
	NewVector(floats.Vector) Value
	NewList([]Value) Value
	// NewMap does not keep values.
	NewMap(keys []string, values []Value) (Value, error)
	// NewRecord shares keys, already in the language's spelling, among records. It does not keep values.
	NewRecord(keys []string, values []Value) Value
	NewObject(*Object) Value
	NewFunction(*Function) Value
	// NewError makes the value that a script would catch if the error were raised.
	NewError(error) Value
}

// Frame is an engine as a conversion sees it, during one call from a script or while the host calls a script's
// function.
type Frame interface {
	Reader
	Writer
	LoanFrame
	Instance() *Instance
	// Args and Arg count a method's receiver as argument 0.
	Args() int
	Arg(index int) Value
	// Call calls a script function. It works after this frame's call has returned.
	Call(function Value, args []Value) (Value, error)
	// Current is the frame to use once this frame's call may have returned.
	Current() Frame
}

// ShortList is the most items that NewShortList takes.
const ShortList = 4

// ShortListFrame is a frame with a fast path for NewList, whose items come by value and so need no allocation.
type ShortListFrame interface {
	NewShortList(items [ShortList]Value, count int) Value
}

// TextListFrame is a frame that makes a list of strings more quickly than item by item.
type TextListFrame interface {
	NewTextList(texts []string) Value
}

// Fields is a record whose values have not been made yet.
type Fields interface {
	Field(f Frame, index int) (Value, error)
}

// LazyFrame is a frame that can convert a record's values when they are first read. Scripts see no difference.
type LazyFrame interface {
	// NewLazyRecord returns nil if this record must be made at once.
	NewLazyRecord(keys []string, source Fields) Value
}

// DigitsFrame is a frame of a language whose wide integers are decimal strings. A list or map can remember which of
// its strings those are, so that they go back into JSON as numbers. The marks are in the order of keys, which is nil
// for a list.
type DigitsFrame interface {
	// MarkIntegers takes a new container, with a mark for each value that says whether it is from NewBigInt.
	MarkIntegers(container Value, keys []string, marks []bool)
	// Integers marks the values that are those integers now. It gives nil if the container has had none.
	Integers(container Value, keys []string) (marks []bool)
}
