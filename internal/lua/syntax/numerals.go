package syntax

import (
	"math"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/floats"
)

// numeral takes in any letters that touch the digits, as Lua does, so that 1or is one malformed token.
func (s *scanner) numeral() kind {
	if s.ahead(0) == '0' && s.ahead(1)|0x20 == 'x' {
		return s.hexadecimal()
	}
	points := 0
	for c := s.ahead(0); isDigit(c) || c == '.'; c = s.ahead(0) {
		if c == '.' {
			points++
		}
		s.at++
	}
	valid := points <= 1
	if s.ahead(0)|0x20 == 'e' {
		s.at++
		s.skipSign()
		valid = valid && isDigit(s.ahead(0))
		for isDigit(s.ahead(0)) {
			s.at++
		}
	}
	if !valid || isWordy(s.ahead(0)) {
		s.skipWord()
		return s.refuse("malformed number", s.text())
	}
	return numeral
}

func (s *scanner) skipSign() {
	if c := s.ahead(0); c == '+' || c == '-' {
		s.at++
	}
}

func (s *scanner) hexadecimal() kind {
	s.skipWord()
	// Lua 5.1 reads 0xA..b as a concatenation, so two points never belong to the numeral.
	if s.ahead(0) == '.' && s.ahead(1) != '.' && !strings.ContainsAny(s.text(), "pP") {
		s.at++
		s.skipWord()
	}
	if s.source[s.at-1]|0x20 == 'p' && isDigit(s.ahead(1)) {
		s.skipSign()
		s.skipWord()
	}
	text := s.text()
	value, length := floats.Prefix64([]byte(text))
	if length != len(text) {
		return s.refuse("malformed number", text)
	}
	if s.spelling != nil && strings.ContainsAny(text, ".pP") {
		// The space keeps the decimal from taking in a point that follows it.
		s.spelling.replace(s.token.start, s.at, decimal(value)+" ")
	}
	return numeral
}

// decimal returns a numeral that reads back as exactly value.
func decimal(value float64) string {
	if math.IsInf(value, 1) {
		return "1e999"
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
