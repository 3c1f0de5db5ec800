package table

import (
	"bytes"
	"slices"
	"strconv"
)

// chooseHeader returns the index of the header or -1, the index at which the titles end, and the column names if
// a comment holds them. above lists the lines that cannot be rows, and firstRow is the first line that may be
// one.
func (d draft) chooseHeader(above []int, firstRow int) (header, end int, commented []string) {
	o := d.options
	header = d.pickHeader(above)
	if o.Header != nil && !*o.Header {
		if header >= 0 {
			return -1, header, nil
		}
		return -1, firstRow, nil
	}
	yearsAbove := firstRow+1 < len(d.head) && d.holdsYears(d.head[firstRow]) && !d.holdsYears(d.head[firstRow+1])
	if header < 0 && !yearsAbove {
		commented = d.namesInComment(firstRow)
	}
	switch {
	case o.Header != nil && o.Skip != nil && len(above) > 0:
		header = above[0]
	case header >= 0 || commented != nil || firstRow == len(d.head):
	case o.Header != nil && firstRow > d.first && d.hasOnlyEmptyNames(d.head[firstRow-1]):
		header = firstRow - 1
	case d.isNumberedHeader(firstRow) || d.hasWordsBeforeYears(firstRow):
		header = firstRow
	case o.Header != nil:
		header = firstRow
		if len(above) > 0 && countIf(d.head[above[len(above)-1]].cells, isFilled) > 1 &&
			!d.holdsYears(d.head[firstRow]) {
			header = above[len(above)-1]
		}
	}
	if header >= 0 {
		return header, header, commented
	}
	return -1, firstRow, commented
}

// hasOnlyEmptyNames recognises a header that would be passed over as a blank line, but for its quotes.
func (d draft) hasOnlyEmptyNames(s sample) bool {
	return countIf(s.cells, isQuoted) == len(d.Text) && !slices.ContainsFunc(s.cells, isFilled)
}

func (d draft) takeHeader() draft {
	s := d.head[d.first]
	d.Header, d.header = true, texts(s.cells)
	if countNumeric(s.cells) < countIf(s.cells, isFilled) { // else a row may be the same by chance
		d.headerLine = string(s.Text)
	}
	return d.from(d.first + 1)
}

// dropHeaderComment takes a comment off a line above the rows, if that leaves a name for each column.
// Between delimiters a name may hold the mark, as "Order # in year" does, so the rows must have comments too.
func dropHeaderComment(d draft) draft {
	if d.Comment == "" || !d.mentions(d.Comment) {
		return d
	}
	expected := d.strictComment || slices.ContainsFunc(d.rows, func(s sample) bool { return s.hadComment })
	d.head = slices.Clone(d.head)
	for i := d.first; i < len(d.head) && (!d.head[i].numeric || !d.Fits(d.head[i].Text)); i++ {
		shorter := d.head[i].Line
		before, found := d.beforeComment(shorter.Text)
		if !found || !expected && len(d.head[i].cells) == len(d.Text) {
			continue
		}
		whole := string(shorter.Text)
		shorter.Text = before
		if s := d.cut(shorter); len(s.cells) == len(d.Text) {
			d.head[i], d.above = s, append(slices.Clip(d.above), whole)
		}
	}
	return d.from(d.first)
}

// namesInComment reads NumPy's header: a comment just above the rows, with a name for each column.
func (d draft) namesInComment(firstRow int) []string {
	if firstRow == d.first || !d.HasCommentMark(d.head[firstRow-1].Text) || !d.Ignores(d.head[firstRow-1].Text) {
		return nil
	}
	_, text, _ := bytes.Cut(d.head[firstRow-1].Text, []byte(d.Comment))
	delimited, _ := d.split(text)
	for _, cells := range [][]cell{delimited, words(text)} {
		if len(cells) == len(d.Text) && countNumeric(cells) == 0 {
			return texts(cells)
		}
	}
	return nil
}

// pickHeader returns the line that names every numeric column, or -1. Where a
// title can do so by chance, only the line next to the rows is considered.
func (d draft) pickHeader(above []int) int {
	if d.Sep == Spaces && len(above) > 0 {
		above = above[len(above)-1:]
	}
	for n, i := range above {
		cells := d.head[i].cells
		for len(cells) > len(d.Text) && !isFilled(cells[len(cells)-1]) {
			cells = cells[:len(cells)-1]
		}
		if n == len(above)-1 && d.leavesRowNamesOut(cells) {
			cells = slices.Insert(cells, 0, cell{})
		}
		named := 0
		for column, c := range cells {
			if column > 0 && len(c.text) > 0 {
				named++
			}
		}
		if len(cells) != len(d.Text) || 2*named < len(cells)-1 || d.isEmptyRow(d.head[i].Text) {
			continue
		}
		if later := above[n+1:]; len(later) > 0 &&
			(d.isTitleAbove(i, later[len(later)-1]) || namesGroups(d.head[i], d.head[later[0]])) {
			if header := d.pickHeader(later); header >= 0 {
				return header
			}
		}
		return i
	}
	return -1
}

// namesGroups recognises the upper line of a header of two, which leaves out columns that the lower one names.
func namesGroups(upper, lower sample) bool {
	return len(upper.cells) == len(lower.cells) && countIf(lower.cells, isFilled) == len(lower.cells) &&
		countIf(upper.cells[1:], isUsed) < len(upper.cells)-1
}

// isTitleAbove reports whether a line is a title that has the table's width only by chance: a gap separates it
// from the last line above the rows, or it alone has the commas of prose.
func (d draft) isTitleAbove(title, last int) bool {
	if last+1 == len(d.head) || d.Ignores(d.head[last+1].Text) {
		return false
	}
	if slices.ContainsFunc(d.head[title+1:last], d.isGap) {
		return true
	}
	return d.Sep == "," && d.head[title].isProse() && !d.head[last].isProse() && !d.head[last+1].isProse()
}

// isProse reports whether a line has the commas of a sentence, and no quotes to show that it is made of cells.
func (s sample) isProse() bool {
	return bytes.Contains(s.Text, []byte(", ")) && !slices.ContainsFunc(s.cells, isQuoted)
}

// leavesRowNamesOut recognises R's header, which is one cell short. Unless it is
// quoted, it takes two rows to show that no row has a cell too many.
func (d draft) leavesRowNamesOut(names []cell) bool {
	if len(names) != len(d.Text)-1 || len(names) == 0 {
		return false
	}
	samples := d.rows
	if names[0].quoted && (len(names) > 1 || d.Sep == Spaces) &&
		!slices.ContainsFunc(samples, func(s sample) bool { return !s.cells[0].quoted }) {
		return len(samples) > 1 || len(samples) == 1 && isNumeric(samples[0].cells[0].text) || d.options.Header != nil
	}
	return len(names) > 1 && d.IsText(0) && len(samples) > 1 &&
		(!d.holdsYears(samples[0]) || d.holdsYears(samples[1]))
}

// isNumberedHeader recognises names that are numbers: ",0,1,2" from pandas, and
// whole numbers in quotes above numbers without.
func (d draft) isNumberedHeader(i int) bool {
	if i+1 == len(d.head) {
		return false
	}
	cells, below := d.head[i].cells, d.head[i+1].cells
	if len(cells) < 2 || len(below) < 2 {
		return false
	}
	if !isFilled(cells[0]) && countsFromZero(cells[1:]) {
		return d.IsText(0) || string(below[0].text) == "0"
	}
	return !slices.ContainsFunc(cells, func(c cell) bool { return !c.quoted || bytes.ContainsAny(c.text, ".,") }) &&
		slices.ContainsFunc(below, func(c cell) bool { return !c.quoted && isNumeric(c.text) })
}

func countsFromZero(cells []cell) bool {
	for i, c := range cells {
		if string(c.text) != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// hasWordsBeforeYears recognises "id,2001,2002": names above columns of numbers, and then years or even steps.
func (d draft) hasWordsBeforeYears(i int) bool {
	top := d.head[i]
	if i+1 == len(d.head) || len(top.cells) != len(d.Text) {
		return false
	}
	named := d
	named.Text = slices.Clone(d.Text)
	for column, c := range top.cells {
		if d.IsMissing(c.text) || isPlaceholder(c.text) || resemblesNumber(c.text) && !d.IsText(column) {
			break
		}
		named.Text[column] = true
	}
	below := d.head[i+1]
	return named.Width() < d.Width() && d.Fits(below.Text) &&
		(named.holdsYears(top) && !named.holdsYears(below) || named.holdsSteps(top) && !named.holdsSteps(below))
}

// holdsSteps reports whether a line's numbers are whole and rise evenly, as wavelengths
// or days that name columns do.
func (d draft) holdsSteps(s sample) bool {
	var steps []int
	for i, c := range s.cells {
		if d.IsText(i) {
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

// holdsYears reports whether a line's numbers are years in rising or falling order.
func (d draft) holdsYears(s sample) bool {
	var years []int
	for i, c := range s.cells {
		if d.IsText(i) || !isFilled(c) {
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
