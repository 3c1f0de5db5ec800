package stdlib

import (
	"cmp"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The engine leaves the function's name unquoted, calls a missing argument nil,
// and counts the receiver of a method call as an argument.

// Raise gives the error a place only when Lua code made the call, and not `pcall` itself.
func Raise(L *lua.LState, format string, args ...any) {
	level := 0
	if _, fromLua := interp.Calling(L); fromLua {
		level = 1
	}
	L.Error(lua.LString(fmt.Sprintf(format, args...)), level)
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
		n--
		if n == 0 {
			Raise(L, "calling '%s' on bad self (%s)", name, cause)
		}
	}
	Raise(L, "bad argument #%d to '%s' (%s)", n, name, cause)
}

// callSite tells how the script named the running function.
func callSite(L *lua.LState) (name string, isMethod bool) {
	caller, fromLua := interp.Calling(L)
	if !fromLua {
		return "?", false
	}
	name, kind := interp.CallName(caller)
	return cmp.Or(name, "?"), kind == "method"
}

// Stopped returns the error of the thread's context, which is nil until the script is told to stop.
func Stopped(L *lua.LState) error {
	if ctx := L.Context(); ctx != nil {
		return ctx.Err()
	}
	return nil
}

// Poll raises an error once the script has been told to stop.
func Poll(L *lua.LState) {
	if err := Stopped(L); err != nil {
		L.RaiseError("%v", err)
	}
}
