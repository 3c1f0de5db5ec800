package repair

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/rounded"
)

// Instruction returns the form of one of goja's instructions that gives the language's answers.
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

// unary is an operator that goja can leave with a whole number in the form of a fraction, which equals no key of a
// Map and no item for includes. It does so for ++ and -- on anything but an integer, and for the negative of -0.
type unary struct{ stock private.Instruction }

func (u *unary) Exec(m *private.Machine) {
	m.TopToNumeric()
	u.stock.Exec(m)
	m.TopToNumeric()
}

type count struct {
	unary
	step int64
}

func (c *count) Exec(m *private.Machine) {
	if !m.Increment(c.step) {
		c.unary.Exec(m)
	}
}

// exponentiate is **. Go's Pow multiplies step by step, and so is off by several digits for large exponents.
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
		*m.Operand(1), *m.Operand(0) = m.Runtime().ToValue(result), m.Runtime().ToValue(1)
	}
	e.stock.Exec(m)
}

// power is Number::exponentiate of ECMA-262, rounded to the nearest double.
func power(base, exponent float64) float64 {
	if math.Abs(base) == 1 && (math.IsInf(exponent, 0) || math.IsNaN(exponent)) {
		return math.NaN()
	}
	return rounded.Pow(base, exponent)
}

// isExactPower is true if both sides of ** are literals, as in 2 ** 32, and goja gets it right as it compiles.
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

func repairPow(vm *goja.Runtime, pow *goja.Object) {
	*private.BodyOf(pow) = func(call goja.FunctionCall) goja.Value {
		base := call.Argument(0).ToNumber().ToFloat()
		return vm.ToValue(power(base, call.Argument(1).ToNumber().ToFloat()))
	}
}
