package tensor

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomTensor(r *rand.Rand, bits int, axes ...Axis) *Tensor {
	count := must(number.CountValues(shapeOf(must(checkAxes(axes)))))
	values := floats.Make(bits, count, count)
	for i := range values.Len() {
		values.Set(i, r.NormFloat64())
	}
	return must(New(values, axes...))
}

func randomBits(r *rand.Rand) int { return 32 << r.IntN(2) }

// randomAxes returns the axes a, b, c and d. Some are empty, and at times one is longer than a block.
func randomAxes(r *rand.Rand) []Axis {
	axes := make([]Axis, 4)
	for i := range axes {
		axes[i] = Axis{Name: string(rune('a' + i)), Size: []int{0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7}[r.IntN(11)]}
	}
	if r.IntN(8) == 0 {
		axes[r.IntN(4)].Size = 250 + r.IntN(30)
	}
	return axes
}

func someOf[T any](r *rand.Rand, all []T, least int) []T {
	some := slices.Clone(all)
	r.Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
	return some[:least+r.IntN(len(all)-least+1)]
}

func axisNames(axes []Axis) (names []string) {
	for _, a := range axes {
		names = append(names, a.Name)
	}
	return names
}

type point map[string]int

// points extends fixed by each combination of positions along the axes, last axis fastest.
func points(fixed point, axes []Axis) iter.Seq[point] {
	return func(yield func(point) bool) {
		p := point{}
		maps.Copy(p, fixed)
		var visit func([]Axis) bool
		visit = func(rest []Axis) bool {
			if len(rest) == 0 {
				return yield(p)
			}
			for i := range rest[0].Size {
				p[rest[0].Name] = i
				if !visit(rest[1:]) {
					return false
				}
			}
			return true
		}
		visit(axes)
	}
}

func valueAt(t *Tensor, p point) float64 {
	offset := 0
	for _, a := range t.axes {
		offset = offset*a.size + p[a.name.String()]
	}
	return t.Values().At(offset)
}

func valuesAlong(t *Tensor, fixed point, axes ...Axis) (values []float64) {
	for p := range points(fixed, axes) {
		values = append(values, valueAt(t, p))
	}
	return values
}

func near(got, want float64, bits int) bool {
	tolerance := 1e-12
	if bits == 32 {
		tolerance = 2e-7
	}
	return got == want || math.Abs(got-want) <= tolerance*(1+math.Abs(got)) && !math.IsInf(got, 0) ||
		math.IsNaN(got) && math.IsNaN(want)
}

func checkEach(t *testing.T, what string, got *Tensor, want func(point) float64) {
	t.Helper()
	for p := range points(nil, got.Axes()) {
		if x := valueAt(got, p); !near(x, want(p), got.Bits()) {
			t.Fatalf("%s gives %s with %v at %v, want %v", what, describe(got.axes), x, p, want(p))
		}
	}
}

func sameBits(a, b floats.Vector) bool {
	return slices.Equal(a.F32, b.F32) && slices.Equal(a.F64, b.F64)
}

func checkContraction(t *testing.T, a, b *Tensor, summed ...Axis) {
	t.Helper()
	got := must(a.Contract(t.Context(), b, axisNames(summed)...))
	what := fmt.Sprint("contracting ", describe(a.axes), describe(b.axes), axisNames(summed))
	for fixed := range points(nil, got.Axes()) {
		var sum, size float64
		for p := range points(fixed, summed) {
			term := valueAt(a, p) * valueAt(b, p)
			sum, size = sum+term, size+math.Abs(term)
		}
		// In 32 bits the error goes with the size of the terms, which may cancel.
		if x := valueAt(got, fixed); !near(x, sum, got.Bits()) && !(got.Bits() == 32 && math.Abs(x-sum) < 3e-7*size) {
			t.Fatalf("%s gives %v at %v, want %v", what, x, fixed, sum)
		}
	}
}

func TestPairedOperationsAgreeWithPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		axes := randomAxes(r)
		a := randomTensor(r, randomBits(r), someOf(r, axes, 0)...)
		b := randomTensor(r, randomBits(r), someOf(r, axes, 0)...)
		difference := must(a.Sub(t.Context(), b))
		checkEach(t, "Sub", difference, func(p point) float64 { return valueAt(a, p) - valueAt(b, p) })
		if difference.Bits() != max(a.Bits(), b.Bits()) {
			t.Fatalf("%d and %d bits give %d", a.Bits(), b.Bits(), difference.Bits())
		}
		inB := axisNames(b.Axes())
		shared := slices.DeleteFunc(a.Axes(), func(x Axis) bool { return !slices.Contains(inB, x.Name) })
		checkContraction(t, a, b, someOf(r, shared, 0)...)
	}
}

func TestContractionsAcrossTilesAgreeWithPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, sizes := range [][4]int{{1, 277, 5, 7}, {2, 5, 531, 3}, {2, 7, 9, 259}, {1, 259, 257, 1}, {1, 700, 1, 101}} {
		batch, rows := Axis{Name: "B", Size: sizes[0]}, Axis{Name: "M", Size: sizes[1]}
		columns, depth := Axis{Name: "N", Size: sizes[2]}, Axis{Name: "K", Size: sizes[3]}
		for range 2 {
			checkContraction(t, randomTensor(r, randomBits(r), someOf(r, []Axis{batch, rows, depth}, 3)...),
				randomTensor(r, randomBits(r), someOf(r, []Axis{batch, depth, columns}, 3)...), depth)
		}
	}
}

func plainSum(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum
}

func plainDistance(values []float64, centre float64) float64 {
	squares := 0.0
	for _, x := range values {
		squares += (x - centre) * (x - centre)
	}
	return math.Sqrt(squares)
}

func TestReductionsAgreeWithPlainLoops(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(3, 3)), t.Context()
	for range 200 {
		axes := someOf(r, randomAxes(r), 1)
		a, over, nan := randomTensor(r, randomBits(r), axes...), someOf(r, axes, 1), NaNPolicy(r.IntN(2) == 0)
		if count := a.Values().Len(); count > 0 && r.IntN(2) == 0 {
			a.Values().Set(r.IntN(count), math.NaN())
		}
		check := func(what string, got *Tensor, fewest int, plain func(values []float64, count float64) float64) {
			checkEach(t, what, got, func(p point) float64 {
				values := valuesAlong(a, p, over...)
				if nan == SkipNaN {
					values = slices.DeleteFunc(values, math.IsNaN)
				}
				if len(values) < fewest {
					return math.NaN()
				}
				return plain(values, float64(len(values)))
			})
		}
		dims := axisNames(over)
		check("Sum", must(a.Sum(ctx, nan, dims...)), 0, func(v []float64, _ float64) float64 { return plainSum(v) })
		check("Mean", must(a.Mean(ctx, nan, dims...)), 1, func(v []float64, n float64) float64 {
			return plainSum(v) / n
		})
		check("Min", must(a.Min(ctx, nan, dims...)), 1, func(v []float64, _ float64) float64 { return slices.Min(v) })
		check("Max", must(a.Max(ctx, nan, dims...)), 1, func(v []float64, _ float64) float64 { return slices.Max(v) })
		check("Norm", must(a.Norm(ctx, nan, dims...)), 0, func(v []float64, _ float64) float64 {
			return plainDistance(v, 0)
		})
		check("Std", must(a.Std(ctx, nan, dims...)), 2, func(v []float64, n float64) float64 {
			return plainDistance(v, plainSum(v)/n) / math.Sqrt(n-1)
		})
	}
}

func TestRescalingAgreesWithPlainLoops(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(4, 4)), t.Context()
	for range 100 {
		axes := someOf(r, randomAxes(r)[:2], 1)
		a, along := randomTensor(r, randomBits(r), axes...), axes[r.IntN(len(axes))]
		checkEach(t, "Normalize", must(a.Normalize(ctx, along.Name)), func(p point) float64 {
			return valueAt(a, p) / plainDistance(valuesAlong(a, p, along), 0)
		})
		powers := must(a.Exp(ctx))
		checkEach(t, "Softmax", must(a.Softmax(ctx, along.Name)), func(p point) float64 {
			return math.Exp(valueAt(a, p)) / plainSum(valuesAlong(powers, p, along))
		})
	}
}

func TestMovingValuesAgreesWithPlainLoops(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(5, 5)), t.Context()
	for range 200 {
		axes := someOf(r, randomAxes(r), 1)
		a, along := randomTensor(r, randomBits(r), axes...), axes[r.IntN(len(axes))]
		dim, same := along.Name, func(p point) float64 { return valueAt(a, p) }
		moved := func(p point, position int) float64 {
			p = maps.Clone(p)
			p[dim] = position
			return valueAt(a, p)
		}
		order := axisNames(someOf(r, axes, len(axes)))
		checkEach(t, "AlignTo", must(a.AlignTo(ctx, order...)), same)

		cut := r.IntN(along.Size + 1)
		head, tail := must(a.Slice(ctx, dim, 0, cut)), must(a.Slice(ctx, dim, cut, along.Size-cut))
		checkEach(t, "Slice", tail, func(p point) float64 { return moved(p, p[dim]+cut) })
		tail = must(must(tail.AlignTo(ctx, order...)).Mul(ctx, Scalar(1, randomBits(r))))
		joined := must(Concat(ctx, dim, head, tail))
		checkEach(t, "Concat", joined, same)
		if !slices.Equal(shapeOf(joined.axes), shapeOf(a.axes)) {
			t.Fatalf("the parts of %s join to %s", describe(a.axes), describe(joined.axes))
		}
		if along.Size == 0 {
			continue
		}
		keys := []Key{Position(r.IntN(along.Size)), Position(r.IntN(along.Size)), Position(r.IntN(along.Size))}
		checkEach(t, "Take", must(a.Take(ctx, dim, keys...)), func(p point) float64 {
			return moved(p, keys[p[dim]].position)
		})
		checkEach(t, "Get", must(a.Get(ctx, map[string]Key{dim: keys[0]})), func(p point) float64 {
			return moved(p, keys[0].position)
		})
	}
}

func TestTopAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	choices := []float64{math.NaN(), math.Inf(-1), -1, 0, 1, 2, 3, math.Inf(1)}
	for range 500 {
		bits, count := randomBits(r), r.IntN(30)
		values, k := floats.Make(bits, count, count), r.IntN(35)
		var numbers, nans []Hit
		for i := range values.Len() {
			x := choices[r.IntN(len(choices))]
			values.Set(i, x)
			if math.IsNaN(x) {
				nans = append(nans, Hit{Position: i, Value: x})
			} else {
				numbers = append(numbers, Hit{Position: i, Value: x})
			}
		}
		slices.SortStableFunc(numbers, func(a, b Hit) int {
			return slices.Index(choices, b.Value) - slices.Index(choices, a.Value)
		})
		want := slices.Concat(numbers, nans)[:min(k, values.Len())]
		got := must(must(New(values, Axis{Name: "x", Size: values.Len()})).Top(t.Context(), k))
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("the top %d of %v are %v, want %v", k, values, got, want)
		}
	}
}

func TestLabelIndexAgreesWithScanning(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for size := range 70 {
		labels := make([]string, size)
		for i := range labels {
			labels[i] = fmt.Sprint(r.IntN(100))
		}
		a := axis{size: size, labels: newLabelList(labels)}
		for number := range 100 {
			label := fmt.Sprint(number)
			want := slices.Index(labels, label)
			unique := want >= 0 && !slices.Contains(labels[want+1:], label)
			if got, err := a.lookUp(t.Context(), label); (err == nil) != unique || unique && got != want {
				t.Fatalf("looking up %s in %v gives %d, %v", label, labels, got, err)
			}
		}
	}
}

func TestKernelsAgreeWithThePortableVersions(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	random := func(bits, count int) floats.Vector {
		return randomTensor(r, bits, Axis{Name: "x", Size: count}).Values()
	}
	for width := 1; width <= 70; width++ {
		compare := func(what string, count int, fast, plain func([]float64)) {
			got := random(64, count).F64
			want := slices.Clone(got)
			fast(got)
			plain(want)
			if !slices.Equal(got, want) {
				t.Fatalf("%s at width %d gives %v, want %v", what, width, got, want)
			}
		}
		count := 1 + r.IntN(5)
		narrow, wide := random(32, count*width).F32, random(64, count*width).F64
		query, divisors := random(64, width).F64, random(32, count).F32
		compare("dotRows32", count, func(s []float64) { dotRows32(s, narrow, query) },
			func(s []float64) { plainDotRows(s, narrow, query) })
		compare("dotRows64", count, func(s []float64) { dotRows64(s, wide, query) },
			func(s []float64) { plainDotRows(s, wide, query) })
		compare("dotDividedRows", count, func(s []float64) { dotDividedRows(s, narrow, query, divisors) },
			func(s []float64) { plainDotDividedRows(s, narrow, query, divisors) })
		compare("squareRows", count, func(s []float64) { squareRows(s, narrow, width) },
			func(s []float64) { plainSquareRows(s, narrow, width) })
	}
}

func TestDeferredDivisionGivesTheValuesOfTheCopy(t *testing.T) {
	r, ctx := rand.New(rand.NewPCG(9, 9)), t.Context()
	for width := 1; width <= 40; width++ {
		table := randomTensor(r, 32, Axis{Name: "word", Size: 300}, Axis{Name: "D", Size: width})
		query := randomTensor(r, randomBits(r), Axis{Name: "D", Size: width})
		deferred, copied := must(table.Normalize(ctx, "D")), must(table.Normalize(ctx, "D"))
		copied.Values()
		key := map[string]Key{"word": Position(7)}
		for what, operate := range map[string]func(*Tensor) (*Tensor, error){
			"Contract":          func(x *Tensor) (*Tensor, error) { return x.Contract(ctx, query, "D") },
			"Contract reversed": func(x *Tensor) (*Tensor, error) { return query.Contract(ctx, x, "D") },
			"Get":               func(x *Tensor) (*Tensor, error) { return x.Get(ctx, key) },
			"Shuffle":           func(x *Tensor) (*Tensor, error) { return x.Shuffle(ctx, "D", 1) },
			"Concat":            func(x *Tensor) (*Tensor, error) { return Concat(ctx, "D", x, table) },
		} {
			if !sameBits(must(operate(deferred)).Values(), must(operate(copied)).Values()) {
				t.Fatalf("%s differs at width %d", what, width)
			}
			if deferred.data.load().divisors == nil {
				t.Fatalf("%s copied the table", what)
			}
		}
		regrouped := must(must(deferred.Flatten([]string{"word", "D"}, "x")).Unflatten("x",
			Axis{Name: "word", Size: 10 * width}, Axis{Name: "D", Size: 30}))
		checkContraction(t, regrouped, randomTensor(r, 32, Axis{Name: "D", Size: 30}), Axis{Name: "D", Size: 30})
	}
}

func TestResultsDoNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r, ctx := rand.New(rand.NewPCG(10, 10)), t.Context()
	rows, depth := Axis{Name: "M", Size: 600}, Axis{Name: "K", Size: 300}
	a, b := randomTensor(r, 64, rows, depth), randomTensor(r, 64, depth, Axis{Name: "N", Size: 9})
	column, row := randomTensor(r, 64, rows), randomTensor(r, 64, depth)
	results := func(cores int) []*Tensor {
		runtime.GOMAXPROCS(cores)
		return []*Tensor{
			must(a.Contract(ctx, b, "K")), must(a.Contract(ctx, row, "K")), must(a.Contract(ctx, column, "M")),
			must(a.Sum(ctx, SpreadNaN)), must(a.Std(ctx, SpreadNaN, "M")), must(a.Softmax(ctx, "K")),
		}
	}
	one, several := results(1), results(5)
	for i := range one {
		if !sameBits(one[i].Values(), several[i].Values()) {
			t.Errorf("result %d differs", i)
		}
	}
	checkEach(t, "Add over several tasks", must(a.Add(ctx, row)), func(p point) float64 {
		return valueAt(a, p) + valueAt(row, p)
	})
}
