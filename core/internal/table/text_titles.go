package table

import (
	"bytes"
	"slices"
)

// This file finds the titles of a table in which no column of numbers shows where the rows begin.

// findTextTop gives the index of the first line below the titles. A line that could as well be the header or a row
// is not a title, so that a doubtful file is refused for the width of its rows.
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
	for ; top > first; top-- {
		if d.firstFilled(top) == top && d.areTitles(d.head[first:top], d.head[top], width) {
			break
		}
	}
	return top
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

// isPlainHeader reports whether the first line of a well-formed head has nothing of a title about it.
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

// indexOf finds a line in the head by its number.
func (d draft) indexOf(number int) int {
	at, _ := slices.BinarySearchFunc(d.head, number, func(s sample, number int) int { return s.Number - number })
	return at
}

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
