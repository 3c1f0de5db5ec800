package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// assert raises a message that is not text unchanged, where the stock one loses it.
func assert(L *lua.LState) int {
	if lua.LVAsBool(L.CheckAny(1)) {
		return L.GetTop()
	}
	message := L.Get(2)
	if message != lua.LNil && !lua.LVCanConvToString(message) {
		L.Error(message, 0)
	}
	Raise(L, "%s", TextOr(L, 2, "assertion failed!"))
	return 0
}
