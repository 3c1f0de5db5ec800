package private

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"
)

var gojaPackage = reflect.TypeFor[goja.Runtime]().PkgPath()

// IsThrow reports whether a panic is goja's way to throw or to interrupt. It
// does both with values of its own types, some of which are private.
func IsThrow(recovered any) bool {
	t := reflect.TypeOf(recovered)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t != nil && t.PkgPath() == gojaPackage
}

func checkThrows(*goja.Runtime) (difference error) {
	defer func() {
		if !IsThrow(recover()) {
			difference = errors.New("it does not throw by panicking with a value of its own")
		}
	}()
	goja.SymIterator.ToNumber()
	return nil
}
