package compile

import (
	"math"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
)

// decimalLiteral fixes a compiler that reads numbers by Go's rules: 0010 as octal,
// and 1e999 or anything malformed as NaN.
func decimalLiteral(e *ast.NumberExpr) ast.Expr {
	value, ok := interp.ParseNumber(e.Value)
	if !ok {
		panic(&Error{Line: e.Line(), Message: "malformed number near " + fault.Quote(e.Value)})
	}
	if math.IsInf(value, 0) {
		return at(e, &ast.ArithmeticOpExpr{Operator: "/", Lhs: number(e, 1), Rhs: number(e, 0)})
	}
	return number(e, value)
}
