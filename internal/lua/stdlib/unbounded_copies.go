package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// The engine's `rep` allocates whatever it is asked for, and neither it nor `reverse` can be stopped.

func (lib *stringLibrary) rep(L *lua.LState) int {
	text, count, out := Text(L, 1), Integer(L, 2), lib.newResult(L, "rep")
	if text == "" || count <= 0 {
		return out.push()
	}
	if count > lib.limits.MaxBytes/len(text) {
		out.refuse()
	}
	size := count * len(text)
	out.reserve(size)
	out.add(text)
	for out.text.Len() < size {
		out.add(out.text.String()[:min(out.text.Len(), size-out.text.Len())])
	}
	return out.push()
}

func (lib *stringLibrary) reverse(L *lua.LState) int {
	text, out := Text(L, 1), lib.newResult(L, "reverse")
	out.reserve(len(text))
	for i := len(text) - 1; i >= 0; i-- {
		out.addByte(text[i])
	}
	return out.push()
}
