package syntax

import "strings"

// scanner splits a source into tokens where Lua does. A copy of it reads on without disturbing the original.
type scanner struct {
	source   string
	at, line int
	token    token
	// flaw describes the token if its kind is malformed.
	flaw flaw
	// spelling, unless it is nil, is told about everything that the engine would misread.
	spelling *respelling
}

// flaw is what is wrong with a token.
type flaw struct {
	message, near string
	// incomplete says that the token could go on in a further line.
	incomplete bool
}

func isDigit(c byte) bool   { return c-'0' < 10 }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }
func isSpace(c byte) bool   { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isWordy(c byte) bool   { return (c|0x20)-'a' < 26 || c == '_' || isDigit(c) }

// ahead returns the byte that lies n past the next one, or 0 beyond the end.
func (s *scanner) ahead(n int) byte {
	if s.at+n < len(s.source) {
		return s.source[s.at+n]
	}
	return 0
}

func (s *scanner) text() string { return s.source[s.token.start:s.at] }

func (s *scanner) atGoto() bool { return s.token.kind == name && s.text() == "goto" }

func (s *scanner) peek() token {
	further := *s
	further.spelling = nil
	further.next()
	return further.token
}

func (s *scanner) next() {
	s.token.kind = s.scan()
	s.token.end, s.token.line = s.at, s.line
}

func (s *scanner) refuse(message, near string) kind {
	s.flaw = flaw{message: message, near: near}
	return malformed
}

func (s *scanner) refuseAtEnd(message string, incomplete bool) kind {
	s.token.start = s.at
	s.flaw = flaw{message, endOfSource.String(), incomplete}
	return malformed
}

func (s *scanner) scan() kind {
	for s.at < len(s.source) {
		s.token.start = s.at
		switch c := s.source[s.at]; {
		case c == ' ' || c == '\t':
			s.at++
		case isDigit(c) || c == '.' && isDigit(s.ahead(1)):
			return s.numeral()
		case isWordy(c):
			s.skipWord()
			return kindOfWord(s.text())
		case isNewline(c):
			s.skipNewline()
		case c == '\f' || c == '\v':
			s.blankOut()
		case c == '-' && s.ahead(1) == '-':
			if !s.skipComment() {
				return s.refuseAtEnd("unfinished long comment", true)
			}
		case c == '"' || c == '\'':
			return s.shortString()
		case c == '[' && (s.ahead(1) == '[' || s.ahead(1) == '='):
			return s.longString()
		default:
			return s.symbol(c)
		}
	}
	s.token.start = s.at
	return endOfSource
}

func (s *scanner) skipWord() {
	source, at := s.source, s.at
	for at < len(source) && isWordy(source[at]) {
		at++
	}
	s.at = at
}

// skipNewline passes one line ending, which is CR, LF, or both in either order.
func (s *scanner) skipNewline() {
	if second := s.ahead(1); isNewline(second) && second != s.ahead(0) {
		s.at++
	}
	s.at++
	s.line++
}

// blankOut passes a byte that means nothing to Lua, and that the engine would refuse.
func (s *scanner) blankOut() {
	if s.spelling != nil {
		s.spelling.replace(s.at, s.at+1, " ")
	}
	s.at++
}

func (s *scanner) skipComment() (finished bool) {
	s.at += len("--")
	if s.ahead(0) == '[' {
		level, opens := s.longBracket('[')
		if opens {
			return s.skipLongText(level)
		} else if level > 0 {
			s.blankOut() // the engine takes any --[= for the start of a long comment
		}
	}
	source, at := s.source, s.at
	for at < len(source) && !isNewline(source[at]) {
		at++
	}
	s.at = at
	return true
}

func (s *scanner) symbol(c byte) kind {
	k := kind(c)
	switch second := s.ahead(1); {
	case c == '.' && second == '.' && s.ahead(2) == '.':
		s.at += len("...")
		return dots
	case c == '.' && second == '.':
		k = concat
	case c == ':' && second == ':':
		k = labelMark
	case second == '=':
		if i := strings.IndexByte("=~<>", c); i >= 0 {
			k = [...]kind{equal, notEqual, atMost, atLeast}[i]
		}
	}
	if k != kind(c) {
		s.at++
	}
	s.at++
	return k
}
