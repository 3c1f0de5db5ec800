package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/text"
)

// tonumber reads exponents, long integers and every base; the stock one gives nil for "3e2".
func tonumber(L *lua.LState) int {
	value, base := L.CheckAny(1), IntegerOr(L, 2, 10)
	var number float64
	var ok bool
	if base == 10 {
		number, ok = AsNumber(value)
	} else {
		digits, isText := AsText(value)
		if !isText {
			L.TypeError(1, lua.LTString)
		}
		if base < 2 || base > 36 {
			Refuse(L, 2, "base out of range")
		}
		number, ok = parseInBase(text.Trim(digits), base)
	}
	if ok {
		return pushNumber(L, number)
	}
	L.Push(lua.LNil)
	return 1
}

// parseInBase keeps the sign and the size that C's strtoul would wrap or clamp.
func parseInBase(digits string, base int) (float64, bool) {
	digits, negative := strings.CutPrefix(digits, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 && (strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")) {
		digits = digits[2:]
	}
	var exact uint64
	var number float64
	for i := range len(digits) {
		digit := digitValue(digits[i])
		if digit >= base {
			return 0, false
		}
		// Whatever fits 64 bits is rounded only once.
		exact = exact*uint64(base) + uint64(digit)
		if number*float64(base)+float64(digit) < 1<<64-1<<16 {
			number = float64(exact)
		} else {
			number = number*float64(base) + float64(digit)
		}
	}
	if negative && number != 0 {
		number = -number
	}
	return number, digits != ""
}

func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case c >= '0' && c <= '9':
		return int(c - '0')
	case lower >= 'a' && lower <= 'z':
		return int(lower-'a') + 10
	}
	return 36
}
