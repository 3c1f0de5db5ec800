// Package floats turns text into floating-point numbers and back, and does arithmetic and column statistics on vectors
// of them. Reading follows C's strtod (https://pubs.opengroup.org/onlinepubs/9699919799/functions/strtod.html) and
// rounds once, to nearest even, at either width.
package floats

import (
	"math"
	"strconv"

	"github.com/sennit/sennit/core/fault"
)

// Vector is a list of numbers: 32 bits wide when F32 is not nil, else 64.
type Vector struct {
	F64 []float64
	F32 []float32
}

// Len returns the number of elements.
func (v Vector) Len() int {
	if v.F32 != nil {
		return len(v.F32)
	}
	return len(v.F64)
}

// Bits returns the width of an element, 32 or 64.
func (v Vector) Bits() int {
	if v.F32 != nil {
		return 32
	}
	return 64
}

// At returns element i, counting from 0.
func (v Vector) At(i int) float64 {
	if v.F32 != nil {
		return float64(v.F32[i])
	}
	return v.F64[i]
}

// Set stores x, rounded to the vector's width, as element i.
func (v Vector) Set(i int, x float64) {
	if v.F32 != nil {
		v.F32[i] = float32(x)
	} else {
		v.F64[i] = x
	}
}

// Slice returns the elements from index from up to but not including to. It shares v's memory.
func (v Vector) Slice(from, to int) Vector {
	if v.F32 != nil {
		return Vector{F32: v.F32[from:to]}
	}
	return Vector{F64: v.F64[from:to]}
}

// Make returns a vector of zeros with the given length and capacity, 32 bits wide if bits is 32 and else 64.
func Make(bits, length, capacity int) Vector {
	if bits == 32 {
		return Vector{F32: make([]float32, length, capacity)}
	}
	return Vector{F64: make([]float64, length, capacity)}
}

func sameLength(a, b Vector) error {
	if a.Len() != b.Len() {
		return fault.New(fault.Mismatch, "the vectors have lengths %d and %d; they must be equally long", a.Len(), b.Len())
	}
	return nil
}

// Dot returns the inner product of a and b, computed in 64 bits.
func Dot(a, b Vector) (float64, error) {
	if err := sameLength(a, b); err != nil {
		return 0, err
	}
	switch {
	case a.F32 != nil && b.F32 != nil:
		return dot(a.F32, b.F32), nil
	case a.F32 != nil:
		return dot(a.F32, b.F64), nil
	case b.F32 != nil:
		return dot(a.F64, b.F32), nil
	}
	return dot(a.F64, b.F64), nil
}

func dot[A, B float32 | float64](a []A, b []B) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		// The outer conversion keeps the compiler from using a fused multiply-add, so every processor gives the same
		// answer.
		sum += float64(float64(x) * float64(b[i]))
	}
	return sum
}

// Norm returns the Euclidean length of v, even where its square is out of range.
func Norm(v Vector) float64 {
	if v.F32 != nil {
		return math.Sqrt(dot(v.F32, v.F32))
	}
	squares := dot(v.F64, v.F64)
	var scale float64 // a power of two, so that scaling is exact
	switch {
	case math.IsInf(squares, 1):
		scale = 0x1p-600
	case squares < 0x1p-900:
		scale = 0x1p600
	default:
		return math.Sqrt(squares)
	}
	squares = 0
	for _, x := range v.F64 {
		x *= scale
		squares += float64(x * x)
	}
	return math.Sqrt(squares) / scale
}

// compensatedSum keeps what each addition rounds away (Knuth's two-sum).
type compensatedSum struct{ rounded, lost float64 }

func (s *compensatedSum) add(x float64) {
	next := s.rounded + x
	taken := next - s.rounded
	s.lost += (s.rounded - (next - taken)) + (x - taken)
	s.rounded = next
}

func (s compensatedSum) value() float64 {
	if !finite(s.lost) {
		return s.rounded
	}
	return s.rounded + s.lost
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Sum returns the total of v's elements, compensating for rounding on the way.
func Sum(v Vector) float64 {
	var sum compensatedSum
	for i := range v.Len() {
		sum.add(v.At(i))
	}
	return sum.value()
}

// Add returns a+b as a new vector, which is 32 bits wide only if both are.
func Add(a, b Vector) (Vector, error) {
	if err := sameLength(a, b); err != nil {
		return Vector{}, err
	}
	sum := Make(max(a.Bits(), b.Bits()), a.Len(), a.Len())
	for i := range a.Len() {
		sum.Set(i, a.At(i)+b.At(i))
	}
	return sum, nil
}

// Scale returns k times v as a new vector of the same width.
func Scale(v Vector, k float64) Vector {
	scaled := Make(v.Bits(), v.Len(), v.Len())
	for i := range v.Len() {
		scaled.Set(i, v.At(i)*k)
	}
	return scaled
}

// Format appends v's elements to dst with sep between them. A positive digits
// prints that many significant digits, as C's %g does. Otherwise each element
// gets the fewest that read back exactly at v's width, in JavaScript's notation.
// The special values are inf, -inf, nan and -0.
func Format(dst []byte, v Vector, sep string, digits int) []byte {
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, sep...)
		}
		switch x := v.At(i); {
		case math.IsNaN(x):
			dst = append(dst, "nan"...)
		case math.IsInf(x, 1):
			dst = append(dst, "inf"...)
		case math.IsInf(x, -1):
			dst = append(dst, "-inf"...)
		case digits > 0:
			const exact = 800 // no float has more digits
			dst = strconv.AppendFloat(dst, x, 'g', min(digits, exact), v.Bits())
		default:
			dst = appendShortest(dst, x, v.Bits())
		}
	}
	return dst
}

func appendShortest(dst []byte, x float64, bits int) []byte {
	low, high := 1e-6, 1e21
	if bits == 32 {
		low, high = float64(float32(low)), float64(float32(high))
	}
	if size := math.Abs(x); size == 0 || low <= size && size < high {
		return strconv.AppendFloat(dst, x, 'f', -1, bits)
	}
	dst = strconv.AppendFloat(dst, x, 'e', -1, bits)
	if n := len(dst); dst[n-3] == '-' && dst[n-2] == '0' { // e-07 becomes e-7
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}
