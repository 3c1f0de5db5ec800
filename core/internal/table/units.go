package table

import (
	"bytes"
	"slices"

	"github.com/sennit/sennit/internal/sys/textutil"
)

const (
	unitPrefix = `[GMkhdcmuµμnp]?`
	unitSymbol = `(` + unitPrefix + `(m|g|s|A|K|mol|Hz|N|Pa|J|W|Wh|Ah|V|F|T|S|C|H|M|L|l|eV|bar|rad|B|Ω|[Oo]hms?)|` +
		`(?i:°[cf]?|deg(rees?)?[ _]?[cfk]?|celsius|kelvin|%|percent|pct|pp[mbt]v?|db[am]?|rpm|psi|atm|psu|ntu|lux|` +
		`h|hrs?|mins?|m?secs?|seconds|minutes|hours|d|days|yrs?|years|ft|in|mi|mph|kph|knots|lbs?|oz|t|mmhg|kcal|` +
		`met(er|re)s|volts?|amps?|watts?|bytes|pcs|counts?|usd|eur|gbp|[$€£]))(\^?-?\d|[²³])?`
)

var (
	knownUnit     = textutil.LazyRegexp(`^(1/)?` + unitSymbol + `([/*·. ]` + unitSymbol + `)*$`)
	sentence      = textutil.LazyRegexp(`^\s*\p{Lu}\S*\s+\p{Ll}{2}`)
	bracketedUnit = textutil.LazyRegexp(`^(\[.*\]|\(\D.*\)|\(1/.*\))$`)
	// gradeOrRemark matches what passes for a unit, but is as often a size, a grade or the reason for a gap.
	gradeOrRemark = textutil.LazyRegexp(`^([A-Z]|[[(][\pL ]{4,}[])])$`)
	// kindOfText matches what a line of units has in a column of text.
	kindOfText = textutil.LazyRegexp(`^(?i:units?|name|text|string|label|id|code|date|time)?$`)
)

func isUnit(c cell) bool { return knownUnit().Match(c.text) || bracketedUnit().Match(c.text) }

// MayBeUnits reports whether the first of two rows could pass for a line of units, unless every cell of the second is
// quoted.
func MayBeUnits(first, second []byte, sep string) bool {
	t := Table{Sep: sep, QuotedWords: true}
	above, _ := t.split(first)
	below, _ := t.split(second)
	return countNumeric(above) == 0 && countNumeric(below) > 0 && slices.ContainsFunc(above, isUnit)
}

// findUnits takes a line of units from between the header and the rows.
func findUnits(d draft) draft {
	if len(d.head) < d.first+3 || d.head[d.first+1].numeric && d.head[d.first+1].Number == d.rows[0].Number &&
		len(d.rows[0].cells) == len(d.Text) {
		return d // there is no room for both names and units
	}
	at := slices.IndexFunc(d.head[d.first:], d.isFullRow) + d.first - 1
	if d.Count >= 0 || at <= d.first || d.options.Header != nil && !*d.options.Header {
		return d
	}
	names, units := d.head[at-1], d.head[at]
	if d.Ignores(names.Text) || d.Ignores(units.Text) || d.mayBeRow(names.Text) || d.pickHeader([]int{at - 1}) < 0 ||
		len(d.dropTrailing(units.cells)) != len(d.Text) || units.numeric {
		return d
	}
	var known, unknown, long int
	for i, c := range units.cells {
		switch {
		case d.IsText(i) || d.IsMissing(c.text) || isPlaceholder(c.text):
		case isUnit(c):
			known++
			long += min(len(c.text)-1, 1)
		case resemblesNumber(c.text):
			return d
		default:
			unknown++
		}
	}
	// Between spaces a title is often as wide as the table, and "t m" below it is then the header.
	mayBeHeader := d.Sep == Spaces && long == 0
	if known < max(unknown, 1) && !d.saysNoUnits(units) || known == unknown && d.Width() == len(d.Text) ||
		namesGroups(names, units) || mayBeHeader && sentence().Match(names.Text) {
		return d
	}
	if d.unitsMayBeRow = known == 0 || d.mayBeRowOfText(units); unknown > 0 || mayBeHeader {
		d = d.withWarning("line %d was taken for units; if it is the header, set `skip` to %d",
			units.Number, units.Number-1)
	} else if d.unitsMayBeRow {
		d = d.withWarning("line %d was taken for units; if it is a row, list its marks in `missing`", units.Number)
	}
	d.Units, d.above = texts(units.cells[:len(d.Text)]), append(slices.Clip(d.above), string(units.Text))
	d.unitsLine = units.Number
	d.head = slices.Concat(d.head[:at], d.head[at+1:])
	return d.from(d.first)
}

// saysNoUnits recognises ",-,-", a line of units that gives none, above rows that have a label and no such dash.
func (d draft) saysNoUnits(s sample) bool {
	for i, c := range s.cells[:len(d.Text)] {
		if isDash := string(c.text) == "-"; !isDash && (isFilled(c) || !d.IsText(i)) || d.tallies[i].placeholders > 0 {
			return false
		}
	}
	return d.IsText(0) && !d.Fits(s.Text)
}

// mayBeRowOfText reports whether a line that passes for units could as well be a row, as "shirt,M" could.
func (d draft) mayBeRowOfText(units sample) bool {
	sure, hints, labelled := 0, 0, false
	for i, c := range units.cells[:len(d.Text)] {
		recurs := false
		if d.IsText(i) {
			_, recurs = d.firstWith(i, func(text []byte) bool { return bytes.Equal(text, c.text) })
		}
		switch {
		case !d.IsText(i) && !isUnit(c):
		case !d.IsText(i) && !gradeOrRemark().Match(c.text):
			sure++
		case !d.IsText(i), !recurs && (kindOfText().Match(c.text) || isPlaceholder(c.text)):
			hints++
		case isFilled(c) && (recurs || slices.ContainsFunc(c.text, isDigit)):
			return true
		default:
			labelled = true
		}
	}
	return sure == 0 && (labelled || hints < 2)
}

func (d draft) isFullRow(s sample) bool { return s.numeric && d.fitsEitherMark(s.Text) }

// fitsEitherMark reports whether a line is a row under either decimal mark, since that is not yet known.
func (d draft) fitsEitherMark(line []byte) bool {
	other := d.Table
	other.Decimal, other.Grouping, d.Grouping = ',', true, true
	return d.Fits(line) || other.Fits(line)
}
