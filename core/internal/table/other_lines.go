package table

import (
	"bytes"
	"slices"
)

// This file recognises the lines among the rows that are not rows: comments, and the top of a second file.

const byteOrderMark = "\ufeff"

// HasCommentMark reports whether a line begins as a comment does.
func (t *Table) HasCommentMark(line []byte) bool {
	return t.Comment != "" && bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(t.Comment))
}

// Ignores reports whether a line is blank, only separators, a comment or the header again.
func (t *Table) Ignores(line []byte) bool {
	if t.repeatsHeader(line) {
		return true
	}
	line = t.withoutByteOrderMark(line)
	marked := t.HasCommentMark(line)
	if !marked && len(line) > 0 && !isBlank(line[0]) && line[0] != '"' && line[0] != t.Sep[0] {
		return false // known without cutting a line that may be very wide
	}
	cells, bad := t.split(line)
	if !marked {
		onlyCell := len(cells) == 1 && cells[0].quoted && len(t.Text) == 1 // as pandas writes a missing value
		return bad == nil && !slices.ContainsFunc(cells, isFilled) && !onlyCell
	}
	if t.strictComment || bad != nil {
		return true
	}
	cells = t.dropTrailing(cells)
	if !t.IsText(0) {
		// A spreadsheet's #N/A or #DIV/0! stands where a number should.
		first := cells[0].text
		rest := bytes.TrimPrefix(first, []byte(t.Comment))
		commentedOut := len(rest) > 0 && (isBlank(rest[0]) || isNumeric(rest))
		return !t.IsMissing(first) &&
			(commentedOut || t.Sep == Spaces || len(cells) != len(t.Text) || countNumeric(cells) == 0)
	}
	numbers := countNumeric(cells[1:])
	if len(cells) == len(t.Text) && t.Fits(line) {
		return false
	}
	if t.beginsWithTag(line) &&
		(t.tagged || t.Sep != Spaces && len(cells) == len(t.Text) && t.hasDamagedNumbersOnly(cells)) {
		return false
	}
	damagedRow := numbers > 0 && len(cells) == len(t.Text) && 2*numbers >= t.Width() ||
		numbers == len(cells)-1 && (numbers > 1 || numbers == 1 && t.Ragged)
	return !damagedRow
}

// beginsWithTag reports whether a comment mark runs on into a word, as in a hashtag or a colour.
func (t *Table) beginsWithTag(line []byte) bool {
	rest, marked := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(t.Comment))
	return marked && t.Comment != "" && len(rest) > 0 && !isBlank(rest[0]) &&
		!bytes.HasPrefix(rest, []byte(t.Comment))
}

func (t *Table) hasDamagedNumbersOnly(cells []cell) bool {
	for i, c := range cells {
		if !t.IsText(i) && !t.IsMissing(c.text) && !isPlaceholder(c.text) &&
			(!resemblesNumber(c.text) || heading().Match(c.text)) {
			return false
		}
	}
	return true
}

// MayNotBeRow is a cheap test of whether a line could be a comment, a repeated header or a note, even if it parses as a
// row. The fast parser leaves such a line to the slow one.
func (t *Table) MayNotBeRow(line []byte) bool {
	return t.Comment != "" && (line[0] == t.Comment[0] || isBlank(line[0])) && t.HasCommentMark(line) ||
		string(line) == t.headerLine || line[0] == byteOrderMark[0] && bytes.HasPrefix(line, []byte(byteOrderMark)) ||
		OpensNote(line)
}

// withoutByteOrderMark drops the mark that begins the second of two joined files, unless it may be a token.
func (t *Table) withoutByteOrderMark(line []byte) []byte {
	if t.Sep == Spaces && t.IsText(0) && !t.QuotedWords {
		return line
	}
	return bytes.TrimPrefix(line, []byte(byteOrderMark))
}

func (t *Table) repeatsHeader(line []byte) bool {
	return t.headerLine != "" && string(bytes.TrimPrefix(line, []byte(byteOrderMark))) == t.headerLine
}

// RepeatsTitle reports whether a line is a title, the names or the units again, as in files that were joined.
func (t *Table) RepeatsTitle(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	cells, _ := t.split(line)
	return slices.Contains(t.above, string(line)) || t.Header && slices.Equal(texts(cells), t.header)
}

// endComment gives the index of a comment mark that follows a blank outside quotes, or -1.
func (t *Table) endComment(line []byte) int {
	mark := []byte(t.Comment)
	if len(mark) == 0 || !bytes.Contains(line, mark) || t.HasCommentMark(line) {
		return -1
	}
	quoted := false
	for i := 1; i < len(line); i++ {
		quoted = quoted != (line[i-1] == '"' && t.quotes() != literal)
		if quoted || !isBlank(line[i-1]) || !bytes.HasPrefix(line[i:], mark) {
			continue
		}
		word := line[i:]
		if end := bytes.IndexAny(word, " \t"+t.Sep); end >= 0 {
			word = word[:end]
		}
		if t.IsMissing(word) || numberErrorText().Match(word) {
			return -1 // a spreadsheet's #N/A or #DIV/0! is a cell
		}
		return i
	}
	return -1
}

// beforeComment returns the text before a comment mark that stands alone. A mark inside a hashtag or a colour
// does not count.
func (t *Table) beforeComment(line []byte) (before []byte, found bool) {
	at := t.endComment(line)
	if at < 0 || line[at-1] == t.Sep[0] && t.Sep != Spaces && !t.tabComments ||
		!t.strictComment && t.beginsWithTag(line[at:]) {
		return line, false
	}
	return bytes.TrimRight(line[:at-1], " "), true
}
