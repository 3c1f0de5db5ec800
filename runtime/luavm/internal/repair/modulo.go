package repair

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// moduloByCall mends %, which the engine bases on fmod and Lua 5.1 on floor, so
// that 5.5 % 0.1 is nearly 0.1 and not 0.
func moduloByCall(e *ast.ArithmeticOpExpr) ast.Expr {
	if e.Operator != "%" {
		return e
	}
	return callPlaceholder(e, moduloPlaceholder, single(e.Lhs), single(e.Rhs))
}

func modulo(L *lua.LState) int {
	left, right := L.Get(1), L.Get(2)
	a, leftOK := left.(lua.LNumber)
	b, rightOK := right.(lua.LNumber)
	if leftOK && rightOK {
		// The conversion keeps the compiler from fusing the product into the difference.
		L.Push(a - lua.LNumber(float64(math.Floor(float64(a/b))*float64(b))))
		return 1
	}
	if callMetamethod(L, "__mod", left, right) == nil {
		if leftOK {
			left = right
		}
		L.RaiseError("attempt to perform arithmetic on a %s value", left.Type())
	}
	return 1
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
	L.Push(method)
	L.Push(left)
	L.Push(right)
	L.Call(2, 1)
	return L.Get(-1)
}
