package luaarg

import (
	"fmt"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// The engine leaves the function's name unquoted, calls a missing argument nil,
// and counts the receiver of a method call as an argument.

// Raise gives the error a place only when Lua code made the call, and not `pcall` itself.
func Raise(L *lua.LState, format string, args ...any) {
	level := 0
	if luaCaller(L) != nil {
		level = 1
	}
	L.Error(lua.LString(fmt.Sprintf(format, args...)), level)
}

// callerFrame reads what the engine does not export: the caller's place in its code.
func callerFrame(L *lua.LState) reflect.Value {
	return reflect.ValueOf(L).Elem().FieldByName("currentFrame").Elem().FieldByName("Parent")
}

// luaCaller gives the Lua function that called the running one, or nil.
func luaCaller(L *lua.LState) *lua.LFunction {
	caller, found := L.GetStack(1)
	if callerFrame(L).IsNil() || !found {
		return nil
	}
	value, _ := L.GetInfo("f", caller, lua.LNil)
	if function, ok := value.(*lua.LFunction); ok && !function.IsG {
		return function
	}
	return nil
}

// WrongType raises the error for an argument that is not what want names.
func WrongType(L *lua.LState, n int, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	Refuse(L, n, want+" expected, got "+got)
}

// Refuse raises the error for a bad argument.
func Refuse(L *lua.LState, n int, cause string) {
	name, isMethod := callSite(L)
	if isMethod {
		if n--; n == 0 {
			Raise(L, "calling '%s' on bad self (%s)", name, cause)
		}
	}
	Raise(L, "bad argument #%d to '%s' (%s)", n, name, cause)
}

// callSite tells how the script named the running function.
func callSite(L *lua.LState) (name string, isMethod bool) {
	function := luaCaller(L)
	if function == nil {
		return "?", false
	}
	pc := int(callerFrame(L).Elem().FieldByName("Pc").Int()) - 1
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
