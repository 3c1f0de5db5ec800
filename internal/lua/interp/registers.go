package interp

import (
	"errors"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// registers mirrors the start of a thread's stack of values.
type registers struct {
	array []lua.LValue
	top   int
}

var registersField, _ = reflect.TypeFor[lua.LState]().FieldByName("reg")

func checkRegisters() error {
	t := registersField.Type
	if t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() < 2 {
		return errors.New("lua.LState has no field reg")
	}
	for ours := range reflect.TypeFor[registers]().Fields() {
		if theirs := t.Elem().Field(ours.Index[0]); theirs.Name != ours.Name || theirs.Type != ours.Type {
			return errors.New("the stack of a lua.LState has no field " + ours.Name)
		}
	}
	return nil
}

// Arguments returns the arguments of the running Go function without a call of L.Get for each. The slice is
// valid until the next push.
func Arguments(L *lua.LState) []lua.LValue {
	stack := *(**registers)(unsafe.Add(unsafe.Pointer(L), registersField.Offset))
	return stack.array[(*currentFrame(L)).localBase:stack.top]
}
