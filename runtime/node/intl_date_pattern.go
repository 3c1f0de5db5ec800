package node

import (
	"slices"
	"strings"
)

// This file reads CLDR's patterns for dates: https://unicode.org/reports/tr35/tr35-dates.html#Date_Format_Patterns

// dateField is a part of a date or time. The order is from the most significant, which the choice of a pattern relies on.
type dateField int

const (
	eraField dateField = iota
	yearField
	monthField
	weekdayField
	dayField
	dayPeriodField
	hourField
	minuteField
	secondField
	fractionField
	zoneField
	dateFieldCount
)

// dateFields has each field's option, the letters that stand for it in a pattern, and its symbol for each value of the option.
var dateFields = [dateFieldCount]struct {
	option, letters string
	symbols         map[string]dateSymbol
}{
	eraField:       {"era", "G", widthsOf('G', "short", "long", "narrow")},
	yearField:      {"year", "yY", widthsOf('y', "numeric", "2-digit")},
	monthField:     {"month", "ML", widthsOf('M', "numeric", "2-digit", "short", "long", "narrow")},
	weekdayField:   {"weekday", "Ec", widthsOf('E', "short", "long", "narrow")},
	dayField:       {"day", "d", widthsOf('d', "numeric", "2-digit")},
	dayPeriodField: {"dayPeriod", "aB", map[string]dateSymbol{"short": {'B', 1}, "long": {'B', 4}, "narrow": {'B', 5}}},
	hourField:      {"hour", "HhKk", widthsOf('H', "numeric", "2-digit")},
	minuteField:    {"minute", "m", widthsOf('m', "numeric", "2-digit")},
	secondField:    {"second", "s", widthsOf('s', "numeric", "2-digit")},
	fractionField:  {"fractionalSecondDigits", "S", nil},
	zoneField: {"timeZoneName", "vzO", map[string]dateSymbol{
		"short": {'z', 1}, "long": {'z', 4}, "shortOffset": {'O', 1}, "longOffset": {'O', 4},
		"shortGeneric": {'v', 1}, "longGeneric": {'v', 4},
	}},
}

const (
	anyWidth   = 0 // in a request, this leaves a number's width to the locale
	shortWidth = 3
	longWidth  = 4
)

var widthNames = []string{1: "numeric", 2: "2-digit", shortWidth: "short", longWidth: "long", 5: "narrow"}

func widthsOf(letter byte, values ...string) map[string]dateSymbol {
	symbols := map[string]dateSymbol{}
	for _, value := range values {
		symbols[value] = dateSymbol{letter, slices.Index(widthNames, value)}
	}
	return symbols
}

// dateSymbol is a run of one letter in a pattern, as MMMM stands for the month's full name.
type dateSymbol struct {
	letter byte
	width  int
}

func (s dateSymbol) field() dateField {
	for field := range dateFieldCount {
		if strings.IndexByte(dateFields[field].letters, s.letter) >= 0 {
			return field
		}
	}
	return dateFieldCount
}

func (s dateSymbol) isNumeric() bool {
	if s.letter == 'M' || s.letter == 'L' {
		return s.width < shortWidth
	}
	return strings.IndexByte("yYdHhKkmsS", s.letter) >= 0
}

// dateToken is a symbol, or literal text if its letter is 0.
type dateToken struct {
	dateSymbol
	text string
}

type datePattern []dateToken

// parseDatePattern puts the inserts in place of {0} and {1}.
func parseDatePattern(source string, inserts ...datePattern) (pattern datePattern) {
	for isQuoted := false; source != ""; {
		first, size := source[0], 1
		switch {
		case strings.HasPrefix(source, "''"):
			pattern, size = pattern.add(dateToken{text: "'"}), 2
		case first == '\'':
			isQuoted = !isQuoted
		case !isQuoted && len(source) > 2 && first == '{' && source[2] == '}' && int(source[1]-'0') < len(inserts):
			pattern, size = pattern.add(inserts[source[1]-'0']...), 3
		case !isQuoted && ('a' <= first && first <= 'z' || 'A' <= first && first <= 'Z'):
			size = len(source) - len(strings.TrimLeft(source, source[:1]))
			pattern = append(pattern, dateToken{dateSymbol: dateSymbol{first, size}})
		default:
			pattern = pattern.add(dateToken{text: source[:1]})
		}
		source = source[size:]
	}
	return pattern
}

// add appends tokens, and joins literal text to any that is before it.
func (p datePattern) add(tokens ...dateToken) datePattern {
	for _, token := range tokens {
		if last := len(p) - 1; last >= 0 && token.letter == 0 && p[last].letter == 0 {
			p[last].text += token.text
		} else {
			p = append(p, token)
		}
	}
	return p
}

// skeleton is a pattern without its order and its literal text. A field that it lacks has the letter 0.
type skeleton [dateFieldCount]dateSymbol

func (p datePattern) skeleton() (s skeleton) {
	for _, token := range p {
		if token.letter != 0 {
			s[token.field()] = token.dateSymbol
		}
	}
	return s
}
