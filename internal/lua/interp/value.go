package interp

import (
	"math"
	"unique"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// value is a Lua value in a register, an upvalue or a compact table. It has the two words of a lua.LValue, so that
// the loop and Go functions share one stack, and it differs from one in two ways:
//
//   - A number is not allocated. Its bits are the tag, and its pointer is nil. Go's collector never reads the first
//     word of an interface, so this is safe on the engine's stack for as long as the engine does not look at it.
//   - true and false each have one pointer, so that a pointer alone tells nil and false from all other values.
type value struct {
	tag     uintptr
	pointer unsafe.Pointer
}

// unboxed is false where a word has 32 bits. A number then stays as the engine has it.
const unboxed = unsafe.Sizeof(uintptr(0)) == 8

const valueSize = unsafe.Sizeof(value{})

func words(v lua.LValue) value { return *(*value)(unsafe.Pointer(&v)) }

// booleans gives false and true addresses of their own. In an interface, Go has false at the same address as any small
// zero, such as the number 0 where that is boxed.
var booleans = [...]lua.LBool{false, true}

var (
	nilValue   = words(lua.LNil)
	falseValue = value{words(lua.LFalse).tag, unsafe.Pointer(&booleans[0])}
	trueValue  = value{words(lua.LTrue).tag, unsafe.Pointer(&booleans[1])}

	numberTag   = words(lua.LNumber(0)).tag
	stringTag   = words(lua.LString("")).tag
	tableTag    = words((*lua.LTable)(nil)).tag
	functionTag = words((*lua.LFunction)(nil)).tag
	userdataTag = words((*lua.LUserData)(nil)).tag
	threadTag   = words((*lua.LState)(nil)).tag
)

// fromEngine converts a value that Go code has made. Go's nil becomes Lua's.
func fromEngine(v lua.LValue) value { return words(v).imported() }

func (v value) imported() value {
	switch {
	case v.pointer == nil:
		return nilValue
	case unboxed && v.tag == numberTag:
		return value{tag: *(*uintptr)(v.pointer)}
	case v.tag == trueValue.tag:
		return boolean(*(*bool)(v.pointer))
	}
	return v
}

// toEngine converts a value for Go code. Where a thread is at hand, its own method is quicker for numbers.
func (v value) toEngine() lua.LValue {
	if v.pointer == nil {
		return lua.LNumber(v.number())
	}
	return v.asInterface()
}

// asInterface must not be given an unboxed number.
func (v value) asInterface() lua.LValue { return *(*lua.LValue)(unsafe.Pointer(&v)) }

func number(n float64) value {
	if unboxed {
		return value{tag: uintptr(math.Float64bits(n))}
	}
	return words(lua.LNumber(n))
}

func boolean(truth bool) value {
	if truth {
		return trueValue
	}
	return falseValue
}

func (v value) isNumber() bool {
	if unboxed {
		return v.pointer == nil
	}
	return v.tag == numberTag
}

func (v value) number() float64 {
	if unboxed {
		return math.Float64frombits(uint64(v.tag))
	}
	return *(*float64)(v.pointer)
}

func (v value) isNil() bool { return v.pointer == nilValue.pointer }
func (v value) isFalse() bool {
	return v.pointer == nilValue.pointer || v.pointer == falseValue.pointer
}

// is tests for a type other than number. The pointer counts too, since the bits of a tiny number can equal a tag.
func (v value) is(tag uintptr) bool { return v.tag == tag && v.pointer != nil }

func (v value) text() string { return *(*string)(v.pointer) }

func (v value) table() *table { return (*table)(v.pointer) }

func (v value) function() *function { return (*function)(v.pointer) }

// pointsAt takes a value of any type. Under -race, converting one that is no function for the comparison would be
// fatal.
func (v value) pointsAt(f *function) bool { return v.pointer == unsafe.Pointer(f) }

func (v value) typeName() string {
	if v.isNumber() {
		return "number"
	}
	return v.asInterface().Type().String()
}

func rawEqual(a, b value) bool {
	switch {
	case a.isNumber() || b.isNumber():
		return a.isNumber() && b.isNumber() && a.number() == b.number()
	case a.tag != b.tag:
		return false
	case a.pointer == b.pointer:
		return true
	case a.tag == stringTag:
		return a.text() == b.text()
	}
	return a.tag != tableTag && a.asInterface() == b.asInterface()
}

// oneByteStrings saves an allocation for each character that a script takes out of a string.
var oneByteStrings = func() (all [256]value) {
	data, texts := new([256]byte), new([256]string)
	for i := range all {
		data[i] = byte(i)
		texts[i] = unsafe.String(&data[i], 1)
		all[i] = value{stringTag, unsafe.Pointer(&texts[i])}
	}
	return all
}()

func stringValue(text string) value {
	if len(text) == 1 {
		return oneByteStrings[text[0]]
	}
	return words(lua.LString(text))
}

// interned returns the one value that all code has for a constant string, so that most names are equal by address. A
// unique.Handle is a pointer to the string, as the second word of an interface is.
func interned(text string) value {
	if len(text) == 1 {
		return oneByteStrings[text[0]]
	}
	handle := unique.Make(text)
	return value{stringTag, *(*unsafe.Pointer)(unsafe.Pointer(&handle))}
}

// newString returns a string of some length and its bytes, which the caller fills in. A short one shares the allocation
// of its header.
func newString(length int) (value, []byte) {
	var header *string
	var data []byte
	switch {
	case length <= 16:
		made := new(withRoom[string, [16]byte])
		header, data = &made.head, made.room[:length]
	case length <= 48:
		made := new(withRoom[string, [48]byte])
		header, data = &made.head, made.room[:length]
	default:
		header, data = new(string), make([]byte, length)
	}
	*header = unsafe.String(unsafe.SliceData(data), length)
	return value{stringTag, unsafe.Pointer(header)}, data
}

// withRoom puts an object and the array that it uses into one allocation.
type withRoom[Head, Room any] struct {
	head Head
	room Room
}
