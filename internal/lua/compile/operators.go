package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// arithmetic makes the function that stands in for a binary operator.
func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		left, right := L.Get(1), L.Get(2)
		a, leftOK := left.(lua.LNumber)
		b, rightOK := right.(lua.LNumber)
		if leftOK && rightOK {
			L.Push(lua.LNumber(operate(float64(a), float64(b))))
		} else if callMetamethod(L, event, left, right) == nil {
			if leftOK {
				left = right
			}
			L.RaiseError("attempt to perform arithmetic on a %s value", left.Type())
		}
		return 1
	}
}

// callMetamethod pushes and returns the result, or returns nil if neither operand has the method.
func callMetamethod(L *lua.LState, event string, left, right lua.LValue) lua.LValue {
	method := L.GetMetaField(left, event)
	if method == lua.LNil {
		method = L.GetMetaField(right, event)
	}
	if method == lua.LNil {
		return nil
	}
	L.Push(interp.CallAsOperator(L, method, left, right))
	return L.Get(-1)
}
