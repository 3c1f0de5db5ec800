package node

import (
	"strconv"
	"strings"
	"time"
)

// dateFormat writes moments by one pattern, in one locale and zone.
type dateFormat struct {
	dateRequest
	locale  *dateLocale
	pattern datePattern
	fields  skeleton
	// names has the list of names for each token of the pattern that shows one.
	names [][]string
	// zone is nil for the local zone, whose name is only looked for when it is needed.
	zone     *timeZone
	location *time.Location
}

func (f *dateFormat) setPattern(pattern datePattern) {
	f.pattern, f.fields, f.names = pattern, pattern.skeleton(), make([][]string, len(pattern))
	for i, token := range pattern {
		if token.letter != 0 && !token.isNumeric() {
			f.names[i] = strings.Split(f.locale.table[strings.Repeat(string(token.letter), max(token.width, shortWidth))], "|")
		}
	}
}

// format has a plain space for each narrow one, though the parts do not. V8 does the same, since too many programs
// failed on the narrow space that CLDR 42 put before AM and PM.
func (f *dateFormat) format(moment time.Time) string {
	text := make([]byte, 0, 64)
	for i := range f.pattern {
		text = f.appendToken(text, i, moment)
	}
	return strings.ReplaceAll(string(text), "\u202f", " ")
}

// appendToken takes a moment that is in the format's location.
func (f *dateFormat) appendToken(text []byte, index int, moment time.Time) []byte {
	token := f.pattern[index]
	switch token.letter {
	case 0:
		return append(text, token.text...)
	case 'z', 'O', 'v':
		return append(text, f.locale.zoneName(f.timeZone(), token.dateSymbol, moment)...)
	}
	value := f.value(token.dateSymbol, moment)
	if names := f.names[index]; names != nil {
		return append(text, names[value]...)
	}
	return appendPadded(text, value, token.width)
}

func appendPadded(text []byte, value, width int) []byte {
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if value < limit {
			text = append(text, '0')
		}
	}
	return strconv.AppendInt(text, int64(value), 10)
}

// value returns the number that a symbol shows, or the index of its name.
func (f *dateFormat) value(symbol dateSymbol, moment time.Time) int {
	switch symbol.letter {
	case 'G':
		return min(max(moment.Year(), 0), 1)
	case 'y':
		yearOfEra := max(moment.Year(), 1-moment.Year())
		if symbol.width == 2 {
			return yearOfEra % 100
		}
		return yearOfEra
	case 'M', 'L':
		if symbol.isNumeric() {
			return int(moment.Month())
		}
		return int(moment.Month() - time.January)
	case 'E', 'c':
		return int(moment.Weekday())
	case 'd':
		return moment.Day()
	case 'a':
		return moment.Hour() / 12
	case 'B':
		return f.dayPeriod(moment)
	case 'H':
		return moment.Hour()
	case 'k':
		return (moment.Hour()+23)%24 + 1
	case 'K':
		return moment.Hour() % 12
	case 'h':
		return (moment.Hour()+11)%12 + 1
	case 'm':
		return moment.Minute()
	case 's':
		return moment.Second()
	}
	return moment.Nanosecond() / [...]int{1: 1e8, 2: 1e7, 3: 1e6}[symbol.width]
}

// dayPeriod returns the hour, or 24 if the time that the pattern shows is noon.
func (f *dateFormat) dayPeriod(moment time.Time) int {
	hour, minute, second := moment.Clock()
	if hour == 12 && (minute == 0 || f.fields[minuteField].letter == 0) && (second == 0 || f.fields[secondField].letter == 0) {
		return 24
	}
	return hour
}

func (f *dateFormat) timeZone() *timeZone {
	if f.zone == nil {
		f.zone = localZone()
	}
	return f.zone
}
