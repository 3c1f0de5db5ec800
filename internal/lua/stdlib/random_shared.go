package stdlib

import (
	"hash/maphash"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

// generator is one VM's random numbers. The stock functions share the host's
// source, and their seed has no effect.
type generator struct{ numbers *rand.Rand }

func (g *generator) start(seed uint64) {
	const stream = 0x9E3779B97F4A7C15 // any constant with well-mixed bits
	g.numbers = rand.New(rand.NewPCG(seed, stream))
}

func (g *generator) seed(L *lua.LState) int {
	g.start(uint64(Int64(L, 1)))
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
		low = Int64(L, 1)
	default:
		Raise(L, "wrong number of arguments")
	}
	high := Int64(L, count)
	if low > high {
		Refuse(L, count, "interval is empty")
	}
	return pushNumber(L, float64(low+g.numbers.Int64N(high-low+1)))
}
