package repair

import (
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// slotSize is the size in bytes of one element of an array.
const slotSize = 16

// jsonParser reads the grammar of ECMA-404 from ASCII or from UTF-16. A method that meets an error returns nil or
// false, and leaves the field at pointing to the error.
type jsonParser[T byte | uint16] struct {
	vm     *goja.Runtime
	maker  *private.Maker
	limits JSONLimits
	text   []T
	at     int
	// items holds the elements of the open arrays. units and digits are reused for each string and number.
	items  []goja.Value
	units  []uint16
	digits []byte
}

// parse returns nil and the position of the error unless the whole text is one value.
func parse[T byte | uint16](vm *goja.Runtime, maker *private.Maker, limits JSONLimits, text []T) (goja.Value, int) {
	p := jsonParser[T]{vm: vm, maker: maker, limits: limits, text: text}
	value := p.value(1)
	if value == nil {
		return nil, p.at
	}
	if p.skipSpace(); p.at < len(text) {
		return nil, p.at
	}
	return value, p.at
}

// peek returns the next character. At the end it returns 0, which is not valid anywhere in JSON.
func (p *jsonParser[T]) peek() T {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *jsonParser[T]) take(c T) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *jsonParser[T]) skipSpace() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = p.peek() {
		p.at++
	}
}

// token skips white space, and then takes c if it is next.
func (p *jsonParser[T]) token(c T) bool {
	p.skipSpace()
	return p.take(c)
}

func (p *jsonParser[T]) value(depth int) goja.Value {
	p.limits.Poll()
	switch p.skipSpace(); {
	case p.take('"'):
		if text := p.restOfString(); text != nil {
			return text
		}
		return nil
	case p.take('['):
		return p.restOfArray(depth)
	case p.take('{'):
		return p.restOfObject(depth)
	case p.peek() == 't':
		return p.word("true", p.vm.ToValue(true))
	case p.peek() == 'f':
		return p.word("false", p.vm.ToValue(false))
	case p.peek() == 'n':
		return p.word("null", goja.Null())
	}
	return p.number()
}

func (p *jsonParser[T]) word(letters string, meaning goja.Value) goja.Value {
	for i := range len(letters) {
		if !p.take(T(letters[i])) {
			return nil
		}
	}
	return meaning
}

func (p *jsonParser[T]) restOfArray(depth int) goja.Value {
	p.limits.CheckDepth(depth)
	first := len(p.items)
	for count := 0; !p.token(']'); count++ {
		if count > 0 && !p.take(',') {
			return nil
		}
		p.limits.Check(float64(count+1) * slotSize)
		item := p.value(depth + 1)
		if item == nil {
			return nil
		}
		p.items = append(p.items, item)
	}
	array := p.maker.ShortArray(p.items[first:])
	p.items = p.items[:first]
	return array
}

func (p *jsonParser[T]) restOfObject(depth int) goja.Value {
	p.limits.CheckDepth(depth)
	object := p.vm.NewObject()
	for count := 0; !p.token('}'); count++ {
		if count > 0 && !p.take(',') || !p.token('"') {
			return nil
		}
		p.limits.Check(float64(count+1) * slotSize)
		key := p.restOfString()
		if key == nil || !p.token(':') {
			return nil
		}
		value := p.value(depth + 1)
		if value == nil {
			return nil
		}
		private.PutProperty(object, key, value)
	}
	return object
}

func (p *jsonParser[T]) restOfString() goja.String {
	units := p.units[:0]
	for !p.take('"') {
		unit := uint16(p.peek())
		if unit < ' ' {
			return nil
		}
		if p.at++; unit == '\\' {
			var ok bool
			if unit, ok = p.restOfEscape(); !ok {
				return nil
			}
		}
		units = append(units, unit)
	}
	p.units = units
	p.limits.Check(float64(len(units)))
	return goja.StringFromUTF16(units)
}

func (p *jsonParser[T]) restOfEscape() (unit uint16, ok bool) {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	if i := strings.IndexRune(letters, rune(p.peek())); i >= 0 {
		p.at++
		return uint16(meanings[i]), true
	}
	if !p.take('u') {
		return 0, false
	}
	for range 4 {
		digit := strings.IndexRune("0123456789abcdefABCDEF", rune(p.peek()))
		if digit < 0 {
			return 0, false
		}
		if digit >= 16 {
			digit -= len("abcdef")
		}
		unit = unit<<4 | uint16(digit)
		p.at++
	}
	return unit, true
}

// takeDigits skips digits, and reports whether there was at least one.
func (p *jsonParser[T]) takeDigits() bool {
	start := p.at
	for p.peek()-'0' <= 9 {
		p.at++
	}
	return p.at > start
}

func (p *jsonParser[T]) number() goja.Value {
	start := p.at
	p.take('-')
	if !p.take('0') && !p.takeDigits() || p.take('.') && !p.takeDigits() {
		return nil
	}
	if p.take('e') || p.take('E') {
		if _ = p.take('+') || p.take('-'); !p.takeDigits() {
			return nil
		}
	}
	p.digits = p.digits[:0]
	for _, c := range p.text[start:p.at] {
		p.digits = append(p.digits, byte(c))
	}
	number, _ := strconv.ParseFloat(string(p.digits), 64) // past the range it is infinite, as it should be
	return p.vm.ToValue(number)
}
