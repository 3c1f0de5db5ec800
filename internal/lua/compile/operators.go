package compile

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/rounded"
)

// The operators that become calls of Go functions: https://www.lua.org/manual/5.1/manual.html#2.5.1 and
// https://www.lua.org/manual/5.1/manual.html#2.5.4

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

// moduloByCall replaces %. The engine bases it on fmod, where Lua 5.1 uses floor, so the engine makes 5.5 % 0.1 nearly
// 0.1, where Lua gives 0.
func moduloByCall(e *ast.ArithmeticOpExpr) ast.Expr {
	if e.Operator != "%" {
		return e
	}
	return callPlaceholder(e, moduloPlaceholder, single(e.Lhs), single(e.Rhs))
}

// powerByCall replaces ^. The engine uses Go's math.Pow, in which 9 ^ 1.5 is not 27.
func powerByCall(e *ast.ArithmeticOpExpr) ast.Expr {
	base, baseKnown := literalValue(e.Lhs)
	exponent, exponentKnown := literalValue(e.Rhs)
	if exponent == 2 || exponent == 0.5 {
		return e // math.Pow is correctly rounded for these, and the engine's own operator is quicker
	}
	if baseKnown && exponentKnown {
		if power := rounded.Pow(base, exponent); power <= math.MaxFloat64 {
			return number(e, power)
		}
	}
	return callPlaceholder(e, powerPlaceholder, single(e.Lhs), single(e.Rhs))
}

// maxOperands keeps a long chain within the engine's registers.
const maxOperands = 100

// concatByCall replaces a chain of .. with one call. The engine's operator writes numbers as Go does (1.2345675e+06,
// +Inf), and has no limit on what it allocates.
func concatByCall(e *ast.StringConcatOpExpr) ast.Expr {
	operands := []ast.Expr{single(e.Lhs), single(e.Rhs)}
	if rest, ok := e.Rhs.(*ast.FuncCallExpr); ok && isPlaceholder(rest.Func, concatPlaceholder) &&
		len(rest.Args) < maxOperands {
		operands = append(operands[:1], rest.Args...)
	}
	return callPlaceholder(e, concatPlaceholder, operands...)
}

// Budget limits the strings that .. builds. A thread's context may implement it, since that is the only way for the
// operator to reach its VM.
type Budget interface {
	// Reserve raises an error in the script if size bytes are too many.
	Reserve(L *lua.LState, size int)
}

// concat works from the right, as Lua does, joining each run of strings and numbers at once.
func concat(L *lua.LState) int {
	for top := L.GetTop(); top > 1; top = L.GetTop() {
		first := top + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		var joined lua.LValue
		if first < top {
			joined = join(L, first, top)
		} else {
			first = top - 1
			joined = concatByMetamethod(L, L.Get(first), L.Get(top))
		}
		L.SetTop(first - 1)
		L.Push(joined)
	}
	return 1
}

func join(L *lua.LState, first, last int) lua.LString {
	pieces, size := make([]string, 0, 8), 0
	for i := first; i <= last; i++ {
		value := L.Get(i)
		piece, ok := value.(lua.LString)
		if !ok {
			piece = lua.LString(interp.FormatNumber(float64(value.(lua.LNumber))))
		}
		pieces, size = append(pieces, string(piece)), size+len(piece)
	}
	if budget, ok := L.Context().(Budget); ok {
		budget.Reserve(L, size)
	}
	return lua.LString(strings.Join(pieces, ""))
}

func concatByMetamethod(L *lua.LState, left, right lua.LValue) lua.LValue {
	result := callMetamethod(L, "__concat", left, right)
	if result == nil {
		if lua.LVCanConvToString(left) {
			left = right
		}
		L.RaiseError("attempt to concatenate a %s value", left.Type())
	}
	return result
}
