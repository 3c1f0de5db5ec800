package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// The engine finds every match before it gives the first, and its iterator works only in a for loop.

func (lib *stringLibrary) gmatch(L *lua.LState) int {
	subject, source := Text(L, 1), Text(L, 2)
	if strings.HasPrefix(source, "^") {
		source = "%" + source // no anchor here, in Lua 5.1
	}
	s, from := search{lib: lib, pattern: lib.compile(L, source), subject: subject}, 0
	L.Push(L.NewFunction(func(L *lua.LState) int {
		if from > len(subject) || !s.next(L, from) {
			return 0
		}
		from = max(s.match.End, s.match.Start+1)
		return s.pushCaptures(L, 1)
	}))
	return 1
}
