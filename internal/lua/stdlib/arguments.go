package stdlib

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// This file reads a library function's arguments, and words its errors, as Lua does. The engine's own checks refuse "2"
// as an integer, read "010" as eight, and spell numbers as Go does. Its messages leave the function's name unquoted,
// call a missing argument nil, and count the receiver of a method call as an argument.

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

// truncate drops a number's fraction, and clamps it to ±2^61. Go's own conversion of a number that is out of range
// differs between processors, and the clamp leaves room to add two results.
func truncate(number float64) int64 {
	const largest = 1 << 61
	if math.IsNaN(number) {
		return -largest
	}
	return int64(max(-largest, min(largest, number)))
}

// argument returns argument n, from 1, or LNil. Unlike L.Get, it is inlined.
func argument(L *lua.LState, n int) lua.LValue {
	if all := interp.Arguments(L); n <= len(all) {
		return all[n-1]
	}
	return lua.LNil
}

// isAbsent reports whether argument n is nil or left out.
func isAbsent(L *lua.LState, n int) bool {
	_, isNil := argument(L, n).(*lua.LNilType)
	return isNil
}

// checkNumber reads argument n, from 1, or raises an error.
func checkNumber(L *lua.LState, n int) float64 {
	value := argument(L, n)
	if number, ok := value.(lua.LNumber); ok {
		return float64(number)
	}
	number, ok := AsNumber(value)
	if !ok {
		WrongType(L, n, "number")
	}
	return number
}

// Any reads argument n, from 1, which may be nil but not left out.
func Any(L *lua.LState, n int) lua.LValue {
	all := interp.Arguments(L)
	if n > len(all) {
		Refuse(L, n, "value expected")
	}
	return all[n-1]
}

// Table reads argument n, from 1, or raises an error.
func Table(L *lua.LState, n int) *lua.LTable {
	table, ok := argument(L, n).(*lua.LTable)
	if !ok {
		WrongType(L, n, "table")
	}
	return table
}

// Function reads argument n, from 1, or raises an error.
func Function(L *lua.LState, n int) *lua.LFunction {
	function, ok := argument(L, n).(*lua.LFunction)
	if !ok {
		WrongType(L, n, "function")
	}
	return function
}

// Text reads argument n, from 1, or raises an error.
func Text(L *lua.LState, n int) string {
	value := argument(L, n)
	if text, ok := value.(lua.LString); ok {
		return string(text)
	}
	text, ok := AsText(value)
	if !ok {
		WrongType(L, n, "string")
	}
	return text
}

// wideInteger reads a whole number that must not depend on the width of int, such as a time.
func wideInteger(L *lua.LState, n int) int64 { return truncate(checkNumber(L, n)) }

// Integer reads a count or a position. It clamps the number so that the sum of two fits an int.
func Integer(L *lua.LState, n int) int {
	const largest = math.MaxInt / 2
	if number, ok := argument(L, n).(lua.LNumber); ok && -1<<30 < number && number < 1<<30 {
		return int(number)
	}
	return int(max(-largest, min(largest, wideInteger(L, n))))
}

// IntegerOr is Integer for an argument that may be left out.
func IntegerOr(L *lua.LState, n, absent int) int {
	if isAbsent(L, n) {
		return absent
	}
	return Integer(L, n)
}

// TextOr is Text for an argument that may be left out.
func TextOr(L *lua.LState, n int, absent string) string {
	if isAbsent(L, n) {
		return absent
	}
	return Text(L, n)
}

// Raise raises a formatted message as a Lua error. As in Lua, the message begins with a file and line only if a Lua
// function made the call, and not if pcall did.
func Raise(L *lua.LState, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if caller, _ := interp.Running(L).Caller(); caller.Line() > 0 {
		message = fmt.Sprintf("%s:%d: %s", caller.Function.Proto.SourceName, caller.Line(), message)
	}
	L.Error(lua.LString(message), 0)
}

// WrongType raises the error for an argument that is not what want names.
func WrongType(L *lua.LState, n int, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	Refuse(L, n, want+" expected, got "+got)
}

// Refuse raises the "bad argument" error for argument n, with its cause in parentheses.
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
	name, kind := interp.Running(L).Name()
	return cmp.Or(name, "?"), kind == "method"
}

// PlainText returns any value as text, without calling __tostring. Numbers are written as Lua writes them.
func PlainText(value lua.LValue) string {
	if text, ok := AsText(value); ok {
		return text
	}
	return value.String()
}
