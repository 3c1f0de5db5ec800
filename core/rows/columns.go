package rows

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// usualWidth is the commonest number of columns, and if tied that of the line
// above them or else the earliest. Between spaces,
// lines that differ only in the words of their label count as alike.
func (in *inference) usualWidth(samples []sample) int {
	votes, width := map[int]int{}, map[int]int{}
	var order []int
	for _, s := range samples {
		shape := len(s.cells)
		if in.Sep == spaces {
			shape -= 1 + slices.IndexFunc(s.cells[1:], func(c cell) bool { return isNumeric(c.text) || in.isMissing(c.text) })
			if !isNumeric(s.cells[0].text) {
				shape = -shape
			}
		}
		if votes[shape]++; votes[shape] == 1 {
			order, width[shape] = append(order, shape), len(s.cells)
		}
		width[shape] = min(width[shape], len(s.cells))
	}
	total, best := map[int]int{}, 0
	for _, shape := range order {
		total[width[shape]] += votes[shape]
	}
	above := 0
	for _, rec := range in.head {
		if len(samples) > 0 && rec.line < samples[0].line && len(rec.text) > 0 {
			above = len(in.cells(rec.text))
		}
	}
	for _, shape := range order {
		if w := width[shape]; total[w] > total[best] || total[w] == total[best] && w == above {
			best = width[shape]
		}
	}
	return best
}

func (in *inference) mostlyText(samples []sample, column int) bool {
	var texts, numbers, signs int
	for _, s := range samples {
		if column >= len(s.cells) {
			continue
		}
		switch text := s.cells[column].text; {
		case in.isMissing(text):
		case isNumeric(text):
			if column > 0 || bytes.ContainsAny(text, "0123456789") { // "nan" and "inf" are also words
				numbers++
			}
		case failedNumber.Match(text) && (column > 0 || len(samples) > 2):
			numbers++
		case column > 0 && len(text) == 1 && bytes.ContainsAny(text, "-.?"):
			signs++ // likely a mark for a missing value
		default:
			texts++
		}
	}
	return texts > numbers || numbers == 0 && signs > 0
}

func (in *inference) findColumns(samples []sample) {
	if in.Count < 0 && len(samples) > 0 {
		width := in.usualWidth(samples)
		used := in.usedWidth(samples, width)
		in.trailingSep = used < width
		if !in.ragged {
			samples = in.aligned(samples, width)
		}
		in.text, in.unseen = make([]bool, used), make([]bool, used)
		for i := range in.text {
			in.text[i] = in.mostlyText(samples, i)
			in.unseen[i] = !slices.ContainsFunc(samples, func(s sample) bool { return i < len(s.cells) && !in.isMissing(s.cells[i].text) })
		}
		in.text[0] = in.text[0] || used > 1 && !in.unseen[0] && in.hasRowNames(samples)
	}
	for i := 0; in.options.LabelColumns != nil && i < len(in.text); i++ {
		in.text[i] = slices.Contains(in.options.LabelColumns, i)
	}
	for i, name := range in.columnNames() {
		in.text[i] = in.text[i] || slices.Contains(in.options.Text, name)
	}
	if in.Count >= 0 {
		in.text[0] = true
	} else if in.options.Label != nil && len(in.text) > 0 {
		in.text[0] = *in.options.Label
	}
	names := in.Names
	in.LabelColumns, in.Names = nil, nil
	for i, text := range in.text {
		if text {
			in.LabelColumns = append(in.LabelColumns, i)
		}
	}
	in.Width = len(in.text) - len(in.LabelColumns)
	if len(names) == len(in.text)-1 && in.Header {
		names = slices.Insert(names, 0, "") // R leaves the column of row names unnamed
	}
	for i, name := range names {
		if in.isText(i) {
			in.LabelNames = append(in.LabelNames, name)
		} else if i < len(in.text) || in.ragged {
			in.Names = append(in.Names, name)
		}
	}
}

// aligned keeps the samples whose cells can be matched with columns.
func (in *inference) aligned(samples []sample, width int) []sample {
	var kept []sample
	for _, s := range samples {
		extra := len(s.cells) - width
		if extra == 0 || extra > 0 && in.Sep == spaces && !in.quotedWords && countNumeric(s.cells[:extra+1]) == 0 {
			kept = append(kept, sample{s.record, s.cells[extra:]})
		}
	}
	return kept
}

// hasRowNames recognises the row numbers of pandas, which have no name, and of
// R, which are the only numbers in quotes.
func (in *inference) hasRowNames(samples []sample) bool {
	if in.Header && len(in.Names) >= len(in.text) && in.Names[0] == "" {
		return true
	}
	bare := false
	for _, s := range samples {
		if !s.cells[0].quoted || len(bytes.Trim(s.cells[0].text, "0123456789")) > 0 {
			return false
		}
		bare = bare || slices.ContainsFunc(s.cells, func(c cell) bool { return !c.quoted && isFilled(c) })
	}
	return bare || in.Header && len(in.Names) == len(in.text)-1
}

// usedWidth leaves out the last columns if no line has a value or a name for
// them: they are separators that end each line.
func (in *inference) usedWidth(samples []sample, width int) int {
	used := 1
	for _, rec := range in.head {
		cells := in.cells(rec.text)
		if len(cells) > width && len(samples) > 0 && rec.line < samples[0].line {
			continue
		}
		for i := min(len(cells), width); i > used; i-- {
			if isFilled(cells[i-1]) {
				used = i
			}
		}
	}
	return used
}

// columnNames gives each column's name, or without a header its position from 1.
func (in *inference) columnNames() []string {
	names := make([]string, len(in.text))
	for i := range names {
		if !in.Header {
			names[i] = strconv.Itoa(i + 1)
		}
	}
	copy(names[min(max(len(names)-len(in.header), 0), 1, len(names)):], in.header)
	return names
}

func (in *inference) checkText(samples []sample) error {
	names := in.columnNames()
	for _, name := range in.options.Text {
		if !slices.Contains(names, name) {
			return samples[0].place(flawAt(0, fault.Argument, "`text` names %q, but the columns are %s", name, strings.Join(names, ", ")))
		}
	}
	return nil
}
