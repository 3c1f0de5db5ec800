package rounded

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

type function struct {
	name       string
	ours, ofGo func(x, y float64) float64
	draw       func(*rand.Rand) (x, y float64)
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// spread draws either sign, with binary exponents from low to high.
func spread(low, high int) func(*rand.Rand) (x, y float64) {
	one := func(r *rand.Rand) float64 { return math.Ldexp(2*r.Float64()-1, low+r.IntN(high-low+1)) }
	return func(r *rand.Rand) (x, y float64) { return one(r), one(r) }
}

var functions = []function{
	{"pow", Pow, math.Pow, spread(-3, 7)},
	{"pow", Pow, math.Pow, func(r *rand.Rand) (x, y float64) { return 4*r.Float64() - 2, float64(r.IntN(4000) - 2000) }},
	{"pow", Pow, math.Pow, func(r *rand.Rand) (x, y float64) { return 1 + r.Float64()/200, 1e5 * r.Float64() }},
	{"exp", unary(Exp), unary(math.Exp), spread(-60, 10)},
	{"exp", unary(Exp), unary(math.Exp), func(r *rand.Rand) (x, y float64) { return -706 - 40*r.Float64(), 0 }},
	{"log", unary(Log), unary(math.Log), spread(-1070, 1023)},
	{"log", unary(Log), unary(math.Log), spread(0, 1)},
	{"sin", unary(Sin), unary(math.Sin), spread(-30, 45)},
	{"cos", unary(Cos), unary(math.Cos), spread(-30, 45)},
	{"cos", unary(Cos), unary(math.Cos), func(r *rand.Rand) (x, y float64) {
		return float64(r.IntN(1e6)) * math.Pi / 2,
			0
	}},
	{"tan", unary(Tan), unary(math.Tan), spread(-30, 45)},
	{"asin", unary(Asin), unary(math.Asin), spread(-30, 1)},
	{"acos", unary(Acos), unary(math.Acos), spread(-3, 0)},
	{"atan", unary(Atan), unary(math.Atan), spread(-30, 60)},
	{"atan2", Atan2, math.Atan2, spread(-4, 4)},
	{"atan2", Atan2, math.Atan2, spread(-1070, 1023)},
}

func same(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) || a != a && b != b }

func answersOfLua(t *testing.T, name string, arguments [][2]float64) (answers []float64) {
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("lua5.1 is not installed")
	}
	var input strings.Builder
	for _, pair := range arguments {
		fmt.Fprintln(&input, pair[0], pair[1])
	}
	lua := exec.Command("lua5.1", "-e", `for line in io.lines() do
		local x, y = line:match("(.*) (.*)")
		print(("%.17g"):format(math.`+name+`(tonumber(x), tonumber(y))))
	end`)
	lua.Stdin = strings.NewReader(input.String())
	output, err := lua.Output()
	for word := range strings.FieldsSeq(strings.ReplaceAll(string(output), "-nan", "nan")) {
		answer, _ := strconv.ParseFloat(word, 64)
		answers = append(answers, answer)
	}
	if err != nil || len(answers) != len(arguments) {
		t.Fatalf("%d answers for %d calls: %v", len(answers), len(arguments), err)
	}
	return answers
}

// The C library itself misses the nearest double now and then, but never by more than one.
func TestAgreesWithLua(t *testing.T) {
	const calls, mostMisses = 10000, 50
	for i, f := range functions {
		random, arguments := rand.New(rand.NewPCG(uint64(i), 1)), make([][2]float64, calls)
		for i := range arguments {
			arguments[i][0], arguments[i][1] = f.draw(random)
		}
		misses, missesOfGo := 0, 0
		for i, want := range answersOfLua(t, f.name, arguments) {
			x, y := arguments[i][0], arguments[i][1]
			if !same(f.ofGo(x, y), want) {
				missesOfGo++
			}
			if got := f.ours(x, y); !same(got, want) {
				if misses++; math.Nextafter(got, want) != want {
					t.Fatalf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
		if t.Logf("%s: %d of %d differ, and %d of Go's", f.name, misses, calls, missesOfGo); misses > mostMisses {
			t.Fail()
		}
	}
}

func TestSpecialCasesAgreeWithLua(t *testing.T) {
	var arguments [][2]float64
	edges := []float64{0, 1, 2, 3, 0.5, 1 - 0x1p-53, 5e-324, 0x1p-1022, math.Inf(1), math.NaN()}
	for _, x := range edges {
		for _, y := range append(edges, 1<<53+2, 1<<63, math.MaxFloat64) {
			arguments = append(arguments, [2]float64{x, y}, [2]float64{-x, y}, [2]float64{x, -y}, [2]float64{-x, -y})
		}
	}
	for _, f := range functions {
		for i, want := range answersOfLua(t, f.name, arguments) {
			x, y := arguments[i][0], arguments[i][1]
			if got := f.ours(x, y); !same(got, want) && (want == 0 || math.IsInf(want, 0) || math.Nextafter(got, want) != want) {
				t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
			}
		}
	}
}

func TestWholePowersAreTheNearestDouble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x, n := 0.5+2*random.Float64(), 3+random.IntN(60)
		exact := new(big.Float).SetPrec(4000).SetInt64(1)
		for range n {
			exact.Mul(exact, big.NewFloat(x))
		}
		if want, _ := exact.Float64(); Pow(x, float64(n)) != want {
			t.Errorf("%v^%d = %v, want %v", x, n, Pow(x, float64(n)), want)
		}
	}
}

func TestExactAnswersAreExact(t *testing.T) {
	for n := -323; n <= 308; n++ {
		literal, _ := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		if got := Pow(10, float64(n)); got != literal && n != 23 { // 10^23 is halfway between two doubles
			t.Errorf("10^%d = %v", n, got)
		}
		if got := Log10(literal); got != float64(n) && n > -308 {
			t.Errorf("log10(1e%d) = %v", n, got)
		}
	}
	for n := 1.0; n < 2000; n++ {
		if got := Pow(n*n, 1.5); got != n*n*n {
			t.Errorf("%v^1.5 = %v", n*n, got)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions {
		for i, run := range []func(x, y float64) float64{f.ours, f.ofGo} {
			b.Run(f.name+"/"+[]string{"rounded", "go"}[i], func(b *testing.B) {
				for b.Loop() {
					run(0.7, 3.3)
				}
			})
		}
	}
}

func TestAPowerHalfwayBetweenDoublesGoesToTheEvenOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		base, exponent := random.Int64N(60)-30, random.Int64N(70)
		exact := new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
		want, _ := new(big.Float).SetInt(exact).Float64()
		if got := Pow(float64(base), float64(exponent)); got != want {
			t.Errorf("%d ** %d is %v, want %v", base, exponent, got, want)
		}
	}
}
