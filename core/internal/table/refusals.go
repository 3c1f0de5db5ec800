package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// The checks here refuse a layout that is useless, or that has a second reading as likely as the first.

var (
	wholePair   = textutil.LazyRegexp(`^[-+]?\d+,\d+$`)
	splitNumber = textutil.LazyRegexp(`(^|[ \t])[-+]?(\d+,\d+|\d{1,3},\d{3}\.\d+|\d{1,3}(\.\d{3})+,\d+)([ \t]|$)`)
)

// minUnlikeRows is how many rows must have fractions before a row without any is suspected of being a header.
const minUnlikeRows = 8

// UnknownColumn is the cause of the error for a name in Options.Text that no column has. A caller that has added the
// name on behalf of another option can word the error for that option.
type UnknownColumn struct {
	Name  string
	Known string // a clause that lists the columns
}

// Error returns a sentence that lacks its subject, which is the option.
func (u UnknownColumn) Error() string { return "names " + fault.Quote(u.Name) + ", but " + u.Known }

func checkTextOption(d draft) error {
	const mostListed = 40
	for _, name := range d.options.Text {
		if len(d.Text) == 0 || d.columnsNamed(name) != nil {
			continue
		}
		known := fmt.Sprintf("without a header the columns are 1 to %d", len(d.Text))
		if names := d.Names(); d.Header {
			more := fmt.Sprintf(" and %d more", len(names)-mostListed)
			known = "the columns are " + textutil.QuoteFirst(names, mostListed, more)
		}
		unknown := UnknownColumn{Name: name, Known: known}
		return d.head[0].Locate(errorAt(0, fault.Argument, "`text` %v", unknown)).Because(unknown)
	}
	return nil
}

// checkSomeNumbers refuses a table that is all text, or in which most rows have no numbers.
func checkSomeNumbers(d draft) error {
	textRows := countIf(d.head[d.first:], func(s sample) bool {
		return !s.numeric && len(s.cells) == len(d.Text) && !d.Ignores(s.Text) && !d.Fits(s.Text) &&
			!slices.ContainsFunc(s.cells, func(c cell) bool { return isPlaceholder(c.text) })
	})
	if d.Width() > 0 && (textRows <= len(d.rows) || textRows < 2) {
		return nil
	}
	return d.head[d.first].Refuse("%s", noNumericColumn)
}

// checkCodes refuses a column of whole numbers with a cell such as 1D2 or 12E3, or one that overflows. Such a cell
// parses as a number with an exponent, but is as likely to be an id.
func checkCodes(d draft) error {
	for column, n := range d.tallies {
		if d.IsText(column) || d.fixed[column] || n.codesWithD+n.codesWithE == 0 {
			continue
		}
		s, found := d.firstWith(column, func(text []byte) bool {
			v, _ := floats.Token64(text, '.')
			// A column that has only the likes of 100e6 was typed by someone who meant numbers.
			isCode := codeLetter(text) == 'D' && n.codesWithD > 0 ||
				isCodeWithE(text) && (n.wholes > 0 || bytes.IndexByte(text, 'E') > 0)
			return isCode && n.wholes+n.codesWithE == n.numbers || isOverflowingCode(text, v)
		})
		if found {
			return s.Locate(d.looksLikeCode(s.cells[column], column))
		}
	}
	return nil
}

// firstWith finds the first row whose cell in a column passes a test.
func (d draft) firstWith(column int, test func([]byte) bool) (sample, bool) {
	for _, s := range d.rows {
		if column < len(s.cells) && test(s.cells[column].text) {
			return s, true
		}
	}
	return sample{}, false
}

func checkLabelColumns(d draft) error {
	if !slices.ContainsFunc(d.options.LabelColumns, func(column int) bool { return column >= len(d.Text) }) {
		return nil
	}
	return d.rows[0].Locate(errorAt(0, fault.Argument,
		"the rows have only %d columns; take the later ones out of `label_columns`", len(d.Text)))
}

// checkLoneColumn refuses one column below a header such as "x,y,z".
func checkLoneColumn(d draft) error {
	if d.options.Sep != "" || d.Sep != Spaces || len(d.Text) != 1 || len(d.header) != 1 ||
		!strings.ContainsAny(d.header[0], strings.Join(delimiters, "")) {
		return nil
	}
	return d.rows[0].Refuse("this row has one column, but %s may name several; mend the row, or set `sep`",
		fault.Quote(d.header[0]))
}

// checkLoneComma refuses one unnamed column such as "1,2", "3" and "4",
// which may be rows that have lost a cell.
func checkLoneComma(d draft) error {
	if d.options.Sep != "" || d.options.Decimal != 0 || d.Sep != Spaces || len(d.Text) != 1 || d.Header {
		return nil
	}
	for _, s := range d.rows {
		if wholePair().Match(s.Text) && !isGrouped(s.Text, '.') {
			return s.Refuse("the comma in %s may separate columns or be a decimal mark; "+
				"set `sep` or `decimal` to a comma",
				fault.Quote(s.Text))
		}
	}
	return nil
}

// checkCommaInNumber refuses two comma-separated columns when the file hints
// that the comma is inside a number.
func checkCommaInNumber(d draft) error {
	if d.options.Sep != "" || d.options.Decimal == ',' || d.hinted || d.Sep != "," ||
		len(d.Text) != 2 || d.Header {
		return nil
	}
	hinted, thousands, points := d.IsText(0), true, 0
	for _, s := range d.rows {
		if len(s.cells) == 2 && !splitNumber().Match(s.Text) {
			return nil
		}
		last := s.cells[len(s.cells)-1].text
		hinted = hinted || len(last) > 1 && last[0] == '0'
		thousands = thousands && !slices.ContainsFunc(words(s.Text), func(c cell) bool {
			return bytes.IndexByte(c.text, ',') >= 0 && !isGrouped(c.text, '.')
		})
		points += min(bytes.Count(s.Text, []byte(".")), 1)
	}
	if above := d.first - 1; above >= 0 {
		// A title may be the name of one column, unless a gap sets it apart.
		apart := d.Ignores(d.head[above].Text) && (len(d.rows) == 1 || d.rows[1].Number == d.rows[0].Number+1)
		hinted = hinted || !apart &&
			slices.ContainsFunc(d.head[:d.first], func(rec sample) bool { return !d.Ignores(rec.Text) })
	}
	if !thousands && (d.options.Decimal == '.' || !hinted && (points == 0 || points == len(d.rows))) {
		return nil
	}
	return d.rows[0].Refuse("the comma in %s may separate columns or be part of a number; "+
		"set `sep` to a comma or a space",
		fault.Quote(d.rows[0].Text))
}

// checkSpaceInNumber refuses a file with a key, a tab and "1 234" on every line. That could be one number with a
// thousands separator, or two numbers as a Paddle checkpoint writes them.
func checkSpaceInNumber(d draft) error {
	if d.options.Sep != "" || d.hinted || d.Sep != "\t" || len(d.Text) != 2 || d.IsText(1) || d.Header {
		return nil
	}
	for _, s := range d.rows {
		if len(s.cells) != 2 || len(words(s.cells[1].text)) < 2 {
			return nil
		}
	}
	c := d.rows[0].cells[1]
	return d.rows[0].Locate(errorAt(c.at, fault.Format,
		"the space in %s may separate columns or thousands; set `sep` to a space or a tab", fault.Quote(c.text)))
}

// checkNumericHeader refuses a first row such as "name,2019" or "0,1,2" above rows that are mostly unlike it, since it
// reads as well as a header.
func checkNumericHeader(d draft) error {
	if d.Header || d.Count >= 0 || d.options.Header != nil || len(d.rows) < 2 {
		return nil
	}
	first, rest := d.rows[0], d.rows[1:]
	isRare := func(holds func(sample) bool) bool { return holds(first) && 2*countIf(rest, holds) < len(rest) }
	// In a bare list, a year is just one of the numbers of four digits.
	isAlike := func(s sample) bool { return len(d.Text) == 1 && len(s.Text) == len(first.Text) && isDigits(s.Text) }
	years := d.holdsYears(first) && 2*countIf(rest, isAlike) < len(rest) &&
		(3*countIf(rest, d.holdsYears) < 2*len(rest) || isRare(d.holdsSteps))
	// Three small whole numbers often rise evenly by chance.
	stepped := len(rest) >= minUnlikeRows && d.holdsSteps(first) && (d.allFractional(rest) ||
		isRare(d.holdsSteps) && (d.Width() > 3 || len(first.cells[len(first.cells)-1].text) > 2))
	if !years && (d.Sep == Spaces || !stepped && !d.mayBeNumberedByPandas(first, rest)) {
		return nil
	}
	return first.Refuse("%s may be a row or the names of the columns; set `header` to say which",
		fault.Quote(first.Text))
}

// mayBeNumberedByPandas recognises "0,1,2", its header for columns without names, unless the rows go on so.
func (d draft) mayBeNumberedByPandas(first sample, rest []sample) bool {
	names := first.cells
	if d.IsText(0) && len(names) > 3 {
		names = names[1:]
	}
	if len(names) < 2 || !countsFromZero(names) {
		return false
	}
	if len(names) > 2 {
		return !d.holdsSteps(rest[0])
	}
	// Many curves and lists of edges begin at 0,1.
	leads := make([]float64, len(d.rows))
	for i, s := range d.rows {
		leads[i], _ = floats.Token64(s.cells[0].text, '.')
	}
	return !slices.IsSorted(leads) && !slices.Contains(leads[1:], 0)
}

// checkLoneText refuses a tiny file in which a single cell makes a column text, since too few rows remain to
// show whether the cell is damaged. It applies if the cell resembles a number or a missing value, or stands
// among numbers with only spaces between.
func checkLoneText(d draft) error {
	if len(d.rows) > 2 || d.Count >= 0 || d.options.fixesLabels() {
		return nil
	}
	for _, column := range d.LabelColumns() {
		voters := slices.DeleteFunc(slices.Clone(d.rows), func(s sample) bool {
			return column >= len(s.cells) || d.IsMissing(s.cells[column].text)
		})
		if len(voters) != 1 || d.fixed[column] {
			continue
		}
		c := voters[0].cells[column]
		if !isNumeric(c.text) && !dateTimeOrPercent().Match(c.text) && (column > 0 && !c.quoted && d.Sep == Spaces ||
			column > 0 && placeholder().Match(c.text) || resemblesNumber(c.text)) {
			return voters[0].Locate(errorAt(c.at, fault.Number,
				"%s may be text or a damaged number, and no other row shows which; "+
					"mend it, or if %s is text, %s", fault.Quote(c.text), d.column(column), d.asText(column)))
		}
	}
	return nil
}

func (d draft) allFractional(samples []sample) bool {
	return !slices.ContainsFunc(samples, func(s sample) bool {
		return !slices.ContainsFunc(s.cells, func(c cell) bool {
			return bytes.ContainsAny(c.text, ".,") && isNumeric(c.text)
		})
	})
}
