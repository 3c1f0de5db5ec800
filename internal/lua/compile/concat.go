package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// maxOperands keeps a long chain within the engine's registers.
const maxOperands = 100

// concatByCall fixes the .. operator, which prints numbers as Go does (1.2345675e+06,
// +Inf) and has no limit on what it allocates.
func concatByCall(e *ast.StringConcatOpExpr) ast.Expr {
	operands := []ast.Expr{single(e.Lhs), single(e.Rhs)}
	if rest, ok := e.Rhs.(*ast.FuncCallExpr); ok && isPlaceholder(rest.Func, concatPlaceholder) &&
		len(rest.Args) < maxOperands {
		operands = append(operands[:1], rest.Args...)
	}
	return callPlaceholder(e, concatPlaceholder, operands...)
}

// Budget is a thread's context that limits the strings built on it.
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
