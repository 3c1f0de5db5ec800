package tensor

import (
	"math"
	"unsafe"

	"github.com/sennit/sennit/core/floats"
)

func isNarrow[T float]() bool { return unsafe.Sizeof(T(0)) == 4 }

// valuesAs returns the values if they are of type T, and else nil.
func valuesAs[T float](v floats.Vector) []T {
	if values, ok := any(&v.F32).(*[]T); ok {
		return *values
	}
	return *any(&v.F64).(*[]T)
}

// operator is arithmetic that has a kernel. The kernels know these by their numbers.
type operator int

const (
	opAdd operator = iota
	opSub
	opMul
	opDiv
	opNeg // This and the rest ignore their second operand.
	opAbs
	opSqrt
)

// operate fills out, which may be one of the operands.
func operate[T float](op operator, out, a, b []T) {
	if done := operateVectors(op, out, a, b); done < len(out) {
		plainOperate(op, out[done:], a[done:], b[done:])
	}
}

func plainOperate[T float](op operator, out, a, b []T) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case opAdd:
		for i, x := range a {
			out[i] = x + b[i]
		}
	case opSub:
		for i, x := range a {
			out[i] = x - b[i]
		}
	case opMul:
		for i, x := range a {
			out[i] = x * b[i]
		}
	case opDiv:
		for i, x := range a {
			out[i] = x / b[i]
		}
	case opNeg:
		for i, x := range a {
			out[i] = -x
		}
	case opAbs:
		for i, x := range a {
			out[i] = T(math.Abs(float64(x)))
		}
	case opSqrt:
		for i, x := range a {
			out[i] = T(math.Sqrt(float64(x)))
		}
	}
}

// convert fills to with the first values of from, at either width.
func convert[To, From float](to []To, from []From) {
	if same, ok := any(&from).(*[]To); ok {
		copy(to, (*same)[:len(to)])
		return
	}
	for i := convertVectors(to, from); i < len(to); i++ {
		to[i] = To(from[i])
	}
}

func fill[T float](values []T, x T) {
	for ; len(values) >= 4; values = values[4:] {
		values[0], values[1], values[2], values[3] = x, x, x, x
	}
	for i := range values {
		values[i] = x
	}
}

// stretch fills to with each value of from so many times over, but for the first few copies, which it skips.
func stretch[To, From float](to []To, from []From, skipped, times int) {
	const head = 64 // Past this many, copying is quicker.
	for i, count := 0, times-skipped; len(to) > 0; i, count = i+1, times {
		run := to[:min(count, len(to))]
		fill(run[:min(head, len(run))], To(from[i]))
		repeat(run, head)
		to = to[len(run):]
	}
}

// repeat fills values with copies of the first count.
func repeat[T float](values []T, count int) {
	for ; count < len(values); count *= 2 {
		copy(values[count:], values[:count])
	}
}
