package table

import (
	"cmp"
	"slices"
)

// FindSeparator finds the separator of a table that may be all text. head is the first lines of the file, from its
// very first, without their ends. Of the options it uses Lines, Sep and Comment. A table of one column gets a comma.
func FindSeparator(head [][]byte, o Options) string {
	source := make([]Line, len(head))
	for i, text := range head {
		source[i] = Line{Text: text, Number: i + 1}
	}
	d := newDraft(source, false, &o)
	if len(d.source) > 0 && separatorHint(d.source[0].Text) != "" {
		d.Sep, d.first = cmp.Or(d.Sep, separatorHint(d.source[0].Text)), 1
	}
	if d.Sep == "" {
		d.Sep = d.mostConsistentSeparator()
	}
	return d.Sep
}

// mostConsistentSeparator returns the delimiter that cuts the most lines into equally many cells. Spaces count only if
// they line up numbers.
func (d draft) mostConsistentSeparator() string {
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
		(best == 0 || chooseSeparator(d).Sep == Spaces) {
		return Spaces
	}
	return cmp.Or(winner, ",")
}
