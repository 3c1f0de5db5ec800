package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// The engine changes case by Unicode's rules, and replaces bytes that are not UTF-8.

func (lib *stringLibrary) upper(L *lua.LState) int { return lib.flipCase(L, "upper", 'a') }
func (lib *stringLibrary) lower(L *lua.LState) int { return lib.flipCase(L, "lower", 'A') }

func (lib *stringLibrary) flipCase(L *lua.LState, name string, firstLetter byte) int {
	text, out := Text(L, 1), lib.newResult(L, name)
	out.reserve(len(text))
	for i := range len(text) {
		b := text[i]
		if b-firstLetter < 26 {
			b ^= 'a' - 'A'
		}
		out.addByte(b)
	}
	return out.push()
}
