package repair

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/rounded"
)

// Instruction returns the repaired form of one of goja's instructions, which for most is the stock one.
func Instruction(name string, stock private.Instruction) private.Instruction {
	switch name {
	case "_inc":
		return &count{unary{stock}, +1}
	case "_dec":
		return &count{unary{stock}, -1}
	case "_neg":
		return &unary{stock}
	case "_exp":
		return &exponentiate{stock}
	}
	return stock
}

// unary repairs ++, -- and negation. goja stores a number as an integer or as a float, and its Map, Set and includes
// take the two forms for different values. These operators can leave a whole number as a float: ++ and -- do so for any
// operand but an integer, and negation does for -0. See https://tc39.es/ecma262/#sec-samevaluezero.
type unary struct{ stock private.Instruction }

func (u *unary) Exec(m *private.Machine) {
	m.TopToNumeric()
	u.stock.Exec(m)
	m.TopToNumeric()
}

// count is ++ or --, with a fast path for integers.
type count struct {
	unary
	step int64
}

func (c *count) Exec(m *private.Machine) {
	if !m.Increment(c.step) {
		c.unary.Exec(m)
	}
}

// exponentiate is the operator **. goja uses Go's math.Pow, which multiplies step by step, and so is wrong in the last
// digits for large exponents: https://github.com/golang/go/issues/25270
type exponentiate struct{ stock private.Instruction }

func (e *exponentiate) Exec(m *private.Machine) {
	base, exponent, ok := m.Numbers()
	if !ok {
		m.ToNumeric()
		base, exponent, ok = m.Numbers()
	}
	if ok {
		result := power(base, exponent)
		if m.SetResult(result) {
			return
		}
		// Raising the result to the power of 1 has the stock instruction store it in goja's own form.
		*m.Operand(1), *m.Operand(0) = m.Runtime().ToValue(result), m.Runtime().ToValue(1)
	}
	e.stock.Exec(m)
}

// power is https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate, rounded to the nearest double.
func power(base, exponent float64) float64 {
	if math.Abs(base) == 1 && (math.IsInf(exponent, 0) || math.IsNaN(exponent)) {
		return math.NaN()
	}
	return rounded.Pow(base, exponent)
}

// isExactPower reports whether both sides of ** are whole literals, as in 2 ** 32, and goja's result is exact. Such a
// power can be left for its compiler to fold.
func isExactPower(power *ast.BinaryExpression) bool {
	whole := func(operand ast.Expression) float64 {
		if literal, ok := operand.(*ast.NumberLiteral); ok {
			if value, ok := literal.Value.(int64); ok {
				return float64(value)
			}
		}
		return math.NaN()
	}
	base, exponent := whole(power.Left), whole(power.Right)
	return !math.IsNaN(base+exponent) && (base == 2 || math.Pow(base, exponent) < 1<<53)
}

// repairPow gives Math.pow the same answers as the operator.
func repairPow(vm *goja.Runtime, pow *goja.Object) {
	*private.BodyOf(pow) = func(call goja.FunctionCall) goja.Value {
		base := call.Argument(0).ToNumber().ToFloat()
		return vm.ToValue(power(base, call.Argument(1).ToNumber().ToFloat()))
	}
}
