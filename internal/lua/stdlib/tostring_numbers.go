package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// tostring spells numbers as Lua does; the stock one gives "+Inf" and "NaN".
func tostring(L *lua.LState) int {
	value := L.CheckAny(1)
	if method := L.GetMetaField(value, "__tostring"); method != lua.LNil {
		L.Push(method)
		L.Push(value)
		L.Call(1, 1)
		return 1
	}
	text, ok := AsText(value)
	if !ok {
		text = value.String()
	}
	L.Push(lua.LString(text))
	return 1
}
