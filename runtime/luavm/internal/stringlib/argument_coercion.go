package stringlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luanumber"
)

// The engine refuses numeric strings where an integer is wanted, and spells numbers as Go does.

func asString(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		return luanumber.Format(float64(value)), true
	}
	return "", false
}

func stringArgument(L *lua.LState, n int) string {
	text, ok := asString(L.Get(n))
	if !ok {
		typeError(L, n, "string")
	}
	return text
}

func numberArgument(L *lua.LState, n int) float64 {
	switch value := L.Get(n).(type) {
	case lua.LNumber:
		return float64(value)
	case lua.LString:
		if number, ok := luanumber.Parse(beforeZero(string(value))); ok {
			return number
		}
	}
	typeError(L, n, "number")
	return 0
}

// integerArgument reads a count or a position. C leaves the conversion of a huge
// number undefined; here it stays huge, with room to add to it.
func integerArgument(L *lua.LState, n int) int {
	const huge = math.MaxInt / 2
	number := numberArgument(L, n)
	if math.IsNaN(number) {
		return -huge
	}
	return int(max(-huge, min(number, huge)))
}

func optionalInteger(L *lua.LState, n, absent int) int {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return integerArgument(L, n)
}

func length(L *lua.LState) int {
	L.Push(lua.LNumber(len(stringArgument(L, 1))))
	return 1
}
