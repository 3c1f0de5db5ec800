package stdlib

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// The engine copies the whole subject for each match.

func (lib *stringLibrary) gsub(L *lua.LState) int {
	subject, source, replacement := Text(L, 1), Text(L, 2), L.Get(3)
	most := IntegerOr(L, 4, len(subject)+1)
	template, isTemplate := AsText(replacement)
	if kind := replacement.Type(); !isTemplate && kind != lua.LTFunction && kind != lua.LTTable {
		Refuse(L, 3, "string/function/table expected")
	}
	s, out := search{lib: lib, pattern: lib.compile(L, source), subject: subject}, lib.newResult(L, "gsub")
	count, copied := 0, 0
	for from := 0; count < most && from <= len(subject) && s.next(L, from); {
		count++
		if count == 1 {
			out.reserve(min(len(subject), lib.limits.MaxBytes))
		}
		out.add(subject[copied:s.match.Start])
		if isTemplate {
			s.expand(L, template, &out)
		} else {
			out.add(s.lookUp(L, replacement))
		}
		copied, from = s.match.End, max(s.match.End, s.match.Start+1)
		if s.pattern.Anchored() {
			break
		}
	}
	if count == 0 {
		L.Push(lua.LString(subject))
	} else {
		out.add(subject[copied:])
		out.push()
	}
	L.Push(lua.LNumber(count))
	return 2
}

func (s *search) expand(L *lua.LState, template string, out *result) {
	for {
		plain, rest, found := strings.Cut(template, "%")
		out.add(plain)
		switch {
		case !found:
			return
		case rest == "":
			out.add("\x00") // Lua 5.1 escapes the end of its C string
			return
		case rest[0] == '0':
			out.add(s.matched())
		case '1' <= rest[0] && rest[0] <= '9':
			text, position := s.capture(L, int(rest[0]-'1'))
			if position > 0 {
				text = strconv.Itoa(position)
			}
			out.add(text)
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}

// lookUp asks a table or a function for the text that replaces the match.
func (s *search) lookUp(L *lua.LState, replacement lua.LValue) string {
	var value lua.LValue
	if replacement.Type() == lua.LTTable {
		value = L.GetTable(replacement, s.captureValue(L, 0))
	} else {
		L.Push(replacement)
		L.Call(s.pushCaptures(L, 1), 1)
		value = L.Get(-1)
		L.Pop(1)
	}
	if lua.LVIsFalse(value) {
		return s.matched()
	}
	text, ok := AsText(value)
	if !ok {
		Raise(L, "invalid replacement value (a %s)", value.Type().String())
	}
	return text
}
