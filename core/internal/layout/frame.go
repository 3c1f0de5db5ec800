package layout

import (
	"cmp"
	"slices"
)

// Framing is where a table of any cells begins, and what separates them.
type Framing struct {
	Sep  string // Spaces stands for runs of spaces and tabs
	Skip int    // how many lines come before the table
}

// Frame finds the separator and the titles of a table that may be all text. head is the first lines of the
// file, from its very first, without their ends. Of the options it heeds Lines, Sep, Skip and Comment.
// A table of one column gets a comma.
func Frame(head [][]byte, o Options) Framing {
	source := make([]Line, len(head))
	for i, text := range head {
		source[i] = Line{Text: text, Number: i + 1}
	}
	d := newDraft(source, false, &o)
	if len(d.source) > 0 && separatorHint(d.source[0].Text) != "" {
		d.Sep, d.first = cmp.Or(d.Sep, separatorHint(d.source[0].Text)), 1
	}
	if d.Sep == "" {
		d.Sep = d.evenestSeparator()
	}
	if o.Skip != nil {
		return Framing{d.Sep, *o.Skip + d.first}
	}
	d = findQuotedWords(d.cutAt(d.Sep)).withJoinedLines()
	if top := d.tableTop(); top > 0 {
		last := d.head[top-1]
		return Framing{d.Sep, last.Number + len(last.more)}
	}
	return Framing{d.Sep, 0}
}

// evenestSeparator takes the delimiter that cuts the most lines alike. Spaces must line up numbers to count.
func (d draft) evenestSeparator() string {
	winner, best, bestShare := "", 0, 0.0
	for _, sep := range delimiters {
		if !d.mentions(sep) {
			continue
		}
		rival := d.cutAt(sep).withJoinedLines()
		_, alike, lines := rival.commonWidth()
		topIsCut := len(rival.head) > 0 && len(rival.head[0].cells) > 1
		// Shares are compared, as a wrong separator fails to join the lines of a quoted cell and so has more.
		share := float64(alike) / float64(max(lines, 1))
		if share > bestShare && (share > 0.5 || topIsCut) {
			winner, best, bestShare = sep, alike, share
		}
	}
	spaced := findQuotedWords(d.cutAt(Spaces))
	width, alike, lines := spaced.commonWidth()
	topFits := slices.ContainsFunc(spaced.head, func(s sample) bool { return !s.numeric && len(s.cells) == width }) ||
		alike == lines
	if alike > best && topFits && 4*alike >= 3*lines && 2*len(spaced.rows) >= lines && (best == 0 || winner == ",") &&
		(best == 0 || electSeparator(d).Sep == Spaces) {
		return Spaces
	}
	return cmp.Or(winner, ",")
}

// tableTop passes over blank lines, comments, lines of one cell above a wider table, and narrower lines that a
// gap sets apart. Any other line may be the header, and is left for the reader to take or refuse.
func (d draft) tableTop() int {
	width, alike, lines := d.commonWidth()
	if 2*alike <= lines && d.options.Sep == "" {
		width = 1 // the separator is part of a few cells
	}
	top := d.first
	for i := d.first; i < len(d.head); i++ {
		s := d.head[i]
		filled := countIf(s.cells, isFilled)
		comment := d.HasCommentMark(s.Text) && (d.strictComment || width > 1 && len(s.cells) != width)
		padded := filled == 1 && isFilled(s.cells[0]) && width > 2
		switch {
		case filled == 0 && i+1 < len(d.head):
			top = i + 1
		case comment || width > 1 && (len(s.cells) == 1 || padded) && i+1 < len(d.head):
			if top == i {
				top++
			}
		case len(s.cells) >= width && (d.Sep != Spaces || len(s.cells) == width):
			return top
		}
	}
	return top
}
