package tensor

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// spelledTensor has a letter for each name, and its values as text.
type spelledTensor struct {
	Names, Values string
	Shape         []int
	Bits          int
}

func (s spelledTensor) tensor() *Tensor {
	var axes []Axis
	for i, size := range s.Shape {
		axes = append(axes, Axis{Name: s.Names[i : i+1], Size: size})
	}
	words := strings.Fields(s.Values)
	values := floats.Make(s.Bits, len(words), len(words))
	for i, word := range words {
		values.Set(i, must(strconv.ParseFloat(word, 64)))
	}
	return must(New(values, axes...))
}

// testdata/masks.py writes the cases.
func TestMasksAndPositionsAgreeWithNumPy(t *testing.T) {
	comparisons := map[string]func(*Tensor, context.Context, *Tensor) (*Tensor, error){
		"gt": (*Tensor).Gt, "ge": (*Tensor).Ge, "lt": (*Tensor).Lt, "le": (*Tensor).Le, "eq": (*Tensor).Eq,
		"maximum": (*Tensor).Maximum, "minimum": (*Tensor).Minimum,
	}
	ctx := t.Context()
	for line := range bytes.Lines(must(os.ReadFile("testdata/masks.jsonl"))) {
		c := decoded[struct {
			Op, Dim  string
			Q        float64
			Operands []spelledTensor
			Want     spelledTensor
		}](line)
		var got *Tensor
		switch first := c.Operands[0].tensor(); c.Op {
		case "where":
			got = must(first.Where(ctx, c.Operands[1].tensor(), c.Operands[2].tensor()))
		case "tanh":
			got = must(first.Tanh(ctx))
		case "argmax":
			got = must(first.Argmax(ctx, c.Dim))
		case "argmin":
			got = must(first.Argmin(ctx, c.Dim))
		case "quantile":
			got = must(first.Quantile(ctx, c.Dim, c.Q))
		default:
			got = must(comparisons[c.Op](first, ctx, c.Operands[1].tensor()))
		}
		want := c.Want.tensor()
		if describe(got.axes) != describe(want.axes) || got.Bits() != want.Bits() {
			t.Fatalf("%sgives %s", line, got)
		}
		checkEach(t, string(line), got, func(p point) float64 { return valueAt(want, p) })
	}
}

// withTies rounds the values, and at times makes a few of them NaN.
func withTies(r *rand.Rand, bits int, axes ...Axis) *Tensor {
	made := randomTensor(r, bits, axes...)
	values, scale, hasNaN := made.Values(), float64(int(1)<<r.IntN(12)), r.IntN(4) == 0
	for i := range values.Len() {
		if values.Set(i, math.Round(values.At(i)*scale)); hasNaN && r.IntN(50) == 0 {
			values.Set(i, math.NaN())
		}
	}
	return made
}

func TestMasksAgreeWithPlainLoops(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(27, 1)), t.Context()
	for range 200 {
		axes := randomAxes(r)
		operand := func() *Tensor { return withTies(r, randomBits(r), someOf(r, axes, 0)...) }
		a, b, c := operand(), operand(), operand()
		checkEach(t, "Le", must(a.Le(ctx, b)), func(p point) float64 {
			return map[bool]float64{true: 1}[valueAt(a, p) <= valueAt(b, p)]
		})
		checkEach(t, "Where", must(a.Where(ctx, b, c)), func(p point) float64 {
			if valueAt(a, p) == 0 {
				return valueAt(c, p)
			}
			return valueAt(b, p)
		})
	}
}

func TestPositionsAndQuantilesAgreeWithSorting(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(27, 2)), t.Context()
	for round := range 200 {
		axes := someOf(r, randomAxes(r), 1)
		if round < 6 {
			axes = axesOf("a=70000 b=2")[:1+round%2]
		}
		a, along, q := withTies(r, randomBits(r), axes...), axes[r.IntN(len(axes))], r.Float64()
		if along.Size == 0 {
			continue
		}
		// NaN sorts first.
		sorted := func(p point) []float64 { return slices.Sorted(slices.Values(valuesAlong(a, p, along))) }
		checkEach(t, "Argmax", must(a.Argmax(ctx, along.Name)), func(p point) float64 {
			lane := valuesAlong(a, p, along)
			greatest := slices.Max(lane)
			return float64(slices.IndexFunc(lane, func(x float64) bool { return x == greatest || math.IsNaN(x) }))
		})
		checkEach(t, "Quantile", must(a.Quantile(ctx, along.Name, q)), func(p point) float64 {
			lane := sorted(p)
			rank, share := math.Modf(q * float64(len(lane)-1))
			low, high := lane[int(rank)], lane[min(int(rank)+1, len(lane)-1)]
			return low + (high-low)*share + 0*lane[0]
		})
	}
}

func TestTanhIsWithinAFewUnitsOfTheLastPlace(t *testing.T) {
	r := rand.New(rand.NewPCG(27, 3))
	values := []float64{0, math.Copysign(0, -1), 5e-324, 19.999, -19.999, 20, -20, math.MaxFloat64, math.Inf(-1)}
	for range 100000 {
		values = append(values, math.Ldexp(r.NormFloat64(), 4-r.IntN(14)))
	}
	for i, got := range must(list(values...).Tanh(t.Context())).Values().F64 {
		want := math.Tanh(values[i])
		if units := int64(math.Float64bits(got) - math.Float64bits(want)); units < -4 || units > 4 || math.Abs(got) > 1 {
			t.Fatalf("tanh(%v) is %v, want %v", values[i], got, want)
		}
	}
}

func TestQuantilesOfExtremeValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct {
		values  []float64
		q, want float64
	}{
		{nil, 0.5, nan}, {[]float64{1, inf, 2}, 0.5, 2}, {[]float64{1, inf}, 0.1, inf}, {[]float64{inf, inf}, 0.5, inf},
		{[]float64{1, -inf}, 0.9, -inf}, {[]float64{inf, -inf}, 0.5, nan}, {[]float64{1.5e308, -1.5e308}, 0.5, 0},
	} {
		if got := must(must(list(c.values...).Quantile(t.Context(), "x", c.q)).Item()); !near(got, c.want, 64) {
			t.Errorf("the quantile %v of %v is %v, want %v", c.q, c.values, got, c.want)
		}
	}
}

func TestPositionsPast24BitsAreExact(t *testing.T) {
	const last = 1<<24 + 1
	values := make([]float32, last+1)
	values[last] = 1
	long := must(New(floats.Vector{F32: values}, Axis{Name: "x", Size: last + 1}))
	if got := must(must(long.Argmax(t.Context(), "x")).Item()); got != last {
		t.Errorf("Argmax gives %v, want %v", got, last)
	}
}

func TestLimitsHoldInsideMasksAndPositions(t *testing.T) {
	table, long := zeros("N=1000 D=1000"), zeros("x=1000000")
	for name, operate := range map[string]func(context.Context) error{
		"Gt":            func(ctx context.Context) error { return errorOf(table.Gt(ctx, table)) },
		"Where":         func(ctx context.Context) error { return errorOf(table.Where(ctx, table, table)) },
		"Tanh":          func(ctx context.Context) error { return errorOf(table.Tanh(ctx)) },
		"Range":         func(ctx context.Context) error { return errorOf(Range(ctx, "x", 0, 1000000)) },
		"Argmax":        func(ctx context.Context) error { return errorOf(long.Argmax(ctx, "x")) },
		"Argmin across": func(ctx context.Context) error { return errorOf(zeros("N=100000 D=2").Argmin(ctx, "N")) },
		"Quantile":      func(ctx context.Context) error { return errorOf(long.Quantile(ctx, "x", 0.5)) },
	} {
		got, ok := errors.AsType[*fault.Error](operate(WithMaxBytes(t.Context(), 7)))
		if !ok || got.Code != fault.Limit {
			t.Errorf("%s gives %v beyond MaxBytes", name, got)
		}
		for _, asked := range []int64{5, 10} {
			ctx := endsLater{t.Context(), new(atomic.Int64)}
			ctx.remaining.Store(asked)
			if err := operate(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s gives %v when the deadline passes midway", name, err)
			}
		}
	}
	ctx, empty := t.Context(), of(nil, Axis{Name: "N", Size: math.MaxInt / 2}, Axis{Name: "D", Size: 0})
	for _, got := range []*Tensor{
		must(empty.Argmax(ctx, "N")), must(empty.Quantile(ctx, "N", 0.5)), must(empty.Where(ctx, empty, empty)),
	} {
		if got.Values().Len() != 0 {
			t.Errorf("%s has values", got)
		}
	}
}
