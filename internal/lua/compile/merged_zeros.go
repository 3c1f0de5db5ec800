package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// negativeZeroByCall fixes a compiler that keeps one constant for 0 and -0, so
// that whichever comes first in a function stands for both.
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
