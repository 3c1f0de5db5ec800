package private

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// An instruction of ours that wraps a stock one costs an extra call. For ordinary numbers, doing the arithmetic here
// and skipping the stock instruction wins that time back.

// numberTypes holds the method table of each of goja's number types, which identifies the type in an interface value.
// checkNumbers sets it.
var numberTypes struct{ integer, float, bigInt unsafe.Pointer }

// negatives saves an allocation for a small negative number, as Go itself does for a small positive one.
// checkNumbers fills it.
var negatives [257]any

// maxWhole is the greatest number that goja keeps as an integer.
const maxWhole = 1 << 53

func numberIn(value *goja.Value) (_ float64, ok bool) {
	switch held := wordsOf(value); held.methods {
	case numberTypes.integer:
		return float64(*(*int64)(held.data)), true
	case numberTypes.float:
		return *(*float64)(held.data), true
	}
	return 0, false
}

// Numbers returns the two operands on top of the stack, if both are ordinary numbers.
func (m *Machine) Numbers() (left, right float64, ok bool) {
	operands := m.stack[m.sp-2 : m.sp]
	left, leftOK := numberIn(&operands[0])
	right, rightOK := numberIn(&operands[1])
	return left, right, leftOK && rightOK
}

// Integers is like Numbers, for two operands that goja keeps as integers.
func (m *Machine) Integers() (left, right int64, ok bool) {
	a, b := wordsOf(m.Operand(1)), wordsOf(m.Operand(0))
	if a.methods != numberTypes.integer || b.methods != numberTypes.integer {
		return 0, 0, false
	}
	return *(*int64)(a.data), *(*int64)(b.data), true
}

// TopIsNumber reports whether the operand on top of the stack is an ordinary number.
func (m *Machine) TopIsNumber() bool {
	methods := wordsOf(m.Operand(0)).methods
	return methods == numberTypes.integer || methods == numberTypes.float
}

// SetResult finishes an instruction by replacing its two operands with a number. It does nothing and returns false for
// a result that the stock instruction might represent differently: -0, NaN, or a magnitude of 2^53 or more.
func (m *Machine) SetResult(result float64) bool {
	made := Number(result)
	if made == nil {
		return false
	}
	*m.Operand(1) = made
	m.sp--
	m.pc++
	return true
}

// Number is vm.ToValue with at most one allocation. It returns nil for the numbers that SetResult refuses.
func Number(result float64) (made goja.Value) {
	if !(math.Abs(result) < maxWhole) || result == 0 && math.Signbit(result) {
		return nil
	}
	var boxed any
	methods := numberTypes.integer
	switch whole := int64(result); {
	case float64(whole) != result:
		boxed, methods = result, numberTypes.float
	case whole < 0 && -whole < int64(len(negatives)):
		boxed = negatives[-whole]
	default:
		boxed = whole
	}
	*wordsOf(&made) = words{methods, (*words)(unsafe.Pointer(&boxed)).data}
	return made
}

// BigIntOf returns a BigInt's value, which must not be changed, or nil for anything else. Export would copy it.
func BigIntOf(value goja.Value) *big.Int {
	if held := wordsOf(&value); held.methods == numberTypes.bigInt {
		return (*big.Int)(held.data)
	}
	return nil
}

func checkNumbers(vm *goja.Runtime) error {
	integer, float, bigInt := vm.ToValue(int64(maxWhole-1)), vm.ToValue(0.5), vm.ToValue(big.NewInt(1))
	if reflect.TypeOf(integer).Kind() != reflect.Int64 || reflect.TypeOf(float).Kind() != reflect.Float64 ||
		reflect.TypeOf(vm.ToValue(2.0)) != reflect.TypeOf(integer) ||
		!reflect.TypeOf(bigInt).ConvertibleTo(reflect.TypeFor[*big.Int]()) {
		return errors.New("it keeps numbers in another way")
	}
	numberTypes.integer, numberTypes.float = wordsOf(&integer).methods, wordsOf(&float).methods
	numberTypes.bigInt = wordsOf(&bigInt).methods
	for i := range negatives {
		negatives[i] = int64(-i)
	}
	return nil
}

// Increment finishes an instruction by adding step to the operand on top of the stack. It does nothing and returns
// false unless both the operand and the sum are integers.
func (m *Machine) Increment(step int64) bool {
	operand := wordsOf(m.Operand(0))
	if operand.methods != numberTypes.integer {
		return false
	}
	sum := *(*int64)(operand.data) + step
	if sum < -maxWhole || sum > maxWhole {
		return false
	}
	var boxed any = sum
	operand.data = (*words)(unsafe.Pointer(&boxed)).data
	m.pc++
	return true
}

// TopToNumeric converts the operand on top of the stack to a number or a BigInt. That also turns a whole float into an
// integer, which is the only form in which goja's Map, Set and includes find it.
func (m *Machine) TopToNumeric() {
	toNumeric.Exec(m)
	m.pc--
}
