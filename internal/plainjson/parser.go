package plainjson

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// parser reads valid UTF-8 in one pass. Using the tokens of encoding/json instead takes several times as long.
type parser struct {
	Options
	text    []byte
	at      int
	reserve func(count, size int) error
	// refusal is the error of a limit, after which the rest of the text must not be looked at.
	refusal error
	// loneSurrogate is the error about the first unpaired surrogate. The parser replaces each with U+FFFD and goes on.
	loneSurrogate error
	size, depth   int
}

func (p *parser) document() (any, error) {
	value, err := p.value()
	if p.skipSpace(); err == nil && p.at < len(p.text) {
		return nil, p.notJSON()
	}
	return value, err
}

func (p *parser) notJSON() error { return fault.New(fault.Format, "this is not JSON").At(int64(p.at)) }

// spend counts the bytes that the value will take once it is handed to a script. A value that is too large is then
// refused here, as an error about its line, and a reader of JSON Lines can go on after it.
func (p *parser) spend(bytes int) error {
	p.size += bytes
	p.refusal = p.reserve(p.size, 1)
	return p.refusal
}

// next gives the byte that comes next, or 0 at the end.
func (p *parser) next() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.next() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpace() {
	for c := p.next(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = p.next() {
		p.at++
	}
}

func (p *parser) value() (any, error) {
	switch p.skipSpace(); p.next() {
	case '"':
		text, err := p.string()
		if err == nil && p.depth > 0 {
			err = p.spend(len(text))
		}
		return text, err
	case '[':
		return p.list()
	case '{':
		return p.object()
	case 't':
		return true, p.word("true")
	case 'f':
		return false, p.word("false")
	case 'n':
		return nil, p.word("null")
	}
	if p.NaN {
		if length, number := nonFiniteAt(p.text, int64(p.at)); length > 0 {
			p.at += length
			return number, nil
		}
	}
	return p.number()
}

func (p *parser) word(word string) error {
	if !bytes.HasPrefix(p.text[p.at:], []byte(word)) {
		return p.notJSON()
	}
	p.at += len(word)
	return nil
}

func (p *parser) list() (any, error) {
	list := []any{}
	err := p.items(']', func() error {
		item, err := p.value()
		list = appendItem(list, item)
		return err
	})
	return list, err
}

func (p *parser) object() (any, error) {
	var pairs bindings.Pairs
	err := p.items('}', func() error {
		p.skipSpace()
		key, err := p.string()
		if err != nil {
			return err
		}
		if p.skipSpace(); !p.take(':') {
			return p.notJSON()
		}
		item, err := p.value()
		pairs.Keys, pairs.Values = appendItem(pairs.Keys, key), appendItem(pairs.Values, item)
		return err
	})
	return pairs, err
}

// appendItem starts a container with room for four items, which saves a short one two reallocations.
func appendItem[T any](items []T, item T) []T {
	if cap(items) == 0 {
		items = slices.Grow(items, 4)
	}
	return append(items, item)
}

// items reads a container from its opening bracket on.
func (p *parser) items(closing byte, item func() error) error {
	if p.depth++; p.depth > hostvalue.MaxDepth {
		p.refusal = fault.New(fault.Limit, "the value is nested more than %d deep", hostvalue.MaxDepth).At(int64(p.at))
		return p.refusal
	}
	p.at++
	err := p.spend(hostvalue.ContainerSize)
	for first := true; err == nil; first = false {
		if p.skipSpace(); p.take(closing) {
			break
		}
		if !first && !p.take(',') {
			return p.notJSON()
		}
		if err = p.spend(bridge.ItemSize); err == nil {
			err = item()
		}
	}
	p.depth--
	return err
}

func (p *parser) string() (string, error) {
	if !p.take('"') {
		return "", p.notJSON()
	}
	var unescaped []byte
	for {
		start := p.at
		for c := p.next(); c >= ' ' && c != '"' && c != '\\'; c = p.next() {
			p.at++
		}
		plain := p.text[start:p.at]
		if p.take('"') {
			if unescaped != nil {
				plain = append(unescaped, plain...)
			}
			return string(plain), nil
		}
		r, ok := p.escape()
		if !ok {
			return "", p.notJSON()
		}
		unescaped = utf8.AppendRune(append(unescaped, plain...), r)
	}
}

func (p *parser) escape() (r rune, ok bool) {
	const unitLength = len(`\u0000`)
	if r, ok = unitAt(p.text[p.at:]); !ok {
		if !p.take('\\') {
			return 0, false
		}
		which := strings.IndexByte(`"\/bfnrt`, p.next())
		if which < 0 {
			return 0, false
		}
		p.at++
		return rune("\"\\/\b\f\n\r\t"[which]), true
	}
	start := p.at
	if p.at += unitLength; !utf16.IsSurrogate(r) {
		return r, true
	}
	second, _ := unitAt(p.text[p.at:])
	if r = utf16.DecodeRune(r, second); r != utf8.RuneError {
		p.at += unitLength
	} else if p.loneSurrogate == nil {
		p.loneSurrogate = fault.New(fault.Encoding, "%s is half of a surrogate pair, and alone is not text; "+
			"set `errors` to \"replace\" to put U+FFFD there", p.text[start:p.at]).At(int64(start))
	}
	return r, true
}

// unitAt reads an escape such as \u00e9 at the start of text.
func unitAt(text []byte) (unit rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	value, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(value), err == nil
}

func (p *parser) digits() bool {
	start := p.at
	for p.next()-'0' <= 9 {
		p.at++
	}
	return p.at > start
}

func (p *parser) number() (any, error) {
	start := p.at
	p.take('-')
	ok := p.take('0') || p.digits()
	integerEnd := p.at
	if ok && p.take('.') {
		ok = p.digits()
	}
	if ok && (p.take('e') || p.take('E')) {
		_ = p.take('+') || p.take('-')
		ok = p.digits()
	}
	if !ok {
		return nil, p.notJSON()
	}
	spelled := p.text[start:p.at]
	number, _ := floats.Prefix64(spelled)
	if math.Abs(number) >= 1<<53 && p.at == integerEnd {
		return p.largeInteger(string(spelled), number, int64(start))
	}
	if math.IsInf(number, 0) {
		return nil, fault.New(fault.Number, "%s is too large for a double; put it in quotes",
			fault.Quote(string(spelled))).At(int64(start))
	}
	return number, nil
}

func (p *parser) largeInteger(digits string, nearest float64, offset int64) (any, error) {
	if len(strings.TrimPrefix(digits, "-")) > mostDigits {
		return nil, tooManyDigits().At(offset)
	}
	exact, _ := bridge.ParseWide(digits)
	if p.BigInts {
		return exact, nil
	}
	if _, accuracy := exact.Float64(); accuracy != big.Exact {
		return nil, fault.New(fault.Number, "a double would round the integer %.40s; put it in quotes, or set `big_ints`",
			digits).At(offset)
	}
	return nearest, nil
}
