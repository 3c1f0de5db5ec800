package tensor

import (
	"math"
	"math/big"
	"sync"
)

// expConstants serves to split x into n steps and a small rest r, so that exp(x) is a power of two times a short
// series in r. The kernels know the order of the fields.
type expConstants[T float] struct {
	lowest, highest   T // Past these the result is 0 or infinite.
	scale             T // steps in 1
	rounder           T // Adding this leaves n in the last bits, plus twice the bias of an exponent.
	stepHigh, stepLow T // minus a step, in two parts
	series            [8]T
}

// In 32 bits a step is ln 2.
var exp32 = expConstants[float32]{
	-104, 89, math.Log2E, 0x1.8p23 + 2*127, -0x1.62e43p-1, 0x1.62e43p-1 - math.Ln2,
	[...]float32{1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1},
}

// In 64 bits a step is ln 2 / expSteps, and a table has the powers of two between the whole ones. That is Tang's
// method, which keeps the error near half a unit in the last place.
const expSteps = 128

type expTable struct {
	expConstants[float64]
	powers, tails [expSteps]float64 // 2^(i/expSteps) is powers[i] * (1 + tails[i]).
}

var exp64 = sync.OnceValue(func() *expTable {
	const ln2, precision = 0x1.62e42fefa39efp-1, 128
	t := &expTable{expConstants: expConstants[float64]{
		-746, 710, expSteps * math.Log2E, 0x1.8p52 + 2*1023*expSteps, -ln2 / expSteps, (ln2 - math.Ln2) / expSteps,
		[...]float64{1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1},
	}}
	root, power := big.NewFloat(2).SetPrec(precision), big.NewFloat(1).SetPrec(precision)
	for steps := 1; steps < expSteps; steps *= 2 {
		root.Sqrt(root)
	}
	for i := range expSteps {
		t.powers[i], _ = power.Float64()
		rest, _ := new(big.Float).Sub(power, big.NewFloat(t.powers[i])).Float64()
		t.tails[i] = rest / t.powers[i]
		power.Mul(power, root)
	}
	return t
})

// plainExp sets out, which may be values, to their exponentials. Unlike math.Exp, it gives the same bits on every
// processor.
func plainExp[T float](out, values []T) {
	for i, x := range values[:len(out)] {
		if isNarrow[T]() {
			out[i] = T(plainExp32(float32(x)))
		} else {
			out[i] = T(plainExp64(float64(x)))
		}
	}
}

func plainExp32(x float32) float32 {
	c := &exp32
	x = min(max(x, c.lowest), c.highest)
	rounded := fma32(x, c.scale, c.rounder)
	n := rounded - c.rounder
	r := fma32(n, c.stepLow, fma32(n, c.stepHigh, x))
	y := c.series[0]
	for _, term := range c.series[1:] {
		y = fma32(y, r, term)
	}
	// The power of two comes in halves, since the whole may be out of range where the result is not.
	k := math.Float32bits(rounded)
	return y * math.Float32frombits(k/2<<23) * math.Float32frombits((k-k/2)<<23)
}

func plainExp64(x float64) float64 {
	c := exp64()
	x = min(max(x, c.lowest), c.highest)
	rounded := math.FMA(x, c.scale, c.rounder)
	n := rounded - c.rounder
	r := math.FMA(n, c.stepLow, math.FMA(n, c.stepHigh, x))
	y := c.series[1] // The rest is so small that the highest term adds nothing, and the table gives the lowest.
	for _, term := range c.series[2:7] {
		y = math.FMA(y, r, term)
	}
	k, step := math.Float64bits(rounded)/expSteps, math.Float64bits(rounded)%expSteps
	y = math.FMA(math.FMA(y, r, c.tails[step]), c.powers[step], c.powers[step])
	return y * math.Float64frombits(k/2<<52) * math.Float64frombits((k-k/2)<<52)
}
