package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// The engine's `byte` gives the whole string by default, and its `char` wraps values past 255.

// maxStack is how many values Lua 5.1 lets a library function hold.
const maxStack = 8000

// fromStart turns a position that may count from the end into one that counts from 1.
func fromStart(position, length int) int {
	if position < 0 {
		return max(0, position+length+1)
	}
	return position
}

func slice(text string, first, last int) string {
	first, last = max(1, fromStart(first, len(text))), min(len(text), fromStart(last, len(text)))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func sub(L *lua.LState) int {
	L.Push(lua.LString(slice(Text(L, 1), Integer(L, 2), IntegerOr(L, 3, -1))))
	return 1
}

func byteValues(L *lua.LState) int {
	text, first := Text(L, 1), IntegerOr(L, 2, 1)
	text = slice(text, first, IntegerOr(L, 3, first))
	if len(text)+L.GetTop() > maxStack {
		Raise(L, "stack overflow (string slice too long)")
	}
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func char(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	for i := range text {
		value := Integer(L, i+1)
		if value < 0 || value > 255 {
			Refuse(L, i+1, "invalid value")
		}
		text[i] = byte(value)
	}
	L.Push(lua.LString(text))
	return 1
}

func length(L *lua.LState) int {
	L.Push(lua.LNumber(len(Text(L, 1))))
	return 1
}
