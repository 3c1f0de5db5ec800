package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/pattern"
)

// The engine's matcher lacks %f, gives up on long subjects, and cannot be stopped.

const (
	cachedPatterns = 128
	maxCachedBytes = 256
)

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

// search is a pattern at work on a subject. Its captures last until script code runs.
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
	return lua.LString(text)
}

func (s *search) pushCaptures(L *lua.LState, atLeast int) int {
	count := max(atLeast, s.pattern.Captures())
	for index := range count {
		L.Push(s.captureValue(L, index))
	}
	return count
}

func searchArguments(L *lua.LState) (subject, source string, from int) {
	subject, source = Text(L, 1), Text(L, 2)
	from = fromStart(IntegerOr(L, 3, 1), len(subject)) - 1
	return subject, source, max(0, min(from, len(subject)))
}

// isPlain looks no further than a zero byte, as Lua 5.1 does.
func isPlain(source string) bool {
	at := strings.IndexAny(source, "\x00^$*+?.([%-")
	return at < 0 || source[at] == 0
}

func pushSpan(L *lua.LState, span pattern.Span) int {
	L.Push(lua.LNumber(span.Start + 1))
	L.Push(lua.LNumber(span.End))
	return 2
}

func (lib *stringLibrary) find(L *lua.LState) int {
	subject, source, from := searchArguments(L)
	if lua.LVAsBool(L.Get(4)) || isPlain(source) {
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
