package table

import (
	"bytes"
	"slices"
)

// usualWidth returns the most common number of columns. A tie goes to the width of the line above the rows, or
// else to the earliest. Between spaces, lines that differ only in the words of their label count as equally
// wide.
func (d draft) usualWidth() int {
	samples := d.rows
	votes, width := map[int]int{}, map[int]int{}
	var order []int
	for _, s := range samples {
		shape := len(s.cells)
		if d.Sep == Spaces {
			shape -= 1 + slices.IndexFunc(s.cells[1:], func(c cell) bool {
				return isNumeric(c.text) || d.IsMissing(c.text)
			})
			if !isNumeric(s.cells[0].text) {
				shape = -shape
			}
		}
		votes[shape]++
		if votes[shape] == 1 {
			order, width[shape] = append(order, shape), len(s.cells)
		}
		width[shape] = min(width[shape], len(s.cells))
	}
	total, best := map[int]int{}, 0
	for _, shape := range order {
		total[width[shape]] += votes[shape]
	}
	above := 0
	for _, rec := range d.head {
		if len(samples) > 0 && rec.Number < samples[0].Number && len(rec.Text) > 0 {
			above = len(rec.cells)
		}
	}
	for _, shape := range order {
		if w := width[shape]; total[w] > total[best] || total[w] == total[best] && w == above {
			best = width[shape]
		}
	}
	return best
}

// tableWidth is the usual width, unless a header and the row below it agree on another and no second header follows.
func (d draft) tableWidth() int {
	usual, first := d.usualWidth(), d.rows[0]
	at := slices.IndexFunc(d.head, func(s sample) bool { return s.Number == first.Number })
	if d.Sep == Spaces || d.Ragged || at == 0 || len(first.cells) == usual {
		return usual
	}
	above := d.head[at-1]
	if above.numeric || d.HasCommentMark(above.Text) || len(first.cells) < 2 ||
		len(above.cells) != len(first.cells) || countIf(above.cells, isFilled) != len(first.cells) {
		return usual
	}
	for _, s := range d.head[at:] {
		if !s.numeric || len(s.cells) == usual && usual > len(first.cells) && !isFilled(s.cells[usual-1]) {
			break
		}
		if len(s.cells) == usual {
			return len(first.cells)
		}
	}
	return usual
}

// findColumns decides how many columns there are, and which are text.
func findColumns(d draft) draft {
	d.Text = slices.Clone(d.Text)
	if d.Count < 0 && len(d.rows) > 0 {
		d = voteOnColumns(d)
	}
	for i := 0; d.options.LabelColumns != nil && i < len(d.Text); i++ {
		d.Text[i] = slices.Contains(d.options.LabelColumns, i)
	}
	if d.Count >= 0 {
		d.Text[0] = true
	} else if d.options.Label != nil && len(d.Text) > 0 {
		d.Text[0] = *d.options.Label
	}
	d.fixed = slices.Repeat([]bool{d.options.LabelColumns != nil}, len(d.Text))
	if len(d.Text) > 0 && (d.options.Label != nil || d.Count >= 0) {
		d.fixed[0] = true
	}
	if d.options.Label != nil && len(d.integers) > 0 {
		d.integers = slices.Concat([]bool{false}, d.integers[1:])
	}
	for _, name := range d.options.Text {
		for _, column := range d.columnsNamed(name) {
			d.Text[column], d.fixed[column] = true, true
		}
	}
	return d
}

func voteOnColumns(d draft) draft {
	width := d.tableWidth()
	used, voters := d.usedWidth(width), d.rows
	if !d.Ragged {
		voters = d.aligned(width)
	}
	d.TrailingSep = used < width
	d.bareExponents = d.Sep == Spaces || slices.ContainsFunc(voters, func(s sample) bool {
		return slices.ContainsFunc(s.cells, func(c cell) bool { return hasSignedExponent(c.text) })
	})
	d.bareNumbers = slices.ContainsFunc(voters, hasBareNumber) && !slices.ContainsFunc(voters, quotesNumbers)
	fortran := showsDoublePrecision(voters)
	d.Text, d.unseen, d.tallies = make([]bool, used), make([]bool, used), make([]tally, used)
	d.integers = make([]bool, used)
	for i := range d.Text {
		d.tallies[i] = d.tallyOf(voters, i, fortran)
		d.integers[i] = !fortran && d.options.LabelColumns == nil && d.tallies[i].wholes == d.tallies[i].numbers
		d.Text[i], d.unseen[i] = d.tallies[i].isText(), d.tallies[i].filled == 0
	}
	d.Text[0] = d.Text[0] || used > 1 && !d.unseen[0] && d.hasRowNames(voters)
	wordsOnly := slices.DeleteFunc(slices.Clone(d.head[d.first:]), func(s sample) bool { return s.numeric })
	d.missingSeen = d.missingWords(slices.Concat(voters, wordsOnly))
	return d
}

func hasSignedExponent(s []byte) bool {
	return bytes.ContainsAny(s, "DdE") && signedExponent().Match(s) && isNumeric(s)
}

func showsDoublePrecision(samples []sample) bool {
	return slices.ContainsFunc(samples, func(s sample) bool {
		return slices.ContainsFunc(s.cells, func(c cell) bool {
			return bytes.ContainsAny(c.text, "Dd") && doublePrecision().Match(c.text)
		})
	})
}

// missingWords lists the words that stand for a number in columns that have numbers.
func (d draft) missingWords(samples []sample) []string {
	const most = 8
	var seen []string
	for _, s := range samples {
		for i, c := range s.cells[:min(len(s.cells), len(d.Text))] {
			stands := d.IsMissing(c.text) || d.tallies[i].placeholders > 0 && placeholder().Match(c.text)
			if stands && (!d.Text[i] || d.tallies[i].numbers > 0) && len(seen) < most &&
				!slices.Contains(seen, string(c.text)) && quotable().Match(c.text) {
				seen = append(seen, string(c.text))
			}
		}
	}
	return seen
}

// aligned keeps the samples whose cells can be matched with columns.
func (d draft) aligned(width int) []sample {
	samples := d.rows
	var kept []sample
	for _, s := range samples {
		extra := len(s.cells) - width
		if extra == 0 || extra > 0 && d.Sep == Spaces && !d.QuotedWords && countNumeric(s.cells[:extra+1]) == 0 {
			s.cells = s.cells[extra:]
			kept = append(kept, s)
		}
	}
	return kept
}

// hasRowNames recognises the row numbers of pandas, which have no name, and of
// R, which are the only numbers in quotes. A row of totals may be among them.
func (d draft) hasRowNames(samples []sample) bool {
	if d.Header && len(d.header) >= len(d.Text) && d.header[0] == "" {
		return slices.Max(d.header) != ""
	}
	bare := false
	for _, s := range samples {
		if c := s.cells[0]; !c.quoted || len(bytes.Trim(c.text, "0123456789")) > 0 && !IsTotalLabel(c.text) {
			return false
		}
		bare = bare || slices.ContainsFunc(s.cells, func(c cell) bool { return !c.quoted && isFilled(c) })
	}
	return bare || d.Header && len(d.header) == len(d.Text)-1
}

// usedWidth returns width less the last columns for which no line has a value or a name. Those come only from
// separators at the end of each line.
func (d draft) usedWidth(width int) int {
	samples := d.rows
	used := 1
	for _, rec := range d.head {
		cells := rec.cells
		if len(cells) > width && len(samples) > 0 && rec.Number < samples[0].Number {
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
