package table

import (
	"bytes"
	"net/netip"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

func findDecimal(d draft) (draft, error) {
	if d.options.Decimal != 0 {
		d.Decimal, d.Grouping = d.options.Decimal, true
		return d, nil
	}
	var points, commas int
	var warning, dotted error
	groupsShown, pointsShown, commasShown := false, false, false
	for _, s := range d.withTaggedRows() {
		for i, c := range d.joinLabel(s.Text, s.cells) {
			if d.IsText(i) || d.IsMissing(c.text) {
				continue
			}
			c.text = withExponentLetter(withPlainMinus(trimBlanks(c.text)))
			if bytes.IndexByte(c.text, ',') < 0 && isNumber(c.text, '.') {
				pointsShown = pointsShown || bytes.IndexByte(c.text, '.') >= 0
				if bytes.IndexByte(c.text, '.') >= 0 && (points > maxPointsTested || !isGrouped(c.text, ',')) {
					points++
				}
				continue
			}
			asPoint, asComma := isGrouped(c.text, '.'), isNumber(c.text, ',') || isGrouped(c.text, ',')
			switch {
			case asPoint && !asComma:
				points++
				groupsShown = true
			case asComma && !asPoint:
				commas++
				if bytes.IndexByte(c.text, ',') >= 0 {
					commasShown = true
				} else if dotted == nil && (d.Sep == "," || isAddress(c.text)) {
					dotted = s.Locate(errorAt(c.at, fault.Format,
						"the points in %s may separate thousands, or it may be an id; "+
							"set `decimal` to \",\", or if %s is text, %s",
						fault.Quote(c.text), d.column(i), d.asText(i)))
				}
			case asPoint && bytes.IndexByte(c.text, ',') < 0:
				groupsShown = true
			case asPoint && warning == nil:
				warning = s.Locate(errorAt(c.at, fault.Format,
					"the comma in %s may be a decimal mark or separate thousands in %s; "+
						"set `decimal` to \",\" or \".\"", fault.Quote(c.text), d.column(i)))
			}
		}
	}
	if commas > points {
		if dotted != nil && !commasShown {
			return d, dotted
		}
		d.Decimal = ','
	}
	d.Grouping = commas > 0 && points == 0 || commas == 0 && groupsShown && (points > 0 || warning == nil)
	d.decimalUnsure = commas+points == 0
	if d.exact && commas == 0 && (points > 0 || warning == nil) { // the caller has said that these cells are numbers
		d.Grouping = true
	}
	d.pointsAmbiguous = d.decimalUnsure && pointsShown
	if commas == 0 && !d.Grouping {
		return d, warning
	}
	return d, nil
}

// withTaggedRows adds the rows that begin with a comment mark, which were left out when the columns were
// decided.
func (d draft) withTaggedRows() []sample {
	samples := slices.Clip(d.rows)
	if len(samples) == 0 || d.beginsWithTag(samples[0].Text) {
		return samples
	}
	for i := d.first; i < len(d.head); i++ {
		if line := d.head[i].Text; d.IsText(0) && d.beginsWithTag(line) && !d.Ignores(line) {
			samples = append(samples, d.head[i])
		}
	}
	return samples
}

func isAddress(s []byte) bool {
	_, err := netip.ParseAddr(string(s))
	return err == nil
}

// maxPointsTested is the number of unambiguous decimal points after which the remaining cells are not tested.
const maxPointsTested = 1000

// HasAmbiguousPoint reports whether a line has a number such as 1.234, which is a thousand times larger if later lines
// show that the decimal mark is a comma.
func (t *Table) HasAmbiguousPoint(line []byte) bool {
	if !t.decimalUnsure || t.Sep == "," {
		return false
	}
	cells, _ := t.split(line)
	return t.ambiguousPoint(cells) >= 0
}

// ambiguousPoint finds the first cell with a point that may separate thousands, or gives -1.
func (t *Table) ambiguousPoint(cells []cell) int {
	for i, c := range cells {
		if !t.IsText(i) && isAmbiguousPoint(withPlainMinus(c.text)) {
			return i
		}
	}
	return -1
}

func isAmbiguousPoint(s []byte) bool { return bytes.IndexByte(s, '.') >= 0 && isGrouped(s, ',') }

// refusesPoints reports whether 1.234 is as likely to be 1234 as a fraction. That is so between semicolons, which
// spreadsheets write in the locales where the comma is the decimal mark.
func (t *Table) refusesPoints() bool { return t.decimalUnsure && t.Sep == ";" }

// CertainDecimal returns the decimal mark for the fast parser. If a fraction may have to be refused, it returns a byte
// that UTF-8 never has, so that the fast parser leaves every fraction to Read.
func (t *Table) CertainDecimal() byte {
	if t.refusesPoints() {
		return 0xff
	}
	return t.Decimal
}

func (t *Table) ambiguousPointError(c cell, column int) *LineError {
	return errorAt(c.at, fault.Format, "the point in %s may be a decimal mark or separate thousands in %s; "+
		"set `decimal` to \".\" or \",\"", fault.Quote(c.text), t.column(column))
}

func checkPoints(d draft) error {
	if !d.refusesPoints() {
		return nil
	}
	for _, s := range d.rows {
		if column := d.ambiguousPoint(s.cells); column >= 0 {
			return s.Locate(d.ambiguousPointError(s.cells[column], column))
		}
	}
	return nil
}
