package rounded

import (
	"math"
	"math/bits"
	"sync"
)

// steps is how many entries the tables have for each unit of their argument. What is left after a lookup is then so
// small that all terms of its series but the first can be plain doubles.
const steps = 256

var (
	ln2    = wide{math.Ln2, 2.3190468138462996e-17}
	log10E = wide{math.Log10E, 1.098319650216765e-17}
)

// powersOfTwo holds 2^(i/steps).
var powersOfTwo = sync.OnceValue(func() *[steps]wide {
	var table [steps]wide
	for i := range table {
		sums := taylor(ln2.times(widen(float64(i) / steps)))
		table[i] = sums[0].plus(sums[1]).plus(sums[2]).plus(sums[3])
	}
	return &table
})

// Logarithms are taken between 3/4 and 3/2, so that one near 1 does not cancel against ln 2.
const firstLogarithm, lastLogarithm = steps * 3 / 4, steps * 3 / 2

// logarithms holds ln(i/steps), each built on its neighbour towards 1.
var logarithms = sync.OnceValue(func() *[lastLogarithm + 1]wide {
	var table [lastLogarithm + 1]wide
	rise := func(i int) (sum wide) { // ln((i+1)/i), which is 2 atanh(1/(2i+1))
		ratio := widen(1).over(widen(float64(2*i + 1)))
		for n, power := 1.0, ratio; n < 14; n, power = n+2, power.times(ratio).times(ratio) {
			sum = sum.plus(power.over(widen(n / 2)))
		}
		return sum
	}
	for i := steps; i < lastLogarithm; i++ {
		table[i+1] = table[i].plus(rise(i))
	}
	for i := steps - 1; i >= firstLogarithm; i-- {
		table[i] = table[i+1].minus(rise(i))
	}
	return &table
})

func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// log takes a positive, finite x.
func log(x float64) wide {
	fraction, exponent := math.Frexp(x)
	if fraction < 0.75 {
		fraction, exponent = 2*fraction, exponent-1
	}
	i := int(fraction*steps + 0.5)
	nearest := float64(i) / steps
	s := widen(2 * (fraction - nearest)).over(exactSum(fraction, nearest))
	square := s.high * s.high
	rest := orderedSum(s.high, s.low+s.high*square*(1.0/12+square*(1.0/80+square*(1.0/448))))
	return ln2.times(widen(float64(exponent))).plus(logarithms()[i]).plus(rest)
}

func exp(x wide) float64 {
	if !(math.Abs(x.high) < 750) {
		return math.Exp(x.high) // zero, infinity or NaN
	}
	count := math.RoundToEven(x.high * (steps / math.Ln2))
	r := x.minus(ln2.times(widen(count / steps)))
	h := r.high
	rise := orderedSum(h, r.low+h*h*(1.0/2+h*(1.0/6+h*(1.0/24+h*(1.0/120+h*(1.0/720))))))
	base := powersOfTwo()[int(count)&(steps-1)]
	return scale(base.plus(base.times(rise)), int(math.Floor(count/steps)))
}

// scale rounds x times 2^exponent only once, even where the result is subnormal.
func scale(x wide, exponent int) float64 {
	const leastNormal = -1022
	if exponent <= leastNormal {
		if floor := math.Ldexp(1, leastNormal-exponent); x.high < floor {
			x.high = x.plus(widen(floor)).high - floor
		}
	}
	return math.Ldexp(x.high, exponent)
}

// Exp is e^x.
func Exp(x float64) float64 { return exp(widen(x)) }

// Log is the natural logarithm.
func Log(x float64) float64 {
	if x < 0 || !isOrdinary(x) {
		return math.Log(x)
	}
	return log(x).high
}

// Log10 is the decimal logarithm.
func Log10(x float64) float64 {
	if x < 0 || !isOrdinary(x) {
		return math.Log10(x)
	}
	return log(x).times(log10E).high
}

// Pow is x^y, with C's special cases.
func Pow(x, y float64) float64 {
	const alwaysOutOfRange = 1 << 63 // for any x but 1 and -1
	switch {
	case y == 2:
		return x * x
	case !isOrdinary(x) || !(math.Abs(y) < alwaysOutOfRange) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	}
	size, ok := wholePower(math.Abs(x), y)
	if !ok {
		size = exp(log(math.Abs(x)).times(widen(y)))
	}
	if x < 0 && int64(y)%2 != 0 {
		return -size
	}
	return size
}

// wholePower multiplies whole numbers out, if the odd part of the result fits in 64 bits. That is quicker, and
// settles a result such as 3^34, which lies halfway between two doubles.
func wholePower(x, y float64) (power float64, ok bool) {
	const wordBits = 64
	if x >= 1<<53 || x != math.Trunc(x) || y < 0 || y > wordBits || y != math.Trunc(y) {
		return 0, false
	}
	twos := bits.TrailingZeros64(uint64(x))
	odd, product := uint64(x)>>twos, uint64(1)
	for range int(y) {
		var overflow uint64
		if overflow, product = bits.Mul64(product, odd); overflow != 0 {
			return 0, false
		}
	}
	return math.Ldexp(float64(product), twos*int(y)), true
}
