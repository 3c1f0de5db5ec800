package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/internal/rounded"
)

// stringArithmetic goes into the strings' metatable, where the engine looks before
// it converts a string by Go's rules, under which "010" is 8 and "1_0" is 10.
var stringArithmetic = map[string]lua.LGFunction{
	"__add": arithmetic("__add", func(a, b float64) float64 { return a + b }),
	"__sub": arithmetic("__sub", func(a, b float64) float64 { return a - b }),
	"__mul": arithmetic("__mul", func(a, b float64) float64 { return a * b }),
	"__div": arithmetic("__div", func(a, b float64) float64 { return a / b }),
	"__mod": arithmetic("__mod", interp.Modulo),
	"__pow": arithmetic("__pow", rounded.Pow),
	"__unm": arithmetic("__unm", func(a, _ float64) float64 { return -a }),
}

func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		left, right := L.Get(1), L.Get(max(L.GetTop(), 1))
		a, leftOK := stdlib.AsNumber(left)
		b, rightOK := stdlib.AsNumber(right)
		if leftOK && rightOK {
			L.Push(lua.LNumber(operate(a, b)))
			return 1
		}
		if method := L.GetMetaField(right, event); method != lua.LNil && right.Type() != lua.LTString {
			L.Insert(method, 1)
			L.Call(2, 1)
			return 1
		}
		if leftOK {
			left = right
		}
		L.RaiseError("attempt to perform arithmetic on a %s value", left.Type())
		return 0
	}
}
