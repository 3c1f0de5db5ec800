package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// findFirstRow skips the titles and the header. A line that may be a row, even a damaged one, is left for the
// reader to accept or refuse.
func findFirstRow(d draft) (draft, error) {
	if d.Count >= 0 {
		return d, nil
	}
	above, end := d.linesAboveRows()
	header, end, commented := d.chooseHeader(above, end)
	if d.options.Skip != nil && len(above) > 0 && above[0] < end {
		end, header, commented = above[0], -1, nil
	} else if header < 0 && commented == nil {
		if err := d.checkTitles(above, end); err != nil {
			return d, err
		}
	}
	if d = d.skipTo(end); end < len(d.head) {
		d.topLine = d.head[end].Number
	}
	if header >= 0 {
		d = d.takeHeader()
	} else if commented != nil {
		d.Header, d.header, d.skipped = true, commented, d.skipped[:len(d.skipped)-1]
		d.topLine, d.namesAreComment = d.head[end-1].Number, true
	}
	next := d.first
	for next < len(d.head) && d.Ignores(d.head[next].Text) {
		next++
	}
	return d.skipTo(next), nil
}

// linesAboveRows returns the indices of the lines that may be titles or the header, and that of the first line that may
// be a row.
func (d draft) linesAboveRows() (above []int, end int) {
	sure := -1 // how many of above come before any line that may be a row
	for i := d.first; i < len(d.head); i++ {
		s := d.head[i]
		switch {
		case d.Ignores(s.Text):
			continue
		case !d.mayBeRow(s.Text):
			if sure >= 0 && len(d.Text) > 1 && len(s.cells) >= len(d.Text) && d.pickHeader([]int{i}) >= 0 {
				sure = -1 // a title such as "Report 2024" is known by the header below it
			}
		case countIf(s.cells, isFilled) != len(d.Text) && len(s.cells) > 0 &&
			!isNumeric(s.cells[0].text) && !d.Fits(s.Text):
			if sure < 0 {
				sure, end = len(above), i
			}
		case sure >= 0:
			return above[:sure], end
		default:
			return above, i
		}
		above = append(above, i)
	}
	if sure >= 0 {
		return above[:sure], end
	}
	return above, len(d.head)
}

func (d draft) mayBeRow(line []byte) bool {
	cells, bad := d.split(line)
	if bad != nil || d.isDated(cells) {
		return true
	}
	if d.namesDespiteDigits(cells) {
		return false
	}
	for i, c := range cells {
		if !d.IsText(i) && len(c.text) > 0 &&
			(d.IsMissing(c.text) || isPlaceholder(c.text) || resemblesNumber(c.text)) {
			return true
		}
	}
	// A row may also have lost its label or been given the wrong separator.
	pieces, numbers := bytes.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;|", r) }), 0
	for _, piece := range pieces {
		if isNumeric(piece) {
			numbers++
		}
	}
	return numbers > 0 && len(cells) < len(d.Text) &&
		numbers >= len(pieces)-len(d.LabelColumns()) && numbers >= min(d.Width(), len(pieces))
}

// isDated reports whether a full line has a date or a time in a text column, where a header has a name.
func (d draft) isDated(cells []cell) bool {
	return len(cells) == len(d.Text) && countIf(cells, isFilled) == len(cells) &&
		slices.ContainsFunc(d.LabelColumns(), func(column int) bool { return dateTimeOrPercent().Match(cells[column].text) })
}

// namesDespiteDigits recognises a header such as "x,y,3d", "mean,std,25%" or "2024-01,2024-02": it has
// no number, and either plain words or several periods or ranks where the rows have numbers.
func (d draft) namesDespiteDigits(cells []cell) bool {
	if len(cells) != len(d.Text) {
		return false
	}
	var plain, headings, ambiguous int
	for i, c := range cells {
		switch {
		case d.IsText(i) || d.IsMissing(c.text) || isPlaceholder(c.text):
		case isNumeric(c.text) || numberErrorText().Match(c.text):
			return false
		case !resemblesNumber(c.text):
			plain++
		case heading().Match(c.text) || dateTimeOrPercent().Match(c.text) && !bytes.HasSuffix(c.text, []byte("%")):
			headings++
		default:
			ambiguous++
		}
	}
	return plain > 1 || plain+headings > 1 && ambiguous == 0
}

// isEmptyRow reports whether a line with no numbers still fits the layout.
func (d draft) isEmptyRow(line []byte) bool {
	cells, _ := d.split(line)
	return d.Fits(line) && len(cells) >= len(d.Text)
}

// checkTitles refuses lines above a table without a header that may be a
// damaged row, or a header that the rows do not match.
func (d draft) checkTitles(above []int, firstRow int) error {
	above = slices.DeleteFunc(slices.Clone(above), func(i int) bool { return i >= firstRow })
	if len(above) == 0 {
		return nil
	}
	samples := slices.DeleteFunc(slices.Clone(d.rows), func(s sample) bool {
		return firstRow < len(d.head) && s.Number < d.head[firstRow].Number
	})
	if len(samples) == 0 {
		return nil
	}
	const fix = "mend it, or set `skip` to the number of lines above the table"
	for _, i := range above {
		if rec := d.head[i]; d.isEmptyRow(rec.Text) {
			return rec.Refuse("%s may be a title, or a row without numbers; "+
				"set `skip` to the number of lines above the table, which may be 0", fault.Quote(rec.Text))
		}
	}
	last := above[len(above)-1]
	title := d.head[last]
	filled := countIf(title.cells, isFilled)
	setApart := last+1 < firstRow && (len(samples) == 1 || samples[1].Number == samples[0].Number+1)
	switch {
	case setApart && (d.Sep == Spaces || filled < 2):
	case d.mayBeLabel(title, samples):
		return title.Refuse("%s may be a title, or a row that has lost its numbers; "+fix, fault.Quote(title.Text))
	case filled > 1 && !d.Ragged && d.options.Header == nil &&
		(d.Sep != Spaces || len(samples) == 1 || d.countsRows(samples, filled)):
		return samples[0].Refuse("this row has %d columns, but line %d, which may be its header, has %d; "+
			"mend them, or set `skip` to the number of lines above the rows, or `label` if the rows begin with a name",
			len(samples[0].cells), title.Number, len(title.cells))
	case d.Sep == Spaces && len(above) > 1 && above[len(above)-2] == last-1 &&
		len(d.head[last-1].cells) == len(d.Text):
		return title.Refuse("%s may be a title, or a damaged row below a header; "+fix, fault.Quote(title.Text))
	}
	return nil
}

// countsRows reports whether the rows begin 1, 2 and so on, in a column
// that a header of so many names leaves out.
func (d draft) countsRows(samples []sample, names int) bool {
	return names == len(d.Text)-1 &&
		string(samples[0].cells[0].text) == "1" && string(samples[1].cells[0].text) == "2"
}

// mayBeLabel reports whether a line is about as short as the text that begins the rows.
func (d draft) mayBeLabel(title sample, samples []sample) bool {
	if !d.IsText(0) {
		return false
	}
	longest := 0
	for _, s := range samples {
		n := 0
		for i, c := range d.joinLabel(s.Text, s.cells) {
			if !d.IsText(i) {
				break
			}
			n += len(words(c.text))
		}
		longest = max(longest, n)
	}
	if d.Sep != Spaces {
		longest++ // labels with spaces are ordinary here
	}
	return len(words(title.Text)) <= longest
}

// isTitleOfEmptyTable reports whether a line is one cell, and the last line several.
func (d draft) isTitleOfEmptyTable(title sample) bool {
	last := d.head[len(d.head)-1]
	return d.Sep != Spaces && d.options.Skip == nil && !d.mayBeRow(title.Text) && countNumeric(words(title.Text)) < 2 &&
		countIf(title.cells, isFilled) == 1 && countIf(last.cells, isFilled) > 1 && !d.Ignores(last.Text)
}

// acceptEmptyTable accepts a file without numbers that is empty or only a header, and refuses any other.
func acceptEmptyTable(d draft) (draft, error) {
	if len(d.rows) > 0 || d.Count >= 0 {
		return d, nil
	}
	for _, sep := range delimiters {
		if d.options.Sep == "" && !d.hinted && d.Sep == Spaces && d.mentions(sep) {
			d = d.cutAt(sep)
		}
	}
	for d.first < len(d.head) {
		s := d.head[d.first]
		switch {
		case d.Ignores(s.Text) || !d.Header && d.isTitleOfEmptyTable(s):
			d.skipped = append(slices.Clip(d.skipped), s.Number)
			d.first++
		case d.Header || d.mayBeRow(s.Text) || d.options.Header != nil && !*d.options.Header:
			return d, s.Refuse("found no numbers in %s, so %s", fault.Quote(s.Text), noNumericColumn)
		case d.options.Header == nil && countIf(s.cells, isFilled) < 2 &&
			(len(s.cells) > 1 || countNumeric(words(s.Text)) > 0):
			return d, s.Refuse("%s may be a header, or a row that has lost its numbers; mend it, or set `header`",
				fault.Quote(s.Text))
		default:
			d = d.takeHeader()
		}
	}
	if !d.ended && len(d.head) > 0 {
		return d, d.head[len(d.head)-1].Refuse(noRowYet)
	}
	d.Text, d.rows = make([]bool, len(d.header)), nil
	return d, nil
}
