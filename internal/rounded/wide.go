// Package rounded has elementary functions that give the double nearest to the true
// result, as glibc's nearly always do. Go's can be several doubles away: its 9^1.5 is
// not 27, and most of its powers of ten are not the literals.
//
// Each works to about 68 bits and rounds once, so only a result that is almost
// exactly between two doubles can go the wrong way.
package rounded

import "math"

// wide is a double-double: the number high + low, where high is that sum rounded to a double.
type wide struct{ high, low float64 }

func widen(x float64) wide { return wide{x, 0} }

// exactSum returns a + b with its rounding error, by the algorithm known as TwoSum.
func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for an a that is zero, or no smaller than b.
func orderedSum(a, b float64) wide {
	sum := a + b
	return wide{sum, b - (sum - a)}
}

func exactProduct(a, b float64) wide {
	product := float64(a * b) // the conversion keeps it from being fused into a later sum
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return orderedSum(sum.high, sum.low+(a.low+b.low))
}

func (a wide) minus(b wide) wide { return a.plus(b.negated()) }

func (a wide) times(b wide) wide {
	product := exactProduct(a.high, b.high)
	return orderedSum(product.high, product.low+(a.high*b.low+a.low*b.high))
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return orderedSum(quotient, (math.FMA(-quotient, b.high, a.high)+a.low-quotient*b.low)/b.high)
}

func (a wide) root() wide {
	root := math.Sqrt(a.high)
	return orderedSum(root, (math.FMA(-root, root, a.high)+a.low)/(2*root))
}

// taylor returns the terms x^n/n! added up in four sums, by n modulo 4. It is slow, and fills tables.
func taylor(x wide) (sums [4]wide) {
	term := widen(1)
	for n := range 32 {
		sums[n%4] = sums[n%4].plus(term)
		term = term.times(x).over(widen(float64(n + 1)))
	}
	return sums
}
