package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// skipTextTitles passes over what stands above the header. The draft for numbers decides that, unless it is empty.
func (d draft) skipTextTitles(numeric draft, search bool) (draft, error) {
	first := d.firstFilled(0)
	top := first
	if search {
		top = slices.IndexFunc(d.head, func(s sample) bool { return s.Number == numeric.topLine })
		if top < 0 || numeric.namesAreComment && !d.head[top].isRemark() {
			top = d.findTextTop()
		}
	}
	switch bad := slices.IndexFunc(d.head[:top], func(s sample) bool { return s.Err != nil }); {
	case bad >= 0 && *d.options.Header:
		return d, d.head[bad].Err // it may be the header
	case bad >= 0:
		top = bad
	case top == len(d.head) && !d.ended && top > 0:
		return d, d.head[top-1].Refuse(noRowYet)
	case top > first:
		d = d.withWarning("the text above line %d is taken for a title; if the table begins higher, set `skip`",
			d.head[top].Number)
	}
	return d.skipTo(top), nil
}

// takeTextHeader takes the first line for the names, and passes over a line of units below it.
func (d draft) takeTextHeader(numeric draft, o *TextOptions) (draft, error) {
	s := d.head[d.first]
	_, bad := d.split(s.Text)
	for _, c := range s.cells {
		if !c.quoted && bytes.IndexByte(c.text, 0) >= 0 {
			bad = cmp.Or(bad, errorAt(c.at, fault.Format, "the header has a NUL byte, so it is not text"))
		}
	}
	if bad != nil {
		return d, s.Locate(bad)
	}
	if d = d.takeHeader(); numeric.namesAreComment {
		d.header, s.cells = slices.Clone(numeric.header), nil
	}
	for i := 0; i < len(d.header) && !o.Raw; i++ {
		d.header[i] = UnescapeFormula(d.header[i])
	}
	rows := d.withTextRows().rows
	namesRow := func(row sample) bool {
		return len(row.cells) == len(d.header)+1 &&
			(len(numeric.Text) == len(row.cells) || row.cells[0].quoted && countIf(s.cells, isQuoted) == len(d.header))
	}
	if 2*countIf(rows, namesRow) > len(rows) { // R gives the column of row names no name
		d.header = slices.Concat([]string{""}, d.header)
	}
	if len(d.header) == 1 && o.Numbers == nil {
		d.headerLine = "" // a list of words may hold its own name
	}
	// The last columns may come only from separators that end the lines.
	uses := func(s sample) bool { return len(s.cells) < len(d.header) || isUsed(s.cells[len(d.header)-1]) }
	fills := func(s sample) bool { return len(s.cells) >= len(d.header) && uses(s) }
	for len(d.header) > 1 && !uses(s) && !slices.ContainsFunc(rows, fills) {
		d.header, d.padding = d.header[:len(d.header)-1], d.padding+1
	}
	if s.numeric && numeric.Text == nil {
		d = d.withWarning("line %d is taken for the header, but holds a number; if it is a row, set `header` to false",
			s.Number)
	}
	if numeric.Units != nil && d.hasUnitsOf(numeric, rows) &&
		(o.Numbers != nil || o.Skip == nil && !numeric.unitsMayBeRow && !d.isAllQuoted(d.head[d.first+1].Text)) {
		d = d.skipTo(d.first+1).withWarning("line %d is taken for units; if it is a row, set `skip` to %d",
			numeric.unitsLine, s.Number-1)
	}
	return d, nil
}

// hasUnitsOf reports whether the line that the rules for numbers took for units can be left out here too. A size or a
// grade looks like a unit, so the line counts as units only if every other whole row reads as numbers.
func (d draft) hasUnitsOf(numeric draft, rows []sample) bool {
	return d.head[d.first].Number == numeric.unitsLine && !slices.ContainsFunc(rows, func(s sample) bool {
		isWhole := len(s.cells) == len(d.header) || len(s.cells) == len(d.header)+d.padding
		return isWhole && !numeric.fitsEitherMark(s.Text) && !numeric.RepeatsTitle(s.Text)
	})
}

// findTextTop returns the index of the first line below the titles, in a table that has no column of numbers. A line
// counts as a title only if it cannot be the header or a row. So an ambiguous file is refused for its rows' unequal
// widths, and no line is dropped silently.
func (d draft) findTextTop() int {
	header, first := *d.options.Header, d.firstFilled(d.first)
	marked := d
	marked.Comment = "#"
	width, alike, lines := marked.commonWidth()
	if 2*alike < lines && !d.Ragged || d.Ragged && !header {
		width = 1
	} else if d.Ragged {
		width = min(width, 2)
	}
	top := first
	for top < len(d.head) && (len(d.head[top].cells) < width || d.head[top].isCaption()) {
		top = d.firstFilled(top + 1)
	}
	if top == len(d.head) {
		return first
	}
	for next := d.firstFilled(top + 1); header && next < len(d.head) && d.head[top].isRemark() &&
		(d.head[next].isRemark() || !d.head[next].numeric); next = d.firstFilled(top + 1) {
		top = next
	}
	if next := d.firstFilled(top + 1); header && width < 2 && next > top+1 && d.namesNumbers(next) {
		top = next
	}
	for top > first && (d.firstFilled(top) != top || !d.areTitles(d.head[first:top], d.head[top], width)) {
		top--
	}
	return top
}

// namesNumbers reports whether the line at an index is all words, and every line below it has a number.
func (d draft) namesNumbers(at int) bool {
	return at+1 < len(d.head) && !d.head[at].numeric && d.head[at+1].numeric &&
		!slices.ContainsFunc(d.head[at].cells, func(c cell) bool { return d.IsMissing(c.text) }) &&
		!slices.ContainsFunc(d.head[at+1:], func(s sample) bool { return !s.numeric && !d.isGap(s) })
}

func (d draft) areTitles(above []sample, top sample, width int) bool {
	header := *d.options.Header
	if d.isGap(above[len(above)-1]) &&
		(header || !slices.ContainsFunc(above, func(s sample) bool { return s.numeric })) {
		return true // a gap sets them apart
	}
	names := header && !top.numeric
	return !slices.ContainsFunc(above, func(s sample) bool {
		isTitle := bytes.HasPrefix(s.Text, []byte("#")) && (len(s.cells) < width || header) ||
			header && len(s.cells) == 1 && (names || width > 2) || names && s.isCaption()
		return !isTitle && !d.HasCommentMark(s.Text) && !d.isGap(s)
	})
}

// isPlainHeader reports whether the first line of a well-formed head is clearly the header and not a title.
func (d draft) isPlainHeader(top int) bool {
	if top == len(d.head) {
		return false
	}
	s := d.head[top]
	hasBlank := func(c cell) bool { return !isUsed(c) || !c.quoted && d.mayBeStray(s.Text, c.at) && d.Sep != "\t" }
	return !s.isRemark() && !slices.ContainsFunc(s.cells, hasBlank) && d.firstFilled(top+1) == top+1
}

// firstFilled gives the index of the first line from an index on that is neither blank nor a comment.
func (d draft) firstFilled(from int) int {
	for from < len(d.head) && (d.HasCommentMark(d.head[from].Text) || d.isGap(d.head[from])) {
		from++
	}
	return from
}

func (d draft) isGap(s sample) bool { return len(bytes.Trim(s.Text, " \t"+d.Sep)) == 0 }

// isCaption recognises a title as a spreadsheet saves it, with a separator for each further column.
func (s sample) isCaption() bool {
	return len(s.cells) > 1 && !slices.ContainsFunc(s.cells[1:], isUsed)
}

// isRemark tells a comment from a name such as "#id" or "# of items".
func (s sample) isRemark() bool {
	return bytes.HasPrefix(s.Text, []byte("# ")) && !bytes.HasPrefix(s.Text, []byte("# of "))
}

// isUsed is false for a cell that holds only blanks, and is not quoted.
func isUsed(c cell) bool { return c.quoted || len(trimBlanks(c.text)) > 0 }
