package rows

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// findFirstRow passes over titles and the header. Whatever may be a row, even a
// damaged one, is left for the parser to read or refuse.
func (in *inference) findFirstRow() error {
	o := in.options
	above, end := in.linesAboveRows()
	header := in.pickHeader(above)
	refused := o.Header != nil && !*o.Header
	var commented []string
	if header < 0 && !refused {
		commented = in.namesInComment(end)
	}
	switch {
	case refused:
		if header >= 0 {
			end, header = header, -1
		}
	case o.Header != nil && o.Skip != nil && len(above) > 0:
		header = above[0]
	case header >= 0 || commented != nil || end == len(in.head):
	case in.isNumberedHeader(end):
		header = end
	case o.Header != nil:
		if header = end; len(above) > 0 && countIf(in.cells(in.head[above[len(above)-1]].text), isFilled) > 1 && !in.holdsYears(in.sampleAt(end)) {
			header = above[len(above)-1]
		}
	}
	if header >= 0 {
		end = header
	}
	if o.Skip != nil && len(above) > 0 && above[0] < end {
		end, header, commented = above[0], -1, nil
	} else if header < 0 && commented == nil {
		if err := in.checkTitles(above, end); err != nil {
			return err
		}
	}
	for in.first < end {
		in.skipLine()
	}
	if header >= 0 {
		in.takeHeader()
	} else if commented != nil {
		in.Header, in.Names, in.Skipped = true, commented, in.Skipped[:len(in.Skipped)-1]
	}
	in.header = in.Names
	for in.first < len(in.head) && in.ignores(in.head[in.first].text) {
		in.skipLine()
	}
	return nil
}

func (in *inference) sampleAt(i int) sample { return sample{in.head[i], in.cells(in.head[i].text)} }

// linesAboveRows returns the lines that may be titles or the header, and the first that may be a row.
func (in *inference) linesAboveRows() (above []int, end int) {
	sure := -1 // how many of above come before any doubtful line
	for i := in.first; i < len(in.head); i++ {
		s := in.sampleAt(i)
		switch {
		case in.ignores(s.text):
			continue
		case !in.mayBeRow(s.text):
			if sure >= 0 && len(in.text) > 1 && len(s.cells) >= len(in.text) && in.pickHeader([]int{i}) >= 0 {
				sure = -1 // a title such as "Report 2024" is known by the header below it
			}
		case countIf(s.cells, isFilled) != len(in.text) && len(s.cells) > 0 && !isNumeric(s.cells[0].text) && !in.fits(s.text):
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
	return above, len(in.head)
}

// namesInComment reads NumPy's header: a comment just above the rows, with a name for each column.
func (in *inference) namesInComment(firstRow int) []string {
	if firstRow == in.first || !in.hasCommentMark(in.head[firstRow-1].text) || !in.ignores(in.head[firstRow-1].text) {
		return nil
	}
	_, text, _ := bytes.Cut(in.head[firstRow-1].text, []byte(in.Comment))
	for _, cells := range [][]cell{in.cells(text), words(text)} {
		if len(cells) == len(in.text) && countNumeric(cells) == 0 {
			return texts(cells)
		}
	}
	return nil
}

func texts(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = string(c.text)
	}
	return all
}

func (in *inference) takeHeader() {
	in.Header, in.Names = true, texts(in.cells(in.head[in.first].text))
	in.first++
}

func (in *inference) mayBeRow(line []byte) bool {
	cells, bad := in.split(line)
	if bad != nil || in.isDated(cells) {
		return true
	}
	if in.namesDespiteDigits(cells) {
		return false
	}
	for i, c := range cells {
		if !in.isText(i) && len(c.text) > 0 && (in.isMissing(c.text) || isPlaceholder(c.text) || resemblesNumber(c.text)) {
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
	return numbers > 0 && len(cells) < len(in.text) && numbers >= len(pieces)-len(in.LabelColumns) && numbers >= min(in.Width, len(pieces))
}

// isDated reports whether a full line has a date or a time in a text column, where a header has a name.
func (in *inference) isDated(cells []cell) bool {
	return len(cells) == len(in.text) && countIf(cells, isFilled) == len(cells) &&
		slices.ContainsFunc(in.LabelColumns, func(column int) bool { return measure.Match(cells[column].text) })
}

// namesDespiteDigits recognises a header such as "x,y,3d", "mean,std,25%" or "2024-01,2024-02": it has
// no number, and either plain words or several periods or ranks where the rows have numbers.
func (in *inference) namesDespiteDigits(cells []cell) bool {
	if len(cells) != len(in.text) {
		return false
	}
	var plain, headings, doubtful int
	for i, c := range cells {
		switch {
		case in.isText(i) || in.isMissing(c.text) || isPlaceholder(c.text):
		case isNumeric(c.text) || failedNumber.Match(c.text):
			return false
		case !resemblesNumber(c.text):
			plain++
		case heading.Match(c.text) || measure.Match(c.text) && !bytes.HasSuffix(c.text, []byte("%")):
			headings++
		default:
			doubtful++
		}
	}
	return plain > 1 || plain+headings > 1 && doubtful == 0
}

// isEmptyRow reports whether a line with no numbers still fits the layout.
func (in *inference) isEmptyRow(line []byte) bool {
	cells := in.cells(line)
	_, bad := in.parse(line)
	return bad == nil && len(cells) >= len(in.text)
}

// pickHeader returns the line that names every numeric column, or -1. Where a
// title can do so by chance, only the line next to the rows is considered.
func (in *inference) pickHeader(above []int) int {
	if in.Sep == spaces && len(above) > 0 {
		above = above[len(above)-1:]
	}
	for n, i := range above {
		cells := in.cells(in.head[i].text)
		for len(cells) > len(in.text) && !isFilled(cells[len(cells)-1]) {
			cells = cells[:len(cells)-1]
		}
		if n == len(above)-1 && in.leavesRowNamesOut(cells) {
			cells = slices.Insert(cells, 0, cell{})
		}
		named := 0
		for column, c := range cells {
			if column > 0 && len(c.text) > 0 {
				named++
			}
		}
		if len(cells) != len(in.text) || 2*named < len(cells)-1 || in.isEmptyRow(in.head[i].text) {
			continue
		}
		if later := above[n+1:]; len(later) > 0 && in.isTitleAbove(i, later[len(later)-1]) {
			if header := in.pickHeader(later); header >= 0 {
				return header
			}
		}
		return i
	}
	return -1
}

// isTitleAbove reports whether a line that is as wide as the table is so by chance:
// a gap parts it from the last line above the rows, or it alone has the commas of prose.
func (in *inference) isTitleAbove(title, last int) bool {
	if last+1 == len(in.head) || in.ignores(in.head[last+1].text) {
		return false
	}
	if slices.ContainsFunc(in.head[title+1:last], func(rec record) bool { return len(bytes.Trim(rec.text, in.Sep)) == 0 }) {
		return true
	}
	isProse := func(i int) bool { return bytes.Contains(in.head[i].text, []byte(", ")) }
	return in.Sep == "," && isProse(title) && !isProse(last) && !isProse(last+1)
}

// leavesRowNamesOut recognises R's header, which is one cell short. Unless it is
// quoted, it takes two rows to show that no row has a cell too many.
func (in *inference) leavesRowNamesOut(names []cell) bool {
	if len(names) != len(in.text)-1 || len(names) == 0 {
		return false
	}
	samples := in.samples()
	if names[0].quoted && (len(names) > 1 || in.Sep == spaces) && !slices.ContainsFunc(samples, func(s sample) bool { return !s.cells[0].quoted }) {
		return len(samples) > 1 || len(samples) == 1 && isNumeric(samples[0].cells[0].text) || in.options.Header != nil
	}
	return len(names) > 1 && in.isText(0) && len(samples) > 1 && (!in.holdsYears(samples[0]) || in.holdsYears(samples[1]))
}

// isNumberedHeader recognises names that are numbers: ",0,1,2" from pandas, and
// whole numbers in quotes above numbers without.
func (in *inference) isNumberedHeader(i int) bool {
	if i+1 == len(in.head) {
		return false
	}
	cells, below := in.cells(in.head[i].text), in.cells(in.head[i+1].text)
	if len(cells) < 2 || len(below) < 2 {
		return false
	}
	if !isFilled(cells[0]) && countsFromZero(cells[1:]) {
		return in.isText(0) || string(below[0].text) == "0"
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

// isTitleOfEmptyTable reports whether the next line is one cell, and the last line several.
func (in *inference) isTitleOfEmptyTable() bool {
	title, last := in.head[in.first].text, in.head[len(in.head)-1].text
	return in.Sep != spaces && in.options.Skip == nil && !in.mayBeRow(title) && countNumeric(words(title)) < 2 &&
		countIf(in.cells(title), isFilled) == 1 && countIf(in.cells(last), isFilled) > 1 && !in.ignores(last)
}

// withoutNumbers accepts a file that is empty or only a header, and refuses any other.
func (in *inference) withoutNumbers(ended bool) error {
	for _, sep := range delimiters {
		if in.options.Sep == "" && in.Sep == spaces &&
			slices.ContainsFunc(in.head[in.first:], func(rec record) bool { return bytes.Contains(rec.text, []byte(sep)) }) {
			in.Sep = sep
		}
	}
	for in.first < len(in.head) {
		rec := in.head[in.first]
		switch {
		case in.ignores(rec.text) || !in.Header && in.isTitleOfEmptyTable():
			in.skipLine()
		case !in.Header && !in.mayBeRow(rec.text) && (in.options.Header == nil || *in.options.Header):
			if cells := in.cells(rec.text); in.options.Header == nil && countIf(cells, isFilled) < 2 &&
				(len(cells) > 1 || countNumeric(words(rec.text)) > 0) {
				return rec.refuse("%s may be a header, or a row that has lost its numbers; mend it, or set `header`", fault.Quote(rec.text))
			}
			in.takeHeader()
			in.Width = len(in.Names)
		default:
			return rec.place(flawAt(0, fault.Format, "found no numbers in %s; set `sep` or `skip` to suit the file", fault.Quote(rec.text)))
		}
	}
	if !ended {
		return in.head[len(in.head)-1].place(flawAt(0, fault.Format, "found no row up to here; set `skip` to the number of lines above the table"))
	}
	return nil
}
