package node

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// This file chooses a locale's pattern for the fields that a script asks for. It follows
// https://unicode.org/reports/tr35/tr35-dates.html#Matching_Skeletons, and where that leaves a choice, it makes ICU's.

// dateLocale is a locale's table from cldr/dates.cjs, with its patterns parsed.
type dateLocale struct {
	table      map[string]string
	candidates []candidate
}

// candidate is a pattern that the locale offers for a skeleton.
type candidate struct {
	skeleton skeleton
	pattern  datePattern
	// isDeclared is true if CLDR gives the skeleton, and false if it is derived from the pattern.
	isDeclared bool
}

var dateStyles = []string{"full", "long", "medium", "short"}

// dateLocales holds each locale that has been used, which all VMs share.
var dateLocales sync.Map

func dateLocaleFor(name string) *dateLocale {
	if known, ok := dateLocales.Load(name); ok {
		return known.(*dateLocale)
	}
	locale := &dateLocale{table: cldrTable("dates", name)}
	for _, field := range dateFields {
		locale.derive(field.letters[:1])
	}
	for _, kind := range []string{"time/", "date/"} {
		for _, style := range dateStyles {
			locale.derive(locale.table[kind+style])
		}
	}
	for pair := range slices.Chunk(strings.Split(locale.table["skeletons"], "|"), 2) {
		locale.declare(pair[0], pair[1])
	}
	// The first of two equal matches wins, and ICU orders them by their most significant letter.
	slices.SortStableFunc(locale.candidates, func(a, b candidate) int {
		return cmp.Compare(a.skeleton[a.skeleton.fields().first()].letter, b.skeleton[b.skeleton.fields().first()].letter)
	})
	dateLocales.Store(name, locale)
	return locale
}

// derive adds a pattern, unless an earlier one differs from it only in the padding of numbers.
func (d *dateLocale) derive(source string) {
	pattern := parseDatePattern(source)
	added := candidate{skeleton: pattern.skeleton().completed(), pattern: pattern}
	if !slices.ContainsFunc(d.candidates, func(c candidate) bool { return c.skeleton.unpadded() == added.skeleton.unpadded() }) {
		d.candidates = append(d.candidates, added)
	}
}

// declare adds a pattern, in place of any that has the same skeleton.
func (d *dateLocale) declare(fields, source string) {
	added := candidate{parseDatePattern(fields).skeleton().completed(), parseDatePattern(source), true}
	for i := range d.candidates {
		old := &d.candidates[i]
		if distance, _ := added.skeleton.distance(&old.skeleton, allFields); distance == 0 {
			old.pattern, old.isDeclared = added.pattern, true
			return
		}
	}
	d.candidates = append(d.candidates, added)
}

// fieldSet has a bit for each dateField.
type fieldSet int

const (
	allFields fieldSet = 1<<dateFieldCount - 1
	dayFields fieldSet = 1<<dayPeriodField - 1
)

func (s fieldSet) has(field dateField) bool { return s&(1<<field) != 0 }
func (s fieldSet) first() dateField         { return dateField(bits.TrailingZeros(uint(s))) }
func (s fieldSet) last() dateField          { return dateField(bits.Len(uint(s)) - 1) }

func (s *skeleton) fields() (set fieldSet) {
	for field, symbol := range s {
		if symbol.letter != 0 {
			set |= 1 << field
		}
	}
	return set
}

// completed adds the fields that others imply. Only a clock of twelve hours has a period of the day.
func (s skeleton) completed() skeleton {
	if has := s.fields(); has.has(minuteField) && has.has(fractionField) && !has.has(secondField) {
		s[secondField] = dateSymbol{'s', 1}
	}
	switch s[hourField].letter {
	case 'h', 'K':
		s[dayPeriodField] = cmp.Or(s[dayPeriodField], dateSymbol{'a', 1})
	case 'H', 'k':
		s[dayPeriodField] = dateSymbol{}
	}
	return s
}

func (s skeleton) unpadded() skeleton {
	for field, symbol := range s {
		if symbol.isNumeric() {
			s[field].width = 1
		}
	}
	return s
}

// letterSteps says how far each letter is from the usual one for its field.
var letterSteps = [128]int{'Y': 1, 'L': 1, 'c': 2, 'B': 3, 'K': 1, 'H': 10, 'k': 11, 'O': 1, 'v': 2}

// rank puts a field's symbols on a line, where widths are close, letters further apart, and numbers far from names.
func (s dateSymbol) rank() int {
	steps := 16 * letterSteps[s.letter]
	switch {
	case s.isNumeric():
		return 256 + steps + max(s.width, 1)
	case s.width > longWidth:
		return -257 - steps
	case s.width == longWidth:
		return -260 - steps
	}
	return -259 - steps
}

// distance measures how badly another skeleton serves for the wanted fields of this one, and returns those that it lacks.
func (s *skeleton) distance(other *skeleton, wanted fieldSet) (distance int, missing fieldSet) {
	const forMissing, forExtra = 1 << 12, 1 << 16
	for field := range dateFieldCount {
		isWanted, isOffered := wanted.has(field) && s[field].letter != 0, other[field].letter != 0
		switch {
		case isWanted && isOffered:
			difference := s[field].rank() - other[field].rank()
			distance += max(difference, -difference)
		case isWanted:
			distance, missing = distance+forMissing, missing|1<<field
		case isOffered:
			distance += forExtra
		}
	}
	return distance, missing
}

// nearest returns the best single pattern for some of the request's fields, and those of them that it lacks.
func (d *dateLocale) nearest(request *skeleton, wanted fieldSet) (pattern datePattern, missing fieldSet) {
	best, least := 0, math.MaxInt
	for i := range d.candidates {
		distance, lacked := request.distance(&d.candidates[i].skeleton, wanted)
		if distance < least || distance == least && lacked > missing {
			best, least, missing = i, distance, lacked
		}
	}
	return d.candidates[best].adjusted(request), missing
}

// adjusted gives the pattern the widths of the request, except where the locale has chosen another on purpose.
func (c *candidate) adjusted(request *skeleton) datePattern {
	pattern := slices.Clone(c.pattern)
	for i, token := range pattern {
		field := token.field()
		if token.letter == 0 || request[field].letter == 0 || field == minuteField || field == secondField {
			continue
		}
		wanted := request[field]
		isChosen := c.isDeclared && (c.skeleton[field].width == wanted.width || token.isNumeric() != wanted.isNumeric())
		if !isChosen && wanted.width != anyWidth {
			pattern[i].width = wanted.width
		}
		// For these three, the letter is a matter of the locale's grammar.
		if field != yearField && field != monthField && field != weekdayField {
			pattern[i].letter = wanted.letter
		}
	}
	return pattern
}

// assemble makes a pattern for some of the request's fields, by appending to the nearest what it lacks. Like ICU, it
// appends only once, so a request as odd as an era, a month and a weekday can lose a field.
func (d *dateLocale) assemble(request *skeleton, wanted fieldSet) datePattern {
	pattern, missing := d.nearest(request, wanted)
	if missing.has(fractionField) && wanted.has(secondField) && !missing.has(secondField) {
		after := 1 + slices.IndexFunc(pattern, func(token dateToken) bool { return token.letter == 's' })
		pattern = slices.Insert(pattern, after, dateToken{text: d.table["decimal"]}, dateToken{dateSymbol: request[fractionField]})
		missing &^= 1 << fractionField
	}
	if missing == 0 {
		return pattern
	}
	more, rest := d.nearest(request, missing)
	return parseDatePattern(d.table["append/"+dateFields[(missing&^rest).last()].option], pattern, more)
}

// patternFor returns the pattern that shows the fields of a request.
func (d *dateLocale) patternFor(request skeleton) datePattern {
	request = request.completed()
	wanted := request.fields()
	if pattern, missing := d.nearest(&request, wanted); missing == 0 {
		return pattern
	}
	if wanted&dayFields == 0 || wanted&^dayFields == 0 {
		return d.assemble(&request, wanted)
	}
	style := "short"
	switch width := request[monthField].width; {
	case width == longWidth && wanted.has(weekdayField):
		style = "full"
	case width == longWidth:
		style = "long"
	case width == shortWidth:
		style = "medium"
	}
	return d.join(style, d.assemble(&request, wanted&dayFields), d.assemble(&request, wanted&^dayFields))
}

func (d *dateLocale) join(style string, date, clock datePattern) datePattern {
	return parseDatePattern(d.table["join/"+style], clock, date)
}

// hourLetters has the letter for the hour in each cycle.
var hourLetters = map[string]byte{"h11": 'K', "h12": 'h', "h23": 'H', "h24": 'k'}

// styled returns the pattern for the options dateStyle and timeStyle. tagCycle is the cycle in the locale's tag, if any.
func (d *dateLocale) styled(dateStyle, timeStyle, cycle, tagCycle string) datePattern {
	date, pattern := parseDatePattern(d.table["date/"+dateStyle]), parseDatePattern(d.table["time/"+timeStyle])
	if timeStyle == "" {
		return date
	}
	if tagCycle != "" {
		rest := map[string]string{"full": "mmsszzzz", "long": "mmssz", "medium": "mmss", "short": "mm"}[timeStyle]
		declared := dateLocale{d.table, slices.DeleteFunc(slices.Clone(d.candidates), func(c candidate) bool { return !c.isDeclared })}
		request := parseDatePattern(rest).skeleton()
		request[hourField] = dateSymbol{hourLetters[tagCycle], anyWidth}
		pattern = declared.patternFor(request)
	}
	if dateStyle != "" {
		pattern = d.join(dateStyle, date, pattern)
	}
	fields := pattern.skeleton()
	if fields[hourField].letter == hourLetters[cycle] {
		return pattern
	}
	fields[hourField].letter, fields[dayPeriodField] = hourLetters[cycle], dateSymbol{}
	return d.patternFor(fields)
}
