package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
)

func pushNumber(L *lua.LState, number float64) int {
	L.Push(lua.LNumber(number))
	return 1
}

// pollAt polls on a few of the steps of a loop.
func pollAt(L *lua.LState, step int) {
	if step%2048 == 0 {
		Poll(L)
	}
}

func (l CoreLimits) checkSize(L *lua.LState, function string, size int) {
	if l.MaxBytes > 0 && size > l.MaxBytes {
		l.Raise(L, fault.New(fault.Limit, "the result of `%s` would pass the limit of %d bytes; build it in smaller parts",
			function, l.MaxBytes))
	}
}
