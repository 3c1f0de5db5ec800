package rounded

import (
	"math"
	"sync"
)

// halfPi is the sum of its parts, to 160 bits.
var halfPi = [3]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33}

const (
	// Past maxAngle, halfPi has too few bits to reduce an angle, and Go's own reduction is used.
	maxAngle = 1 << 45
	// Below minAngle, sine, tangent and their inverses all round to the angle itself.
	minAngle = 1.0 / (1 << 28)
)

type point struct{ sin, cos wide }

// circle holds the points at the angles i/steps, to just past π/4.
var circle = sync.OnceValue(func() []point {
	table := make([]point, steps*7/8)
	for i := range table {
		sums := taylor(widen(float64(i) / steps))
		table[i] = point{sums[1].minus(sums[3]), sums[0].minus(sums[2])}
	}
	return table
})

func pointAt(angle float64) point {
	quarters := math.RoundToEven(angle * (2 / math.Pi))
	// The first difference is exact, so an angle near a multiple of π/2 keeps its digits.
	first, second := exactProduct(quarters, halfPi[0]), exactProduct(quarters, halfPi[1])
	r := exactSum(angle-first.high, -first.low).minus(widen(second.high)).minus(widen(second.low + quarters*halfPi[2]))
	i := math.RoundToEven(r.high * steps)
	base := circle()[int(math.Abs(i))]
	if i < 0 {
		base.sin = base.sin.negated()
	}
	r = exactSum(r.high-i/steps, r.low)
	square := r.high * r.high
	sin := orderedSum(r.high, r.low-r.high*square*(1.0/6-square*(1.0/120-square*(1.0/5040))))
	cos := orderedSum(1, -square*(1.0/2-square*(1.0/24-square*(1.0/720))))
	p := point{base.sin.times(cos).plus(base.cos.times(sin)), base.cos.times(cos).minus(base.sin.times(sin))}
	for range int64(quarters) & 3 {
		p = point{p.cos, p.sin.negated()}
	}
	return p
}

func isReducible(angle float64) bool {
	return minAngle < math.Abs(angle) && math.Abs(angle) < maxAngle
}

// Sin is the sine.
func Sin(angle float64) float64 {
	if !isReducible(angle) {
		return math.Sin(angle)
	}
	return pointAt(angle).sin.high
}

// Cos is the cosine.
func Cos(angle float64) float64 {
	if !isReducible(angle) {
		return math.Cos(angle)
	}
	return pointAt(angle).cos.high
}

// Tan is the tangent.
func Tan(angle float64) float64 {
	if !isReducible(angle) {
		return math.Tan(angle)
	}
	p := pointAt(angle)
	return p.sin.over(p.cos).high
}

// direction corrects Go's arctangent by the angle that is left between it and (x, y).
func direction(y, x wide) float64 {
	guess := math.Atan2(y.high, x.high)
	if !isReducible(guess) {
		return guess
	}
	p := pointAt(guess)
	return guess + y.times(p.cos).minus(x.times(p.sin)).high/(x.high*p.cos.high+y.high*p.sin.high)
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !isOrdinary(x) || !isOrdinary(y) {
		return math.Atan2(y, x)
	}
	// Scaled, so that no product overflows or loses its low part.
	_, exponent := math.Frexp(max(math.Abs(x), math.Abs(y)))
	if angle := direction(widen(math.Ldexp(y, -exponent)), widen(math.Ldexp(x, -exponent))); math.Abs(angle) > minAngle {
		return math.Copysign(angle, y) // Go loses the sign where y/x underflows
	}
	return y / x
}

// Atan is the arctangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherSide is the square root of 1 - x², for an x inside (-1, 1).
func otherSide(x float64) wide { return exactSum(1, x).times(exactSum(1, -x)).root() }

// Asin is the arcsine.
func Asin(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Asin(x)
	}
	return direction(widen(x), otherSide(x))
}

// Acos is the arccosine.
func Acos(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	return direction(otherSide(x), widen(x))
}
