package stdlib

import (
	"cmp"
	"fmt"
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

// truncate saturates, so that every processor agrees and sums cannot overflow.
func truncate(number float64) int64 {
	const largest = 1 << 61
	if math.IsNaN(number) {
		return -largest
	}
	return int64(max(-largest, min(largest, number)))
}

// checkNumber reads argument n, from 1, or raises an error.
func checkNumber(L *lua.LState, n int) float64 {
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
func Int64(L *lua.LState, n int) int64 { return truncate(checkNumber(L, n)) }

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

// The engine leaves the function's name unquoted, calls a missing argument nil,
// and counts the receiver of a method call as an argument.

// Raise gives the error a place only when Lua code made the call, and not `pcall` itself.
func Raise(L *lua.LState, format string, args ...any) {
	level := 0
	if _, fromLua := interp.Calling(L); fromLua {
		level = 1
	}
	L.Error(lua.LString(fmt.Sprintf(format, args...)), level)
}

// WrongType raises the error for an argument that is not what want names.
func WrongType(L *lua.LState, n int, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	Refuse(L, n, want+" expected, got "+got)
}

// Refuse raises the error for a bad argument.
func Refuse(L *lua.LState, n int, cause string) {
	name, isMethod := callSite(L)
	if isMethod {
		n--
		if n == 0 {
			Raise(L, "calling '%s' on bad self (%s)", name, cause)
		}
	}
	Raise(L, "bad argument #%d to '%s' (%s)", n, name, cause)
}

// callSite tells how the script named the running function.
func callSite(L *lua.LState) (name string, isMethod bool) {
	caller, fromLua := interp.Calling(L)
	if !fromLua {
		return "?", false
	}
	name, kind := interp.CallName(caller)
	return cmp.Or(name, "?"), kind == "method"
}

// PlainText is the engine's String, but with numbers as Lua writes them.
func PlainText(value lua.LValue) string {
	if text, ok := AsText(value); ok {
		return text
	}
	return value.String()
}
