package plainjson

import (
	"math"
	"math/big"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

// digits takes digits, and returns their value, which wraps around if there are many.
func (p *parser) digits() (value uint64, ok bool) {
	text, at := p.text, p.at
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		value = 10*value + uint64(text[at]-'0')
	}
	ok, p.at = at > p.at, at
	return value, ok
}

func (p *parser) addNumber(number float64) error {
	p.add(numberToken, 0, math.Float64bits(number))
	return nil
}

func (p *parser) number() error {
	start := p.at
	isNegative := p.take('-')
	whole, ok := uint64(0), p.take('0')
	if !ok {
		whole, ok = p.digits()
	}
	integerEnd := p.at
	if ok && p.take('.') {
		_, ok = p.digits()
	}
	if ok && (p.take('e') || p.take('E')) {
		_ = p.take('+') || p.take('-')
		_, ok = p.digits()
	}
	const alwaysExact = 15
	switch {
	case !ok:
		return p.notJSON()
	case p.at == integerEnd && p.at-start <= alwaysExact && isNegative:
		return p.addNumber(-float64(whole))
	case p.at == integerEnd && p.at-start <= alwaysExact:
		return p.addNumber(float64(whole))
	}
	spelled := p.text[start:p.at]
	number, _ := floats.Prefix64(spelled)
	switch {
	case p.rounds:
	case math.Abs(number) >= 1<<53 && p.at == integerEnd:
		return p.largeInteger(string(spelled), number, int64(start))
	case math.IsInf(number, 0):
		return fault.New(fault.Number, "%s is too large for a double; put it in quotes",
			fault.Quote(string(spelled))).At(int64(start))
	}
	return p.addNumber(number)
}

func (p *parser) largeInteger(digits string, nearest float64, offset int64) error {
	if len(strings.TrimPrefix(digits, "-")) > mostDigits {
		return tooManyDigits().At(offset)
	}
	exact, _ := bridge.ParseWide(digits)
	if p.BigInts {
		p.integers = append(p.integers, exact)
		p.add(integerToken, 0, 0)
		return nil
	}
	if _, accuracy := exact.Float64(); accuracy != big.Exact {
		return fault.New(fault.Number, "a double would round the integer %.40s; put it in quotes, or set `big_ints`",
			digits).At(offset)
	}
	return p.addNumber(nearest)
}
