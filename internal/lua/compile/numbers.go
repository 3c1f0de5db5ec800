package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
)

// literalValue returns the value of a number that is written in the source.
func literalValue(expr ast.Expr) (value float64, known bool) {
	if literal, ok := expr.(*ast.NumberExpr); ok {
		return interp.ParseNumber(literal.Value)
	}
	return 0, false
}

// decimalLiteral rewrites a number in a form that the compiler reads correctly. It reads by Go's rules, so 0010 is
// octal, and 1e999 or anything malformed becomes NaN.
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

// negativeZeroByCall replaces a constant -0 with a call. The compiler keeps one constant for both 0 and -0, so
// whichever comes first in a function stands for both.
func negativeZeroByCall(expr ast.Expr) ast.Expr {
	if value, known := foldedValue(expr); known && value == 0 && math.Signbit(value) {
		return callPlaceholder(expr, minusZeroPlaceholder)
	}
	return expr
}

func pushNegativeZero(L *lua.LState) int {
	L.Push(lua.LNumber(math.Copysign(0, -1)))
	return 1
}

// foldedValue returns the constant that the compiler would make of an expression.
func foldedValue(expr ast.Expr) (value float64, known bool) {
	switch e := expr.(type) {
	case *ast.UnaryMinusOpExpr:
		value, known = foldedValue(e.Expr)
		return -value, known
	case *ast.ArithmeticOpExpr:
		right, known := foldedValue(e.Rhs)
		if !known {
			return 0, false
		}
		left, known := foldedValue(e.Lhs)
		switch e.Operator {
		case "+":
			return left + right, known
		case "-":
			return left - right, known
		case "*":
			return left * right, known
		case "/":
			return left / right, known
		case "^":
			return math.Pow(left, right), known
		}
	}
	return literalValue(expr)
}
