package rows

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// The checks here refuse a layout that has a second reading.

// checkTitles refuses lines above a table without a header that may be a
// damaged row, or a header that the rows do not match.
func (in *inference) checkTitles(above []int, firstRow int) error {
	above = slices.DeleteFunc(slices.Clone(above), func(i int) bool { return i >= firstRow })
	if len(above) == 0 {
		return nil
	}
	samples := slices.DeleteFunc(in.samples(), func(s sample) bool {
		return firstRow < len(in.head) && s.line < in.head[firstRow].line
	})
	if len(samples) == 0 {
		return nil
	}
	const cure = "mend it, or set `skip` to the number of lines above the table"
	for _, i := range above {
		if rec := in.head[i]; in.isEmptyRow(rec.text) {
			return rec.refuse("%s may be a title, or a row without numbers; set `skip` to the number of lines above the table, which may be 0", fault.Quote(rec.text))
		}
	}
	last := above[len(above)-1]
	title := in.sampleAt(last)
	filled := countIf(title.cells, isFilled)
	setApart := last+1 < firstRow && (len(samples) == 1 || samples[1].line == samples[0].line+1)
	switch {
	case setApart && (in.Sep == spaces || filled < 2):
	case in.mayBeLabel(title, samples):
		return title.refuse("%s may be a title, or a row that has lost its numbers; "+cure, fault.Quote(title.text))
	case filled > 1 && !in.ragged && in.options.Header == nil && (in.Sep != spaces || len(samples) == 1 || in.countsRows(samples, filled)):
		return samples[0].refuse("this row has %d columns, but line %d, which may be its header, has %d; mend them, or set `skip` "+
			"to the number of lines above the rows, or `label` if the rows begin with a name", len(samples[0].cells), title.line, len(title.cells))
	case in.Sep == spaces && len(above) > 1 && above[len(above)-2] == last-1 && len(in.cells(in.head[last-1].text)) == len(in.text):
		return title.refuse("%s may be a title, or a damaged row below a header; "+cure, fault.Quote(title.text))
	}
	return nil
}

// countsRows reports whether the rows begin 1, 2 and so on, in a column that a header of so many names leaves out.
func (in *inference) countsRows(samples []sample, names int) bool {
	return names == len(in.text)-1 && string(samples[0].cells[0].text) == "1" && string(samples[1].cells[0].text) == "2"
}

// mayBeLabel reports whether a line is about as short as the text that begins the rows.
func (in *inference) mayBeLabel(title sample, samples []sample) bool {
	if !in.isText(0) {
		return false
	}
	longest := 0
	for _, s := range samples {
		n := 0
		for i, c := range in.joinLabel(s.text, s.cells) {
			if !in.isText(i) {
				break
			}
			n += len(words(c.text))
		}
		longest = max(longest, n)
	}
	if in.Sep != spaces {
		longest++ // labels with spaces are ordinary here
	}
	return len(words(title.text)) <= longest
}

func (in *inference) checkLabelColumns(samples []sample) error {
	if !slices.ContainsFunc(in.options.LabelColumns, func(column int) bool { return column >= len(in.text) }) {
		return nil
	}
	return samples[0].place(flawAt(0, fault.Argument, "the rows have only %d columns; take the later ones out of `label_columns`", len(in.text)))
}

func (in *inference) checkSomeNumbers(samples []sample) error {
	if in.Width > 0 {
		return nil
	}
	return samples[0].refuse("no column is mostly numbers; set `sep`, `skip` or `missing` to suit the file")
}

// checkLoneColumn refuses one column below a header such as "x,y,z".
func (in *inference) checkLoneColumn(samples []sample) error {
	if in.options.Sep != "" || in.Sep != spaces || len(in.text) != 1 || len(in.Names) != 1 ||
		!strings.ContainsAny(in.Names[0], strings.Join(delimiters, "")) {
		return nil
	}
	return samples[0].refuse("this row has one column, but %s may name several; mend the row, or set `sep`", fault.Quote(in.Names[0]))
}

var wholePair = regexp.MustCompile(`^[-+]?\d+,\d+$`)

// checkLoneComma refuses one unnamed column such as "1,2", "3" and "4", which may be rows that have lost a cell.
func (in *inference) checkLoneComma(samples []sample) error {
	if in.options.Sep != "" || in.options.Decimal != 0 || in.Sep != spaces || len(in.text) != 1 || in.Header {
		return nil
	}
	for _, s := range samples {
		if wholePair.Match(s.text) && !isGrouped(s.text, '.') {
			return s.refuse("the comma in %s may separate columns or be a decimal mark; set `sep` or `decimal` to a comma", fault.Quote(s.text))
		}
	}
	return nil
}

var splitNumber = regexp.MustCompile(`(^|[ \t])[-+]?(\d+,\d+|\d{1,3},\d{3}\.\d+|\d{1,3}(\.\d{3})+,\d+)([ \t]|$)`)

// checkCommaInNumber refuses two comma-separated columns when the file hints
// that the comma is inside a number.
func (in *inference) checkCommaInNumber(samples []sample) error {
	if in.options.Sep != "" || in.options.Decimal == ',' || in.hinted || in.Sep != "," || len(in.text) != 2 || in.Header {
		return nil
	}
	hinted, thousands, points := in.isText(0), true, 0
	for _, s := range samples {
		if len(s.cells) == 2 && !splitNumber.Match(s.text) {
			return nil
		}
		last := s.cells[len(s.cells)-1].text
		hinted = hinted || len(last) > 1 && last[0] == '0'
		thousands = thousands && !slices.ContainsFunc(words(s.text), func(c cell) bool {
			return bytes.IndexByte(c.text, ',') >= 0 && !isGrouped(c.text, '.')
		})
		points += min(bytes.Count(s.text, []byte(".")), 1)
	}
	if above := in.first - 1; above >= 0 {
		// A title may be the name of one column, unless a gap sets it apart.
		apart := in.ignores(in.head[above].text) && (len(samples) == 1 || samples[1].line == samples[0].line+1)
		hinted = hinted || !apart && slices.ContainsFunc(in.head[:in.first], func(rec record) bool { return !in.ignores(rec.text) })
	}
	if !thousands && (in.options.Decimal == '.' || !hinted && (points == 0 || points == len(samples))) {
		return nil
	}
	return samples[0].refuse("the comma in %s may separate columns or be part of a number; set `sep` to a comma or a space",
		fault.Quote(samples[0].text))
}

// checkSpaceInNumber refuses a key, a tab and "1 234" on every line, as that is also a checkpoint.
func (in *inference) checkSpaceInNumber(samples []sample) error {
	if in.options.Sep != "" || in.hinted || in.Sep != "\t" || len(in.text) != 2 || in.isText(1) || in.Header {
		return nil
	}
	for _, s := range samples {
		if len(s.cells) != 2 || len(words(s.cells[1].text)) < 2 {
			return nil
		}
	}
	c := samples[0].cells[1]
	return samples[0].place(flawAt(c.at, fault.Format,
		"the space in %s may separate columns or thousands; set `sep` to a space or a tab", fault.Quote(c.text)))
}

// checkNumericHeader refuses a first row such as "name,2019,2020" or "0,1,2"
// above rows that are mostly unlike it, since it reads as well as a header.
func (in *inference) checkNumericHeader(samples []sample) error {
	if in.Header || in.Count >= 0 || in.options.Header != nil || len(samples) < 2 {
		return nil
	}
	first, rest := samples[0], samples[1:]
	isRare := func(holds func(sample) bool) bool { return holds(first) && 2*countIf(rest, holds) < len(rest) }
	years := in.holdsYears(first) && (isRare(in.holdsYears) || isRare(in.holdsSteps)) && (in.Width > 1 || in.isText(0) && in.allFractional(rest))
	numbered := in.Sep != spaces && len(first.cells) > 2 && countsFromZero(first.cells) && in.allFractional(rest)
	stepped := in.Sep != spaces && len(rest) >= minUnlikeRows && in.holdsSteps(first) && in.allFractional(rest)
	if !years && !numbered && !stepped {
		return nil
	}
	return first.refuse("%s may be a row or the names of the columns; set `header` to say which", fault.Quote(first.text))
}

// minUnlikeRows is how many rows with fractions it takes to make one without them suspect.
const minUnlikeRows = 8

// holdsSteps reports whether a line's numbers are whole and rise evenly, as wavelengths or days that name columns do.
func (in *inference) holdsSteps(s sample) bool {
	var steps []int
	for i, c := range s.cells {
		if in.isText(i) {
			continue
		}
		n, err := strconv.Atoi(string(c.text))
		if k := len(steps); err != nil || k > 0 && n <= steps[k-1] || k > 1 && n-steps[k-1] != steps[1]-steps[0] {
			return false
		}
		steps = append(steps, n)
	}
	return len(steps) > 2
}

func (in *inference) allFractional(samples []sample) bool {
	return !slices.ContainsFunc(samples, func(s sample) bool {
		return !slices.ContainsFunc(s.cells, func(c cell) bool { return bytes.ContainsAny(c.text, ".,") && isNumeric(c.text) })
	})
}

// holdsYears reports whether a line's numbers are years in rising or falling order.
func (in *inference) holdsYears(s sample) bool {
	var years []int
	for i, c := range s.cells {
		if in.isText(i) || !isFilled(c) {
			continue
		}
		year, err := strconv.Atoi(string(c.text))
		if err != nil || year <= 1800 || year > 2200 || len(years) > 0 && year == years[len(years)-1] {
			return false
		}
		years = append(years, year)
	}
	rising := slices.IsSorted(years)
	slices.Reverse(years)
	return len(years) > 0 && (rising || slices.IsSorted(years))
}

// checkLoneText refuses a column that is text on the word of one cell in a tiny
// file, where damage cannot be outvoted, if that cell is like a number or the lack of one, or stands
// among numbers with only spaces between.
func (in *inference) checkLoneText(samples []sample) error {
	if len(samples) > 2 || in.Count >= 0 || in.options.fixesLabels() {
		return nil
	}
	for _, column := range in.LabelColumns {
		voters := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool {
			return column >= len(s.cells) || in.isMissing(s.cells[column].text)
		})
		if len(voters) != 1 {
			continue
		}
		c := voters[0].cells[column]
		if !isNumeric(c.text) && !measure.Match(c.text) && (column > 0 && !c.quoted && in.Sep == spaces || column > 0 && placeholder.Match(c.text) || resemblesNumber(c.text)) {
			return voters[0].place(flawAt(c.at, fault.Number, "%s may be text or a damaged number, and no other row shows which; "+
				"mend it, or accept it by setting `label` to whether the first column is text", fault.Quote(c.text)))
		}
	}
	return nil
}
