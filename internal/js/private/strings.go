package private

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// goja keeps a string as a Go string if it is ASCII, and else as a slice of code units after a byte order mark.
// A string that is not yet joined, or has come from Go, is a pointer to a struct.

// Flatten joins the parts of a string that was made with +. Until that is done, each use of the string takes a lock.
func Flatten(text goja.String) goja.String {
	if reflect.TypeOf(text).Kind() == reflect.Pointer && text.Length() > 0 {
		text.CharAt(0)
		return text.ToString().(goja.String)
	}
	return text
}

// SameStorage reports in constant time whether two flat strings share their memory. Equal strings need not share it.
func SameStorage(a, b goja.String) bool {
	return a.Length() == b.Length() && reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
}

// Contents returns a string's text if it is ASCII, and else its code units, which must not be changed.
func Contents(text goja.String) (ascii string, units []uint16) {
	if reflect.TypeOf(text).Kind() == reflect.Pointer {
		text = text.Substring(0, text.Length())
	}
	held := reflect.ValueOf(text)
	if held.Kind() == reflect.String {
		return held.String(), nil
	}
	return "", unsafe.Slice((*uint16)(held.UnsafePointer()), held.Len())[1:]
}

// EndsWith compares the memory of two strings. It is false if only one of them is ASCII.
func EndsWith(text, end goja.String) bool {
	ascii, units := Contents(text)
	endASCII, endUnits := Contents(end)
	if units == nil || endUnits == nil {
		return endUnits == nil && strings.HasSuffix(ascii, endASCII)
	}
	memory := func(units []uint16) string { return unsafe.String((*byte)(unsafe.Pointer(&units[0])), 2*len(units)) }
	return strings.HasSuffix(memory(units), memory(endUnits))
}

// PutProperty defines or replaces a property of a new, ordinary object. Unlike goja's API, it takes a key with a
// lone surrogate.
func PutProperty(object *goja.Object, key goja.String, value goja.Value) {
	ascii, units := Contents(key)
	name := unistring.String(ascii)
	if units != nil {
		name = unistring.FromUtf16(append([]uint16{unistring.BOM}, units...))
	}
	self := (*baseObject)(open(object).self.data)
	count := len(self.values)
	if self.values[name] = value; len(self.values) > count {
		self.propNames = append(self.propNames, name)
	}
}

func checkStrings(vm *goja.Runtime) error {
	changed := errors.New("it keeps strings in another way")
	accented := goja.StringFromUTF16([]uint16{'a', 0xE9})
	if !reflect.TypeOf(accented).ConvertibleTo(reflect.TypeFor[[]uint16]()) {
		return changed
	}
	long := "a string from Go that is long enough to be kept as it is"
	imported := vm.ToValue(long).(goja.String)
	joined := imported.Concat(accented)
	ascii, _ := Contents(Flatten(imported))
	_, units := Contents(Flatten(joined))
	object := vm.NewObject()
	PutProperty(object, accented, joined)
	if object.Get("aé") == nil || len(object.Keys()) != 1 || ascii != long ||
		!slices.Equal(units[len(long):], []uint16{'a', 0xE9}) ||
		!SameStorage(Flatten(joined), Flatten(joined)) {
		return changed
	}
	return nil
}
