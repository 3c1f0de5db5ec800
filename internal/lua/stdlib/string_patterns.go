package stdlib

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/pattern"
)

// This file has the string functions that take a pattern. They use package pattern, whose comment lists the faults of
// the engine's matcher.

const (
	cachedPatterns = 256
	maxCachedBytes = 256
)

// compile caches short patterns. A full cache is simply emptied.
func (lib *stringLibrary) compile(L *lua.LState, source string) *pattern.Pattern {
	if compiled, ok := lib.patterns[source]; ok {
		return compiled
	}
	cached := len(source) <= maxCachedBytes
	if cached {
		source = strings.Clone(source) // it may be a slice of something large
	}
	lib.searcher = L
	compiled, err := lib.matcher.Compile(source)
	check(L, err)
	if cached {
		if lib.patterns == nil || len(lib.patterns) == cachedPatterns {
			lib.patterns = map[string]*pattern.Pattern{}
		}
		lib.patterns[source] = compiled
	}
	return compiled
}

// search matches one pattern against one subject. Its captures are kept in the VM's one matcher, so they are valid only
// until script code runs, which may start another search.
type search struct {
	lib     *stringLibrary
	pattern *pattern.Pattern
	subject string
	match   pattern.Span
}

func (s *search) next(L *lua.LState, from int) bool {
	s.lib.searcher = L
	match, found, err := s.lib.matcher.Find(s.pattern, s.subject, from)
	check(L, err)
	s.match = match
	return found
}

func (s *search) matched() string { return s.subject[s.match.Start:s.match.End] }

// capture returns the text of a capture, or else a position from 1.
// The whole match stands in for the first capture of a pattern that has none.
func (s *search) capture(L *lua.LState, index int) (text string, position int) {
	if index == 0 && s.pattern.Captures() == 0 {
		return s.matched(), 0
	}
	span, isPosition, err := s.lib.matcher.Capture(s.pattern, index)
	check(L, err)
	if isPosition {
		return "", span.Start + 1
	}
	return s.subject[span.Start:span.End], 0
}

func (s *search) captureValue(L *lua.LState, index int) lua.LValue {
	text, position := s.capture(L, index)
	if position > 0 {
		return lua.LNumber(position)
	}
	return lua.LString(interp.Part(L, text, len(s.subject)))
}

func (s *search) pushCaptures(L *lua.LState, atLeast int) int {
	count := max(atLeast, s.pattern.Captures())
	for index := range count {
		if text, position := s.capture(L, index); position > 0 {
			interp.PushNumber(L, float64(position))
		} else {
			interp.PushString(L, interp.Part(L, text, len(s.subject)))
		}
	}
	return count
}

func searchArguments(L *lua.LState) (subject, source string, from int) {
	subject, source = Text(L, 1), Text(L, 2)
	from = fromStart(IntegerOr(L, 3, 1), len(subject)) - 1
	return subject, source, max(0, min(from, len(subject)))
}

// isPlain reports whether a pattern has no special characters. As in Lua 5.1, it looks no further than a zero byte.
func isPlain(source string) bool {
	for i := range len(source) {
		switch source[i] {
		case 0:
			return true
		case '^', '$', '*', '+', '?', '.', '(', '[', '%', '-':
			return false
		}
	}
	return true
}

func pushSpan(L *lua.LState, span pattern.Span) int {
	interp.PushNumber(L, float64(span.Start+1))
	interp.PushNumber(L, float64(span.End))
	return 2
}

func (lib *stringLibrary) find(L *lua.LState) int {
	subject, source, from := searchArguments(L)
	if lua.LVAsBool(argument(L, 4)) || isPlain(source) {
		lib.searcher = L
		match, found, err := lib.matcher.FindPlain(source, subject, from)
		check(L, err)
		if found {
			return pushSpan(L, match)
		}
	} else if s := (search{lib: lib, pattern: lib.compile(L, source), subject: subject}); s.next(L, from) {
		return pushSpan(L, s.match) + s.pushCaptures(L, 0)
	}
	L.Push(lua.LNil)
	return 1
}

func (lib *stringLibrary) match(L *lua.LState) int {
	subject, source, from := searchArguments(L)
	s := search{lib: lib, pattern: lib.compile(L, source), subject: subject}
	if s.next(L, from) {
		return s.pushCaptures(L, 1)
	}
	L.Push(lua.LNil)
	return 1
}

// gmatch finds one match at each step. The stock one finds them all before it gives the first, and its iterator works
// only in a for loop: https://github.com/yuin/gopher-lua/issues/462
func (lib *stringLibrary) gmatch(L *lua.LState) int {
	subject, source := Text(L, 1), Text(L, 2)
	if strings.HasPrefix(source, "^") {
		source = "%" + source // in Lua 5.1, gmatch takes a leading ^ as an ordinary character
	}
	all := &allMatches{search: search{lib: lib, pattern: lib.compile(L, source), subject: subject}}
	L.Push(interp.NewHolder(L, all.step, all))
	return 1
}

// allMatches is the state of gmatch's iterator.
type allMatches struct {
	search
	from int
}

func (a *allMatches) step(L *lua.LState) int {
	if a.from > len(a.subject) || !a.next(L, a.from) {
		return 0
	}
	a.from = max(a.match.End, a.match.Start+1)
	return a.pushCaptures(L, 1)
}

// gsub takes linear time. The stock one copies the whole subject for each match, and ignores the deadline meanwhile:
// https://github.com/yuin/gopher-lua/issues/521
func (lib *stringLibrary) gsub(L *lua.LState) int {
	subject, source, replacement := Text(L, 1), Text(L, 2), argument(L, 3)
	most := IntegerOr(L, 4, len(subject)+1)
	template, isTemplate := AsText(replacement)
	if kind := replacement.Type(); !isTemplate && kind != lua.LTFunction && kind != lua.LTTable {
		Refuse(L, 3, "string/function/table expected")
	}
	s, out := search{lib: lib, pattern: lib.compile(L, source), subject: subject}, lib.newResult(L, "gsub")
	count, copied, isLiteral := 0, 0, isTemplate && !strings.Contains(template, "%")
	for from := 0; count < most && from <= len(subject) && s.next(L, from); {
		count++
		if count == 1 {
			out.reserve(min(len(subject), lib.options.MaxBytes))
		}
		out.add(subject[copied:s.match.Start])
		switch {
		case isLiteral:
			out.add(template)
		case isTemplate:
			s.expand(L, template, &out)
		default:
			out.add(s.lookUp(L, replacement))
		}
		copied, from = s.match.End, max(s.match.End, s.match.Start+1)
		if s.pattern.Anchored() {
			break
		}
	}
	if count == 0 {
		interp.PushString(L, subject)
	} else {
		out.add(subject[copied:])
		out.push()
	}
	interp.PushNumber(L, float64(count))
	return 2
}

// expand writes a replacement string, in which %0 to %9 stand for the match and its captures.
func (s *search) expand(L *lua.LState, template string, out *result) {
	for {
		plain, rest, found := strings.Cut(template, "%")
		out.add(plain)
		switch {
		case !found:
			return
		case rest == "":
			out.add("\x00") // Lua 5.1 takes the zero byte that ends its C string as the escaped character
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
		value = interp.Index(L, replacement, s.captureValue(L, 0))
	} else {
		L.Push(replacement)
		interp.Call(L, s.pushCaptures(L, 1), 1)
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

// check raises err, if there is one, as a plain Lua error.
func check(L *lua.LState, err error) {
	if err != nil {
		Raise(L, "%s", err.Error())
	}
}
