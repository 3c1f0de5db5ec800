package corelib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/luavm/internal/luanumber"
)

// The engine's own argument checks refuse "2" as an integer and 2 as an optional
// string, and read "010" as eight. These convert as Lua does.

func toNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		return luanumber.Parse(string(value))
	}
	return 0, false
}

func toText(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		return luanumber.Format(float64(value)), true
	}
	return "", false
}

// toInteger truncates, and saturates so that every processor agrees and sums cannot overflow.
func toInteger(number float64) int {
	const largest = 1 << 61
	if math.IsNaN(number) {
		return -largest
	}
	return int(max(-largest, min(largest, number)))
}

func checkNumber(L *lua.LState, position int) float64 {
	number, ok := toNumber(L.Get(position))
	if !ok {
		L.TypeError(position, lua.LTNumber)
	}
	return number
}

func checkInteger(L *lua.LState, position int) int { return toInteger(checkNumber(L, position)) }

func optInteger(L *lua.LState, position, fallback int) int {
	if L.Get(position) == lua.LNil {
		return fallback
	}
	return checkInteger(L, position)
}

func optText(L *lua.LState, position int, fallback string) string {
	value := L.Get(position)
	if value == lua.LNil {
		return fallback
	}
	text, ok := toText(value)
	if !ok {
		L.TypeError(position, lua.LTString)
	}
	return text
}

func pushNumber(L *lua.LState, number float64) int {
	L.Push(lua.LNumber(number))
	return 1
}

// poll raises an error once the script has been told to stop.
func poll(L *lua.LState) {
	if ctx := L.Context(); ctx != nil && ctx.Err() != nil {
		L.RaiseError("%v", ctx.Err())
	}
}

// pollAt polls on a few of the steps of a loop.
func pollAt(L *lua.LState, step int) {
	if step%2048 == 0 {
		poll(L)
	}
}

func (l Limits) checkSize(L *lua.LState, function string, size int) {
	if l.MaxBytes > 0 && size > l.MaxBytes {
		l.Raise(L, fault.New(fault.Limit, "the result of `%s` would pass the limit of %d bytes; build it in smaller parts", function, l.MaxBytes))
	}
}
