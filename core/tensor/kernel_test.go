package tensor

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sennit/sennit/core/floats"
)

var oddValues = []float64{
	math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 5e-324, -1e-310, 1e-45, -1e-40, math.MaxFloat32,
	-math.MaxFloat32, math.MaxFloat64, -math.MaxFloat64, 88.72, 88.73, -87.4, -103.9, -104, 709.78, 709.79, -708.5, -745.1,
	-745.2,
}

// mixedValues returns ordinary values, of which about one in rarity is odd instead.
func mixedValues[T float](r *rand.Rand, count, rarity int) []T {
	values := make([]T, count)
	for i := range values {
		if values[i] = T(r.NormFloat64() * 30); r.IntN(rarity) == 0 {
			values[i] = T(oddValues[r.IntN(len(oddValues))])
		}
	}
	return values
}

func checkSame[T float](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range want {
		x, y := float64(got[i]), float64(want[i])
		if math.Float64bits(x) != math.Float64bits(y) && !(math.IsNaN(x) && math.IsNaN(y)) {
			t.Fatalf("%s gives %v at %d of %d, want %v", what, x, i, len(want), y)
		}
	}
}

func TestVectorKernelsAgreeWithTheirTwins(t *testing.T) {
	t.Run("32 bits", checkTwins[float32, float64])
	t.Run("64 bits", checkTwins[float64, float32])
}

func checkTwins[T, Other float](t *testing.T) {
	r := rand.New(rand.NewPCG(11, 11))
	fast, plain := new(foldSpace), new(foldSpace)
	for round := range 420 {
		count, rarity := round%70, []int{1, 10, 1000}[round/70%3]
		a, b, others := mixedValues[T](r, count, rarity), mixedValues[T](r, count, rarity), mixedValues[Other](r, count, 3)
		got := mixedValues[T](r, count+8, rarity) // The last few must stay as they are.
		want := slices.Clone(got)
		for op := range opSqrt + 1 {
			operate(op, got[:count], a, b)
			plainOperate(op, want[:count], a, b)
			checkSame(t, fmt.Sprint("operator ", op), got, want)
		}
		exponentiate(got[:count], a)
		plainExp(want[:count], a)
		checkSame(t, "exp", got, want)
		convert(got[:count], others)
		for i, x := range others {
			want[i] = T(x)
		}
		checkSame(t, "convert", got, want)

		g := grid{1 + r.IntN(9), count + r.IntN(3), count, 1}
		if r.IntN(2) == 0 {
			g.stride, g.step = 1, g.rows
		}
		copy(fast.centres[:], mixedValues[float64](r, count, 100))
		for op := range foldGreatest + 1 {
			fast.reset(op, count)
			*plain = *fast
			for range 2 {
				table := mixedValues[T](r, g.rows*(count+2), rarity)
				foldTable(op, fast, table, g)
				plainFold(op, plain, table, g, 0)
			}
			checkSame(t, fmt.Sprint("fold ", op), fast.totals[:], plain.totals[:])
			checkSame(t, fmt.Sprint("the loss of fold ", op), fast.lost[:], plain.lost[:])
		}

		depth, stride := count+1, patchColumns[T]()+r.IntN(3)
		left, right := mixedValues[T](r, patchRows*tileDepth, rarity), mixedValues[T](r, depth*patchColumns[T](), rarity)
		sums := mixedValues[float64](r, patchRows*stride, rarity)
		plainSums := slices.Clone(sums)
		multiplyPatch(sums, stride, left, right, depth)
		plainMultiplyPatch(plainSums, stride, left, right, depth)
		checkSame(t, "multiplyPatch", sums, plainSums)
	}
}

func TestFMA32RoundsOnce(t *testing.T) {
	// The product is half way between two 32-bit values, and the addend too small to show in 64 bits.
	// The factor comes from a call, since on arm64 the compiler rounds a product of constants before it fuses.
	x := math.Nextafter32(1+0x1p-12-0x1p-23, 2)
	got := []float32{fma32(x, x, 0x1p-80), fma32(x, x, -0x1p-80), fma32(-x, x, -0x1p-80), fma32(x, x, 0)}
	checkSame(t, "fma32", got, []float32{1 + 0x1p-11 + 0x1p-23, 1 + 0x1p-11, -1 - 0x1p-11 - 0x1p-23, 1 + 0x1p-11})
}

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(160) }

// preciseExp sums the series for a small fraction of x, and squares that back.
func preciseExp(x float64) *big.Float {
	const halvings = 20
	sum, term := precise(1), precise(1)
	for n := 1.0; n < 12; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, precise(x/(1<<halvings))), precise(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// NumPy's own tests allow its exp 3 units in the last place in 32 bits, and 1 in 64.
func TestExpIsAccurate(t *testing.T) {
	r := rand.New(rand.NewPCG(12, 12))
	for _, c := range []struct {
		digits, leastUnit int
		from, to, most    float64
	}{{24, -149, -104, 88.7, 1}, {53, -1074, -708, 709.7, 0.52}, {53, -1074, -746, -708, 0.76}} {
		for i := range 4000 {
			x := c.from + r.Float64()*(c.to-c.from)
			if i%2 == 0 && c.to > 0 {
				x /= 100
			}
			wide, narrow := []float64{x}, []float32{float32(x)}
			if exponentiate(wide, wide); c.digits == 24 {
				exponentiate(narrow, narrow)
				x, wide[0] = float64(float32(x)), float64(narrow[0])
			}
			want, miss := preciseExp(x), precise(wide[0])
			unit := max(want.MantExp(nil)-c.digits, c.leastUnit)
			if units, _ := miss.SetMantExp(miss.Sub(miss, want), -unit).Float64(); math.Abs(units) > c.most {
				t.Fatalf("exp(%v) with %d digits is off by %v units", x, c.digits, units)
			}
		}
	}
	ends := []float64{math.NaN(), math.Inf(-1), -1e30, 0, 1e-40, 710, math.Inf(1)}
	want := []float64{math.NaN(), 0, 0, 1, 1, math.Inf(1), math.Inf(1)}
	narrow := make([]float32, len(ends))
	convert(narrow, ends)
	exponentiate(narrow, narrow)
	exponentiate(ends, ends)
	checkSame(t, "exp", ends, want)
	convert(ends, narrow)
	checkSame(t, "exp in 32 bits", ends, want)
}

func TestSlabsAgreeWithTallies(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(13, 13)), t.Context()
	for _, sizes := range [][3]int{
		{3, 1000, 1}, {1, 20011, 1}, {2, 333, 3}, {2, 35, 129}, {2, 35, 130}, {2, 19, foldWidth + 21}, {3, 1, 5},
		{3001, 3, 1}, {43, 511, 1}, {1, 40, 1},
	} {
		for round := range 4 {
			along := Axis{Name: "b", Size: sizes[1]}
			a := randomTensor(r, 32<<(round%2), Axis{Name: "a", Size: sizes[0]}, along, Axis{Name: "c", Size: sizes[2]})
			for range round / 2 * 9 {
				a.Values().Set(r.IntN(a.Values().Len()), oddValues[r.IntN(9)])
			}
			l, _ := lanesOf(a.axes, func(position int) bool { return position == 1 })
			l.values = a.Values()
			for _, nan := range []NaNPolicy{SpreadNaN, SkipNaN} {
				check := func(got *Tensor, add func(*tally, []float64), result func(*tally) float64) {
					t.Helper()
					err := l.tally(ctx, nan, add, func(first int, tallies []tally, _ []float64) {
						for i := range tallies {
							if x, want := got.Values().At(first+i), result(&tallies[i]); !near(x, want, a.Bits()) {
								t.Errorf("lane %d of %v gives %v, want %v", first+i, sizes, x, want)
							}
						}
					})
					if err != nil || t.Failed() {
						t.Fatal(err)
					}
				}
				check(must(a.Sum(ctx, nan, "b")), addToSum, (*tally).sum)
				check(must(a.Mean(ctx, nan, "b")), addToSum, (*tally).average)
				check(must(a.Std(ctx, nan, "b")), addToSpread, (*tally).deviation)
				check(must(a.Min(ctx, nan, "b")), addToLeast, (*tally).extremeValue)
				check(must(a.Max(ctx, nan, "b")), addToGreatest, (*tally).extremeValue)
				check(must(a.Norm(ctx, nan, "b")), addToLength, (*tally).length)
			}
			powers := must(must(a.Sub(ctx, must(a.Max(ctx, SpreadNaN, "b")))).Exp(ctx))
			want, got := must(powers.Div(ctx, must(powers.Sum(ctx, SpreadNaN, "b")))), must(a.Softmax(ctx, "b"))
			checkSame(t, "Softmax", got.Values().F32, want.Values().F32)
			checkSame(t, "Softmax", got.Values().F64, want.Values().F64)
		}
	}
}

func TestLongSumsKeepTheirDigits(t *testing.T) {
	const count = 100_003
	ctx, x := t.Context(), Axis{Name: "x", Size: count}
	for _, bits := range []int{32, 64} {
		onesAlong := func(a Axis) *Tensor { return must(must(New(floats.Make(bits, a.Size, a.Size), a)).Exp(ctx)) }
		tenth := Scalar(0.1, bits)
		ones := onesAlong(x)
		tenths, sum := must(ones.Mul(ctx, tenth)), must(tenth.Mul(ctx, Scalar(count, bits)))
		checkSame(t, "Sum and Std",
			[]float64{must(must(tenths.Sum(ctx, SpreadNaN)).Item()), must(must(tenths.Std(ctx, SpreadNaN)).Item())},
			[]float64{must(sum.Item()), 0})

		// Adding all of these terms in 32 bits would be off in the fourth digit.
		left := must(onesAlong(Axis{Name: "M", Size: 4}).Mul(ctx, tenths))
		right := must(onesAlong(Axis{Name: "N", Size: 4}).Mul(ctx, ones))
		got := must(left.Contract(ctx, right, "x")).Values().At(0)
		if want := must(sum.Item()); math.Abs(got-want) > 3e-6*want {
			t.Errorf("a contraction in %d bits gives %v, want %v", bits, got, want)
		}
	}
}
