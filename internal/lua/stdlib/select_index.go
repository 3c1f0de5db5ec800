package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// selectArguments is select, which also takes its index as a string of digits.
func selectArguments(L *lua.LState) int {
	count := L.GetTop() - 1
	if text, ok := L.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return pushNumber(L, float64(count))
	}
	index := Integer(L, 1)
	if index < 0 {
		index += count + 1
	}
	if index < 1 {
		Refuse(L, 1, "index out of range")
	}
	return max(0, count-index+1)
}
