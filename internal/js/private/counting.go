package private

import "unsafe"

// Count ends an instruction by adding a step to the operand on top of the stack. It does nothing and gives false
// unless both that and the sum are integers.
func (m *Machine) Count(step int64) bool {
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

// TopToNumeric converts the operand on top of the stack to a number or a BigInt. That also gives a whole number
// the one form in which goja's Map, Set and includes know it.
func (m *Machine) TopToNumeric() {
	toNumeric.Exec(m)
	m.pc--
}
