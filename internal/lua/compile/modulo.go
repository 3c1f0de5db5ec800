package compile

import "github.com/yuin/gopher-lua/ast"

// moduloByCall fixes %, which the engine bases on fmod and Lua 5.1 on floor, so
// that 5.5 % 0.1 is nearly 0.1 and not 0.
func moduloByCall(e *ast.ArithmeticOpExpr) ast.Expr {
	if e.Operator != "%" {
		return e
	}
	return callPlaceholder(e, moduloPlaceholder, single(e.Lhs), single(e.Rhs))
}
