package stdlib

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// This file reads a library function's arguments as Lua does. The engine's own checks refuse "2" as an integer, read
// "010" as eight, and spell numbers as Go does.

// AsNumber converts a number or a numeric string, which as in C ends at a zero byte.
func AsNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		text, _, _ := strings.Cut(string(value), "\x00")
		return interp.ParseNumber(text)
	}
	return 0, false
}

// AsText converts a string or a number.
func AsText(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		return interp.FormatNumber(float64(value)), true
	}
	return "", false
}

// Truncate saturates, so that every processor agrees and sums cannot overflow.
func Truncate(number float64) int64 {
	const largest = 1 << 61
	if math.IsNaN(number) {
		return -largest
	}
	return int64(max(-largest, min(largest, number)))
}

// Number reads argument n, from 1, or raises an error.
func Number(L *lua.LState, n int) float64 {
	number, ok := AsNumber(L.Get(n))
	if !ok {
		WrongType(L, n, "number")
	}
	return number
}

// Text reads argument n, from 1, or raises an error.
func Text(L *lua.LState, n int) string {
	text, ok := AsText(L.Get(n))
	if !ok {
		WrongType(L, n, "string")
	}
	return text
}

// Int64 reads a whole number that must not depend on the width of int, such as a time.
func Int64(L *lua.LState, n int) int64 { return Truncate(Number(L, n)) }

// Integer reads a count or a position. It saturates early enough that the sum of two fits an int.
func Integer(L *lua.LState, n int) int {
	const largest = math.MaxInt / 2
	return int(max(-largest, min(largest, Int64(L, n))))
}

// IntegerOr is Integer for an argument that may be left out.
func IntegerOr(L *lua.LState, n, absent int) int {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return Integer(L, n)
}

// TextOr is Text for an argument that may be left out.
func TextOr(L *lua.LState, n int, absent string) string {
	if L.Get(n) == lua.LNil {
		return absent
	}
	return Text(L, n)
}
