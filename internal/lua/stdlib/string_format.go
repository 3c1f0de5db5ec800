package stdlib

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// format is string.format, with the conversions of C's printf. The stock one hands the format to Go's fmt, whose verbs
// and flags differ.
func (lib *stringLibrary) format(L *lua.LState) int {
	rest, out := Text(L, 1), lib.newResult(L, "format")
	out.reserve(min(len(rest)+16, lib.options.MaxBytes))
	for n := 1; ; {
		plain, after, found := strings.Cut(rest, "%")
		out.add(plain)
		if !found {
			return out.push()
		}
		rest, found = strings.CutPrefix(after, "%")
		if found {
			out.add("%")
			continue
		}
		n++
		if n > L.GetTop() {
			Refuse(L, n, "no value")
		}
		if addBare(L, n, rest, &out) {
			rest = rest[1:]
			continue
		}
		var c conversion
		c, rest = readConversion(L, rest)
		c.write(L, n, &out)
	}
}

// addBare is a short cut for the commonest conversions: %s of a string and %d of a number, with no flags or width.
// It reports whether rest begins with one of those.
func addBare(L *lua.LState, n int, rest string, out *result) bool {
	switch value := argument(L, n).(type) {
	case lua.LString:
		if strings.HasPrefix(rest, "s") {
			out.add(conversion{precision: -1}.text(string(value)))
			return true
		}
	case lua.LNumber:
		if strings.HasPrefix(rest, "d") {
			var digits [20]byte
			out.addBytes(strconv.AppendInt(digits[:0], int64(integerBits(float64(value), true)), 10))
			return true
		}
	}
	return false
}

// conversion is what follows one "%".
type conversion struct {
	flags     string
	width     int
	precision int    // -1 when absent
	verb      string // empty at the end of the format
}

func readConversion(L *lua.LState, text string) (c conversion, rest string) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(text, flags)
	c.flags, c.precision = text[:len(text)-len(rest)], -1
	if len(c.flags) > len(flags) {
		Raise(L, "invalid format (repeated flags)")
	}
	c.width, rest = readTwoDigits(L, rest)
	if strings.HasPrefix(rest, ".") {
		c.precision, rest = readTwoDigits(L, rest[1:])
	}
	if rest != "" && rest[0] != 0 {
		c.verb, rest = rest[:1], rest[1:]
	}
	return c, rest
}

func readTwoDigits(L *lua.LState, text string) (number int, rest string) {
	count := 0
	for ; count < len(text) && text[count]-'0' <= 9; count++ {
		if count == 2 {
			Raise(L, "invalid format (width or precision too long)")
		}
		number = number*10 + int(text[count]-'0')
	}
	return number, text[count:]
}

func (c conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func (c conversion) write(L *lua.LState, n int, out *result) {
	switch c.verb {
	case "d", "i", "u", "o", "x", "X":
		out.add(c.integer(checkNumber(L, n)))
	case "e", "E", "f", "g", "G":
		out.add(c.float(checkNumber(L, n)))
	case "c":
		var b byte
		if number := checkNumber(L, n); math.Abs(number) < 1<<31 {
			b = byte(int32(number))
		}
		out.add(beforeZero(c.pad("", string([]byte{b}), false)))
	case "s":
		out.add(c.text(anyText(L, n)))
	case "q":
		quote(Text(L, n), out)
	default:
		Raise(L, "invalid option '%%%s' to 'format'", c.verb)
	}
}

// anyText reads argument n for the conversion %s, which as in LuaJIT takes any value.
func anyText(L *lua.LState, n int) string {
	value := argument(L, n)
	if text, ok := AsText(value); ok {
		return text
	}
	if method := metamethod(L, value, "__tostring"); method != lua.LNil {
		L.Push(method)
		L.Push(value)
		interp.Call(L, 1, 1)
		value = L.Get(-1)
		L.Pop(1)
	}
	return PlainText(value)
}

// beforeZero cuts text at its first zero byte, as C does.
func beforeZero(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

func (c conversion) text(text string) string {
	if c.precision >= 0 {
		text = text[:min(len(text), c.precision)]
	} else if len(text) >= 100 {
		return text // Lua adds a long string whole, without printf, so a zero byte does not end it
	}
	return c.pad("", beforeZero(text), false)
}

// quote writes the conversion %q.
func quote(text string, out *result) {
	out.add(`"`)
	for text != "" {
		part := text[:min(len(text), chunk)]
		at := strings.IndexAny(part, "\"\\\n\r\x00")
		if at < 0 {
			out.add(part)
			text = text[len(part):]
			continue
		}
		out.add(text[:at])
		switch text[at] {
		case '\r':
			out.add(`\r`)
		case 0:
			out.add(`\000`)
		default:
			out.add(`\` + text[at:at+1])
		}
		text = text[at+1:]
	}
	out.add(`"`)
}

func (c conversion) pad(prefix, body string, zerosAllowed bool) string {
	missing := c.width - len(prefix) - len(body)
	switch {
	case missing <= 0:
		return prefix + body
	case c.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zerosAllowed && c.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

// integerBits converts a number as C does on amd64, even where it is out of range, so that every processor prints the
// same.
func integerBits(number float64, signed bool) uint64 {
	switch {
	case math.Abs(number) < 1<<63:
		return uint64(int64(number))
	case !signed && number >= 1<<64:
		return 0
	case !signed && number > 0:
		return uint64(number)
	}
	return 1 << 63
}

func (c conversion) integer(number float64) string {
	signed := c.verb == "d" || c.verb == "i"
	value, prefix, base := integerBits(number, signed), "", 10
	switch c.verb {
	case "d", "i":
		prefix = c.sign(int64(value) < 0)
		if prefix == "-" {
			value = -value
		}
	case "o":
		base = 8
	case "x", "X":
		base = 16
		if c.has('#') && value != 0 {
			prefix = "0" + c.verb
		}
	}
	digits := strconv.FormatUint(value, base)
	if value == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	if c.verb == "o" && c.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	if c.verb == "X" {
		digits = strings.ToUpper(digits)
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c conversion) float(number float64) string {
	body, finite := "inf", false
	if math.IsNaN(number) {
		body = "nan"
	} else if !math.IsInf(number, 0) {
		body, finite = c.floatDigits(math.Abs(number)), true
	}
	if c.verb == "E" || c.verb == "G" {
		body = strings.ToUpper(body)
	}
	return c.pad(c.sign(math.Signbit(number)), body, finite)
}

func (c conversion) floatDigits(size float64) string {
	style, precision := c.verb[0]|('a'-'A'), c.precision
	if precision < 0 {
		precision = 6
	}
	if !c.has('#') {
		return strconv.FormatFloat(size, style, precision, 64)
	}
	// Go has no form that keeps the point and the zeros after it.
	if style == 'g' {
		style, precision = 'e', max(precision, 1)-1
		_, digits, _ := strings.Cut(strconv.FormatFloat(size, 'e', precision, 64), "e")
		if power, _ := strconv.Atoi(digits); -4 <= power && power <= precision {
			style, precision = 'f', precision-power
		}
	}
	mantissa, exponent := strconv.FormatFloat(size, style, precision, 64), ""
	if at := strings.IndexByte(mantissa, 'e'); at >= 0 {
		mantissa, exponent = mantissa[:at], mantissa[at:]
	}
	if precision == 0 {
		mantissa += "."
	}
	return mantissa + exponent
}
