package stdlib

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// LuaJIT's bit library: https://bitop.luajit.org/api.html

var bitFunctions = []namedFunction{
	{"tobit", unaryBits(func(x uint32) uint32 { return x })},
	{"bnot", unaryBits(func(x uint32) uint32 { return ^x })},
	{"bswap", unaryBits(bits.ReverseBytes32)},
	{"band", foldBits(func(x, y uint32) uint32 { return x & y })},
	{"bor", foldBits(func(x, y uint32) uint32 { return x | y })},
	{"bxor", foldBits(func(x, y uint32) uint32 { return x ^ y })},
	{"lshift", shiftBits(func(x uint32, by int) uint32 { return x << by })},
	{"rshift", shiftBits(func(x uint32, by int) uint32 { return x >> by })},
	{"arshift", shiftBits(func(x uint32, by int) uint32 { return uint32(int32(x) >> by) })},
	{"rol", shiftBits(bits.RotateLeft32)},
	{"ror", shiftBits(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) })},
	{"tohex", tohex},
}

// checkBits reads argument n as LuaJIT does. The sum leaves the nearest whole number in the low bits of the double, so
// a half goes to the even side, and a number past 2^51 gives the same bits as there.
func checkBits(L *lua.LState, n int) uint32 {
	number := checkNumber(L, n)
	if math.IsNaN(number) {
		return 0 // Go's NaN has its lowest bit set, and C's does not
	}
	return uint32(math.Float64bits(number + (1<<52 + 1<<51)))
}

func pushBits(L *lua.LState, x uint32) int { return pushNumber(L, float64(int32(x))) }

func unaryBits(operate func(x uint32) uint32) lua.LGFunction {
	return func(L *lua.LState) int { return pushBits(L, operate(checkBits(L, 1))) }
}

func foldBits(operate func(x, y uint32) uint32) lua.LGFunction {
	return func(L *lua.LState) int {
		x := checkBits(L, 1)
		for n, count := 2, L.GetTop(); n <= count; n++ {
			x = operate(x, checkBits(L, n))
		}
		return pushBits(L, x)
	}
}

func shiftBits(operate func(x uint32, by int) uint32) lua.LGFunction {
	return func(L *lua.LState) int { return pushBits(L, operate(checkBits(L, 1), int(checkBits(L, 2)&31))) }
}

// tohex writes capitals if the count of digits is negative.
func tohex(L *lua.LState) int {
	const mostDigits = 254 // LuaJIT's own bound
	digits, count := strconv.FormatUint(uint64(checkBits(L, 1)), 16), int64(8)
	if L.GetTop() > 1 {
		count = int64(int32(checkBits(L, 2)))
	}
	if count < 0 {
		digits, count = strings.ToUpper(digits), -count
	}
	missing := int(min(count, mostDigits)) - len(digits)
	if missing <= 0 {
		return pushString(L, digits[-missing:])
	}
	return pushString(L, strings.Repeat("0", missing)+digits)
}
