package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

func (b *Binding) function(L *lua.LState, function *bridge.Function) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		returned := false
		defer func() {
			if !returned {
				b.raiseRecovered(L, recover())
			}
		}()
		result, err := function.Call(b.frame(L))
		returned = true
		if err != nil {
			b.Raise(L, err)
		}
		if result == nil {
			return 0
		}
		L.Push(result.(lua.LValue))
		return 1
	})
}
