package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// shortString passes a string in quotes. It works out the value only for a message, or to respell the string.
func (s *scanner) shortString() kind {
	firstLine := s.line
	k, extended := s.readQuoted(nil)
	if k == malformed && s.flaw.near == "" {
		s.flaw.near = s.decoded()
	} else if k == shortString && extended && s.spelling != nil {
		quoted := s.decoded()
		s.spelling.replace(s.token.start, s.at, plainString(quoted[1:len(quoted)-1], s.line-firstLine))
	}
	return k
}

// decoded returns the current string as Lua shows it in a message: within its delimiters, but with its escapes and line
// endings replaced by what they stand for. It stops at a flaw.
func (s *scanner) decoded() string {
	again := scanner{source: s.source, at: s.token.start}
	var out strings.Builder
	if again.ahead(0) != '[' {
		again.readQuoted(&out)
		return out.String()
	}
	level, _ := again.longBracket('[')
	textStart := again.at + level + len("[[")
	for again.at < s.at {
		if c := again.ahead(0); isNewline(c) {
			if again.at != textStart {
				out.WriteByte('\n')
			}
			again.skipNewline()
		} else {
			out.WriteByte(c)
			again.at++
		}
	}
	return out.String()
}

// readQuoted passes a string in quotes, and writes it to out unless that is nil. extended says whether it has one of
// LuaJIT's escapes.
func (s *scanner) readQuoted(out *strings.Builder) (k kind, extended bool) {
	quote, from := s.ahead(0), s.at
	s.at++
	for continued := false; ; from = s.at {
		source, at := s.source, s.at
		for at < len(source) && source[at] != quote && source[at] != '\\' && !isNewline(source[at]) {
			at++
		}
		s.at = at
		if out != nil {
			out.WriteString(source[from:at])
		}
		switch {
		case at == len(source):
			return s.refuseAtEnd("unfinished string", continued && from == at), extended
		case isNewline(source[at]):
			return s.refuse("unfinished string", ""), extended
		case source[at] == quote:
			s.at++
			if out != nil {
				out.WriteByte(quote)
			}
			return shortString, extended
		}
		s.at++
		letter := s.ahead(0)
		extended = extended || letter == 'x' || letter == 'z' || letter == 'u'
		continued = letter == 'z' || isNewline(letter) || s.at == len(source)
		var room [utf8.UTFMax]byte
		value, problem := s.escape(room[:0])
		if problem != "" {
			return s.refuse(problem, ""), extended
		} else if out != nil {
			out.Write(value)
		}
	}
}

// escape passes what follows a backslash, and appends its value. A backslash before anything that is no escape is
// dropped, as in Lua 5.1, so that "\xyz" and "\user" still load.
func (s *scanner) escape(value []byte) (_ []byte, problem string) {
	c := s.ahead(0)
	switch {
	case s.at == len(s.source):
		return value, ""
	case isNewline(c):
		s.skipNewline()
		return append(value, '\n'), ""
	case isDigit(c):
		code := 0
		for end := s.at + 3; s.at < end && isDigit(s.ahead(0)); s.at++ {
			code = code*10 + int(s.ahead(0)-'0')
		}
		if code > 255 {
			return value, "escape sequence too large"
		}
		return append(value, byte(code)), ""
	case c == 'x' && isHexDigit(s.ahead(1)) && isHexDigit(s.ahead(2)):
		code, _ := strconv.ParseUint(s.source[s.at+1:s.at+3], 16, 8)
		s.at += len("xFF")
		return append(value, byte(code)), ""
	case c == 'u' && s.ahead(1) == '{':
		return s.codePoint(value)
	case c == 'z':
		s.at++
		s.skipSpace()
		return value, ""
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		c = "\a\b\f\n\r\t\v"[i]
	}
	return append(value, c), ""
}

func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }

// codePoint reads u{XXX}. Like LuaJIT, it refuses surrogates and whatever lies beyond Unicode.
func (s *scanner) codePoint(value []byte) (_ []byte, problem string) {
	s.at += len("u{")
	from := s.at
	for isHexDigit(s.ahead(0)) {
		s.at++
	}
	code, err := strconv.ParseInt(s.source[from:s.at], 16, 32)
	if err != nil || s.ahead(0) != '}' || !utf8.ValidRune(rune(code)) {
		return value, "invalid escape sequence"
	}
	s.at++
	return utf8.AppendRune(value, rune(code)), ""
}

func (s *scanner) skipSpace() {
	for c := s.ahead(0); isSpace(c); c = s.ahead(0) {
		if isNewline(c) {
			s.skipNewline()
		} else {
			s.at++
		}
	}
}

func (s *scanner) longString() kind {
	level, opens := s.longBracket('[')
	if !opens {
		s.at += len("[") + level
		return s.refuse("invalid long string delimiter", s.text())
	}
	if !s.skipLongText(level) {
		return s.refuseAtEnd("unfinished long string", true)
	}
	return longString
}

// longBracket counts the equals signs after the next byte, and reports whether bracket follows them.
func (s *scanner) longBracket(bracket byte) (level int, whole bool) {
	for s.ahead(1+level) == '=' {
		level++
	}
	return level, s.ahead(1+level) == bracket
}

// skipLongText passes a long string or comment, with its brackets.
func (s *scanner) skipLongText(level int) (finished bool) {
	s.at += level + len("[[")
	for s.at < len(s.source) {
		c := s.source[s.at]
		if isNewline(c) {
			s.skipNewline()
			continue
		}
		if c == ']' {
			if found, closes := s.longBracket(']'); closes && found == level {
				s.at += level + len("]]")
				return true
			}
		}
		s.at++
	}
	return false
}
