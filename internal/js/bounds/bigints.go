package bounds

import (
	"math"
	"math/big"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

const (
	// minBigIntBits is the size of BigInt that any VM allows, if the bytes fit. math/big cannot be interrupted, and
	// takes a good part of a second to multiply or divide numbers of this size.
	minBigIntBits = 1 << 24
	// digitsPerStep is how many digits math/big reads or writes between checks of the deadline.
	digitsPerStep = 1 << 14
)

// reserveBits refuses a BigInt of that size.
func (g *Guard) reserveBits(bits float64) {
	if most := g.maxBits(); bits > most {
		g.Refuse("Maximum BigInt size exceeded: this needs more than the %.0f bits allowed for one number", most)
	}
}

func (g *Guard) maxBits() float64 {
	return min(8*float64(g.maxBytes), max(minBigIntBits, float64(g.maxBytes/slotSize)))
}

func (g *Guard) boundBigInts() {
	g.Locales.Numbers(g.prototype("BigInt"))
	g.wrapFunction(g.global("BigInt"), (*Guard).parseBigInt)
	g.wrap(g.global("BigInt"), (*Guard).truncateBigInt, "asIntN", "asUintN")
	g.wrap(g.prototype("BigInt"), (*Guard).formatBigInt, "toString")
}

// truncateBigInt keeps goja from building a mask of as many bits as are asked for.
func (g *Guard) truncateBigInt(stock native, call goja.FunctionCall) goja.Value {
	bits := integer(&call, 0)
	if bits <= g.maxBits() || bits > maxLength {
		return stock(call)
	}
	// A number that fits is its own result, so the widest mask that is allowed serves as well.
	mask := g.vm.ToValue(g.maxBits() + 2)
	result := stock(goja.FunctionCall{Arguments: []goja.Value{mask, call.Argument(1)}})
	if size := float64(private.BigIntOf(result).BitLen()); size > g.maxBits() {
		g.reserveBits(bits)
	}
	return result
}

// parseBigInt reads a long number in pieces, since math/big takes quadratic time over it.
func (g *Guard) parseBigInt(stock native, call goja.FunctionCall) goja.Value {
	text, ok := call.Argument(0).(goja.String)
	if !ok || text.Length() <= digitsPerStep {
		return stock(call)
	}
	digits, base, negative := strings.Trim(text.String(), goja.WhitespaceChars), 10, false
	if prefixed := basesByPrefix[strings.ToLower(digits[:min(2, len(digits))])]; prefixed != 0 {
		digits, base = digits[2:], prefixed
	} else if digits, negative = strings.CutPrefix(digits, "-"); !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if digits == "" {
		return stock(call)
	}
	if strings.TrimLeft(digits, digitsByBase[base]) != "" {
		// The engine would read all the digits before the wrong one, and then quote them.
		excerpt := g.vm.ToValue(text.Substring(0, 40).String() + "...")
		return stock(goja.FunctionCall{Arguments: []goja.Value{excerpt}})
	}
	digits = strings.TrimLeft(digits, "0")
	g.reserveBits(float64(len(digits)-1) * math.Log2(float64(base)))
	number := (&radix{g, base, map[int]*big.Int{}}).parse("0" + digits)
	if negative {
		number.Neg(number)
	}
	return g.vm.ToValue(number)
}

var (
	basesByPrefix = map[string]int{"0b": 2, "0o": 8, "0x": 16}
	digitsByBase  = map[int]string{2: "01", 8: "01234567", 10: "0123456789", 16: "0123456789abcdefABCDEF"}
)

// formatBigInt writes a long number in pieces, so that it can be stopped.
func (g *Guard) formatBigInt(stock native, call goja.FunctionCall) goja.Value {
	number := private.BigIntOf(call.This)
	if number == nil || number.BitLen() <= 64*digitsPerStep {
		return stock(call)
	}
	base := 10.0
	if !goja.IsUndefined(call.Argument(0)) {
		base = integer(&call, 0)
	}
	if base < 2 || base > 36 {
		return stock(call)
	}
	count := float64(number.BitLen()) / math.Log2(base)
	g.Reserve(count)
	if int(base)&(int(base)-1) == 0 { // math/big takes only linear time in a base that is a power of two
		return stock(call)
	}
	var out strings.Builder
	(&radix{g, int(base), map[int]*big.Int{}}).format(&out, new(big.Int).Abs(number), int(count)+2)
	digits := strings.TrimLeft(out.String(), "0")
	if number.Sign() < 0 {
		digits = "-" + digits
	}
	return g.vm.ToValue(digits)
}

// radix converts between a number and its digits by splitting them in halves, and polls for an interrupt in between.
type radix struct {
	guard  *Guard
	base   int
	powers map[int]*big.Int
}

// lowDigits returns how many of count digits make the lower part, which is at least half.
func lowDigits(count int) int {
	low := digitsPerStep
	for 2*low < count {
		low *= 2
	}
	return low
}

// power returns the base raised to an exponent that lowDigits has returned.
func (r *radix) power(exponent int) *big.Int {
	if r.powers[exponent] == nil {
		if exponent == digitsPerStep {
			r.powers[exponent] = new(big.Int).Exp(big.NewInt(int64(r.base)), big.NewInt(digitsPerStep), nil)
		} else {
			root := r.power(exponent / 2)
			r.powers[exponent] = new(big.Int).Mul(root, root)
		}
	}
	r.guard.Poll()
	return r.powers[exponent]
}

func (r *radix) parse(digits string) *big.Int {
	if len(digits) <= digitsPerStep {
		number, _ := new(big.Int).SetString(digits, r.base)
		return number
	}
	low := lowDigits(len(digits))
	number, rest := r.parse(digits[:len(digits)-low]), r.parse(digits[len(digits)-low:])
	return number.Add(number.Mul(number, r.power(low)), rest)
}

// format writes exactly count digits, with zeros in front.
func (r *radix) format(out *strings.Builder, number *big.Int, count int) {
	if count <= digitsPerStep {
		digits := number.Text(r.base)
		out.WriteString(strings.Repeat("0", count-len(digits)) + digits)
		return
	}
	low := lowDigits(count)
	high, rest := new(big.Int).QuoRem(number, r.power(low), new(big.Int))
	r.format(out, high, count-low)
	r.format(out, rest, low)
}
