package stdlib

import (
	"math"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Lua 5.3's utf8 library: https://www.lua.org/manual/5.3/manual.html#6.5

// characterPattern has %z where Lua 5.3 has a zero byte, which would end a pattern here.
const characterPattern = "[%z\x01-\x7F\xC2-\xF4][\x80-\xBF]*"

func (o *Options) newUTF8(L *lua.LState) *lua.LTable {
	l, step := library{L, interp.NewTable(L, 0, 6)}, L.NewFunction(nextCharacter)
	l.set("char", o.encodeCharacters)
	l.setValue("charpattern", lua.LString(characterPattern))
	l.set("codepoint", codePoints)
	l.set("codes", func(L *lua.LState) int {
		text := Text(L, 1)
		L.Push(step)
		return 1 + pushString(L, text) + pushNumber(L, 0)
	})
	l.set("len", countCharacters)
	l.set("offset", characterOffset)
	return l.table
}

// exactInteger is Integer, except that it refuses a fraction, as Lua 5.3 does.
func exactInteger(L *lua.LState, n int) int {
	if number := checkNumber(L, n); number != math.Trunc(number) || number < -1<<63 || number >= 1<<63 {
		Refuse(L, n, "number has no integer representation")
	}
	return Integer(L, n)
}

// bytePosition reads an optional position in text, which may count from the end.
func bytePosition(L *lua.LState, n int, text string, absent int) int {
	if isAbsent(L, n) {
		return absent
	}
	return fromStart(exactInteger(L, n), len(text))
}

func continuesAt(text string, at int) bool { return at < len(text) && !utf8.RuneStart(text[at]) }

// decodeCharacter gives a size of 0 if text does not begin with a character. Unlike Go, Lua takes a surrogate as one.
func decodeCharacter(text string) (code rune, size int) {
	code, size = utf8.DecodeRuneInString(text)
	switch {
	case code != utf8.RuneError || size > 1:
		return code, size
	case text[0] == 0xED && continuesAt(text, 1) && continuesAt(text, 2):
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return 0, 0
}

// encodeCharacters is utf8.char.
func (o *Options) encodeCharacters(L *lua.LState) int {
	text := make([]byte, 0, 32)
	for n, count := 1, L.GetTop(); n <= count; n++ {
		pollAt(L, n)
		switch code := exactInteger(L, n); {
		case code < 0 || code > utf8.MaxRune:
			Refuse(L, n, "value out of range")
		case utf8.ValidRune(rune(code)):
			text = utf8.AppendRune(text, rune(code))
		default: // a surrogate, for which Go would write U+FFFD
			text = append(text, 0xED, 0x80|byte(code>>6)&0x3F, 0x80|byte(code)&0x3F)
		}
		o.checkSize(L, "utf8.char", len(text))
	}
	return pushString(L, string(text))
}

// codePoints is utf8.codepoint.
func codePoints(L *lua.LState) int {
	text := Text(L, 1)
	first := bytePosition(L, 2, text, 1)
	last := bytePosition(L, 3, text, first)
	switch {
	case first < 1:
		Refuse(L, 2, "out of range")
	case last > len(text):
		Refuse(L, 3, "out of range")
	case last-first >= maxResults:
		Raise(L, "stack overflow (string slice too long)")
	}
	count := 0
	for at := first - 1; at < last; {
		code, size := decodeCharacter(text[at:])
		if size == 0 {
			Raise(L, "invalid UTF-8 code")
		}
		at += size
		count += pushNumber(L, float64(code))
		pollAt(L, count)
	}
	return count
}

// countCharacters is utf8.len.
func countCharacters(L *lua.LState) int {
	text := Text(L, 1)
	first, last := bytePosition(L, 2, text, 1), bytePosition(L, 3, text, len(text))
	switch {
	case first < 1 || first > len(text)+1:
		Refuse(L, 2, "initial position out of string")
	case last > len(text):
		Refuse(L, 3, "final position out of string")
	}
	count := 0
	for at := first - 1; at < last; {
		size := 1
		if text[at] >= utf8.RuneSelf {
			if _, size = decodeCharacter(text[at:]); size == 0 {
				L.Push(lua.LNil)
				return 1 + pushNumber(L, float64(at+1))
			}
		}
		at += size
		count++
		pollAt(L, count)
	}
	return pushNumber(L, float64(count))
}

// nextCharacter is the iterator of utf8.codes. It takes the text and the position of the previous character.
func nextCharacter(L *lua.LState) int {
	text, at := Text(L, 1), max(0, IntegerOr(L, 2, 0))
	if at > 0 {
		at = characterStart(L, text, at, 1)
	}
	if at >= len(text) {
		return 0
	}
	code, size := decodeCharacter(text[at:])
	if size == 0 || continuesAt(text, at+size) {
		Raise(L, "invalid UTF-8 code")
	}
	return pushNumber(L, float64(at+1)) + pushNumber(L, float64(code))
}

// characterStart moves an offset by steps of 1 or -1, until it is at an end of the text or not inside a character.
func characterStart(L *lua.LState, text string, at, step int) int {
	for ; at > 0 && continuesAt(text, at); at += step {
		pollAt(L, at)
	}
	return at
}

// characterOffset is utf8.offset.
func characterOffset(L *lua.LState) int {
	text, count, start := Text(L, 1), exactInteger(L, 2), 1
	if count < 0 {
		start = len(text) + 1
	}
	at := bytePosition(L, 3, text, start) - 1
	switch {
	case at < 0 || at > len(text):
		Refuse(L, 3, "position out of range")
	case count == 0:
		at = characterStart(L, text, at, -1)
	case continuesAt(text, at):
		Raise(L, "initial position is a continuation byte")
	case count > 0:
		for count--; count > 0 && at < len(text); count-- {
			pollAt(L, count)
			at = characterStart(L, text, at+1, 1)
		}
	default:
		for ; count < 0 && at > 0; count++ {
			pollAt(L, count)
			at = characterStart(L, text, at-1, -1)
		}
	}
	if count != 0 {
		L.Push(lua.LNil)
		return 1
	}
	return pushNumber(L, float64(at+1))
}
