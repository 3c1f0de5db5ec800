package stdlib

import (
	"hash/maphash"
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/rounded"
)

// The math library: https://www.lua.org/manual/5.1/manual.html#5.6

// mathFunctions replaces every stock function, since those read the argument "010" as eight. Many are also several
// doubles away from C's answers; see package rounded.
var mathFunctions = []namedFunction{
	{"abs", unary(math.Abs)}, {"ceil", unary(math.Ceil)}, {"floor", floor},
	{"sin", unary(rounded.Sin)}, {"cos", unary(rounded.Cos)}, {"tan", unary(rounded.Tan)},
	{"asin", unary(rounded.Asin)}, {"acos", unary(rounded.Acos)}, {"atan", unary(rounded.Atan)},
	{"sinh", unary(math.Sinh)}, {"cosh", unary(math.Cosh)}, {"tanh", unary(math.Tanh)},
	{"exp", unary(rounded.Exp)}, {"log", logarithm}, {"log10", unary(rounded.Log10)},
	{"sqrt", unary(math.Sqrt)}, {"pow", binary(rounded.Pow)}, {"atan2", binary(rounded.Atan2)},
	{"deg", unary(func(x float64) float64 { return x / (math.Pi / 180) })},
	{"rad", unary(func(x float64) float64 { return x * (math.Pi / 180) })},
	{"fmod", binary(math.Mod)}, {"mod", binary(math.Mod)},
	{"modf", modf}, {"frexp", frexp}, {"ldexp", ldexp},
	{"min", extreme(func(x, best float64) bool { return x < best })},
	{"max", extreme(func(x, best float64) bool { return x > best })},
}

func openMath(L *lua.LState) {
	l := newLibrary(L, lua.MathLibName, len(mathFunctions)+4)
	l.setAll(mathFunctions)
	generator := new(generator)
	l.set("random", generator.random)
	l.set("randomseed", generator.seed)
	l.setValue("huge", lua.LNumber(math.Inf(1)))
	l.setValue("pi", lua.LNumber(math.Pi))
}

func unary(f func(float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return pushNumber(L, f(checkNumber(L, 1))) }
}

// floor is called too often to go through unary.
func floor(L *lua.LState) int { return pushNumber(L, math.Floor(checkNumber(L, 1))) }

func binary(f func(x, y float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return pushNumber(L, f(checkNumber(L, 1), checkNumber(L, 2))) }
}

// extreme makes min or max.
func extreme(beats func(x, best float64) bool) lua.LGFunction {
	return func(L *lua.LState) int {
		count := L.GetTop()
		if count == 0 {
			Refuse(L, 1, "number expected, got no value: wrong number of arguments")
		}
		best := checkNumber(L, 1)
		for i := 2; i <= count; i++ {
			if x := checkNumber(L, i); beats(x, best) {
				best = x
			}
		}
		return pushNumber(L, best)
	}
}

// logarithm takes a base. As in Lua 5.2, it is exact for the powers of 2 and of 10, where a quotient would not be.
func logarithm(L *lua.LState) int {
	x := checkNumber(L, 1)
	if isAbsent(L, 2) {
		return pushNumber(L, rounded.Log(x))
	}
	base := checkNumber(L, 2)
	if base == 10 {
		return pushNumber(L, rounded.Log10(x))
	}
	if fraction, exponent := math.Frexp(x); base == 2 && fraction == 0.5 {
		return pushNumber(L, float64(exponent-1))
	}
	return pushNumber(L, rounded.Log(x)/rounded.Log(base))
}

func modf(L *lua.LState) int {
	x := checkNumber(L, 1)
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = math.Copysign(0, x)
	}
	return pushNumber(L, whole) + pushNumber(L, fraction)
}

func frexp(L *lua.LState) int {
	fraction, exponent := math.Frexp(checkNumber(L, 1))
	return pushNumber(L, fraction) + pushNumber(L, float64(exponent))
}

func ldexp(L *lua.LState) int {
	return pushNumber(L, math.Ldexp(checkNumber(L, 1), Integer(L, 2)))
}

// generator is one VM's random numbers. The stock functions share the host's
// source, and their seed has no effect.
type generator struct{ numbers *rand.Rand }

func (g *generator) start(seed uint64) {
	const stream = 0x9E3779B97F4A7C15 // any constant with well-mixed bits
	g.numbers = rand.New(rand.NewPCG(seed, stream))
}

func (g *generator) seed(L *lua.LState) int {
	g.start(uint64(wideInteger(L, 1)))
	return 0
}

func (g *generator) random(L *lua.LState) int {
	if g.numbers == nil {
		g.start(new(maphash.Hash).Sum64()) // a new Hash seeds itself at random
	}
	low, count := int64(1), L.GetTop()
	switch count {
	case 0:
		return pushNumber(L, g.numbers.Float64())
	case 1:
	case 2:
		low = wideInteger(L, 1)
	default:
		Raise(L, "wrong number of arguments")
	}
	high := wideInteger(L, count)
	if low > high {
		Refuse(L, count, "interval is empty")
	}
	return pushNumber(L, float64(low+g.numbers.Int64N(high-low+1)))
}
