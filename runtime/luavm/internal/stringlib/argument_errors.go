package stringlib

import (
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// The engine leaves the function's name unquoted, calls a missing argument nil,
// and counts the receiver of a method call as an argument.

func typeError(L *lua.LState, n int, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	argumentError(L, n, want+" expected, got "+got)
}

func argumentError(L *lua.LState, n int, cause string) {
	name, isMethod := callSite(L)
	if isMethod {
		if n--; n == 0 {
			L.RaiseError("calling '%s' on bad self (%s)", name, cause)
		}
	}
	L.RaiseError("bad argument #%d to '%s' (%s)", n, name, cause)
}

// callSite tells how the script named the running function.
func callSite(L *lua.LState) (name string, isMethod bool) {
	// The engine exports no way to the caller's place in its code.
	frame := reflect.ValueOf(L).Elem().FieldByName("currentFrame").Elem().FieldByName("Parent")
	caller, found := L.GetStack(1)
	if frame.IsNil() || !found {
		return "?", false
	}
	value, _ := L.GetInfo("f", caller, lua.LNil)
	function, ok := value.(*lua.LFunction)
	if !ok || function.IsG {
		return "?", false
	}
	pc := int(frame.Elem().FieldByName("Pc").Int()) - 1
	for _, call := range function.Proto.DbgCalls {
		if call.Pc == pc {
			return call.Name, callsMethod(function.Proto.Code[:pc+1])
		}
	}
	return "?", false
}

// callsMethod tells whether the call that ends code got its function from OP_SELF.
func callsMethod(code []uint32) bool {
	register := func(instruction uint32) uint32 { return instruction >> 18 & 0xff }
	last := len(code) - 1
	for _, instruction := range slices.Backward(code[:last]) {
		if register(instruction) != register(code[last]) {
			continue
		}
		switch int(instruction >> 26) {
		case lua.OP_SELF:
			return true
		case lua.OP_GETTABLE, lua.OP_GETTABLEKS, lua.OP_GETGLOBAL, lua.OP_GETUPVAL,
			lua.OP_MOVE, lua.OP_MOVEN, lua.OP_CALL:
			return false
		}
	}
	return false
}
