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
func (in *inference) findFirstRow() {
	o := in.options
	var above []int // lines that may be titles or the header
	end := in.first
	for ; end < len(in.head); end++ {
		if text := in.head[end].text; !in.ignores(text) {
			if in.mayBeRow(text) {
				break
			}
			above = append(above, end)
		}
	}
	header := in.pickHeader(above)
	switch {
	case o.Header != nil && !*o.Header:
		if header >= 0 {
			end, header = header, -1
		}
	case o.Header != nil && o.Skip != nil && len(above) > 0:
		header = above[0]
	case header < 0 && end < len(in.head) && (o.Header != nil || in.isIndexHeader(in.head[end].text)):
		header = end
	}
	if header >= 0 {
		end = header
	}
	for _, i := range above {
		if i < end && (o.Skip != nil || header < 0 && in.isEmptyRow(in.head[i].text)) {
			end, header = i, -1
		}
	}
	for in.first < end {
		in.skipLine()
	}
	if header >= 0 {
		in.takeHeader()
	}
	for in.first < len(in.head) && in.ignores(in.head[in.first].text) {
		in.skipLine()
	}
}

func (in *inference) takeHeader() {
	cells, _ := split(in.head[in.first].text, in.Sep)
	for _, c := range cells {
		in.Names = append(in.Names, string(c.text))
	}
	in.Header = true
	in.first++
}

func (in *inference) mayBeRow(line []byte) bool {
	cells, bad := split(line, in.Sep)
	if bad != nil {
		return true
	}
	for i, c := range cells {
		if !in.isText(i) && len(c.text) > 0 && (in.isMissing(c.text) || resemblesNumber(c.text)) {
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

// isEmptyRow reports whether a line with no numbers still fits the layout.
func (in *inference) isEmptyRow(line []byte) bool {
	cells, _ := split(line, in.Sep)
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
		cells, _ := split(in.head[i].text, in.Sep)
		cells = in.dropTrailing(cells)
		if n == len(above)-1 && len(cells) == len(in.text)-1 && len(cells) > 1 && in.isText(0) {
			cells = slices.Insert(cells, 0, cell{})
		}
		named := 0
		for column, c := range cells {
			if column > 0 && len(c.text) > 0 {
				named++
			}
		}
		if len(cells) == len(in.text) && (2*named >= len(cells)-1) && !in.isEmptyRow(in.head[i].text) {
			return i
		}
	}
	return -1
}

// isIndexHeader recognises ",0,1,2", which pandas writes above unnamed columns.
func (in *inference) isIndexHeader(line []byte) bool {
	cells, _ := split(line, in.Sep)
	for i := 1; i < len(cells); i++ {
		if string(cells[i].text) != strconv.Itoa(i-1) {
			return false
		}
	}
	return len(cells) > 2 && len(cells[0].text) == 0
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
		case in.ignores(rec.text):
			in.skipLine()
		case !in.Header && !in.mayBeRow(rec.text) && (in.options.Header == nil || *in.options.Header):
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

// checkYearHeader refuses a first row such as "name,2019,2020" above rows that
// look nothing like it, since it reads as well as a header.
func (in *inference) checkYearHeader(samples []sample) error {
	if in.Header || in.Count >= 0 || in.options.Header != nil || in.Width < 2 || len(samples) < 2 ||
		!in.holdsRisingYears(samples[0]) || slices.ContainsFunc(samples[1:], in.holdsRisingYears) {
		return nil
	}
	return samples[0].place(flawAt(0, fault.Format, "these years may be a row or the names of the columns; set `header` to say which"))
}

func (in *inference) holdsRisingYears(s sample) bool {
	previous := 1800
	for i, c := range s.cells {
		if in.isText(i) || len(c.text) == 0 {
			continue
		}
		year, err := strconv.Atoi(string(c.text))
		if err != nil || year <= previous || year > 2200 {
			return false
		}
		previous = year
	}
	return true
}
