package compile

import (
	"math"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/rounded"
)

// powerByCall fixes ^, which the engine takes from Go, where 9 ^ 1.5 is not 27.
func powerByCall(e *ast.ArithmeticOpExpr) ast.Expr {
	base, baseKnown := literalValue(e.Lhs)
	exponent, exponentKnown := literalValue(e.Rhs)
	if exponent == 2 || exponent == 0.5 {
		return e // Go rounds these once, and the engine's own operator is quicker
	}
	if baseKnown && exponentKnown {
		if power := rounded.Pow(base, exponent); power <= math.MaxFloat64 {
			return number(e, power)
		}
	}
	return callPlaceholder(e, powerPlaceholder, single(e.Lhs), single(e.Rhs))
}

func literalValue(expr ast.Expr) (value float64, known bool) {
	if literal, ok := expr.(*ast.NumberExpr); ok {
		return interp.ParseNumber(literal.Value)
	}
	return 0, false
}
