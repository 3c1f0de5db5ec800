package table

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lazy"
)

// This file recognises the lines among the rows that are not rows: comments, the top of a second file, and a
// footer.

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

// MayNotBeRow reports whether a line's start or length suggests that it is not a row, even if it parses as one.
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

// MaxFooterLines is the most lines that may follow the last row.
const MaxFooterLines = 200

var noteOpening = lazy.Regexp(`(?i)^[\s"]*((data )?sources?\s*:|notes?\s*:|footnotes?\b|copyright\b|©|` +
	`\*+ ?\pL|\(\d+ rows?( affected)?\)|\d+ rows? (selected|in set)|(generated|downloaded|exported) (on|at|by|from)\b)`)

// BeginsFooter reports whether a line that is not a row may be the first of some notes below the table.
func (t *Table) BeginsFooter(line []byte, afterGap bool) bool {
	if t.Ragged || t.Count >= 0 {
		return false
	}
	cells, _ := t.split(line)
	wordCount, otherWidth := len(words(line)), countIf(cells, isFilled) != len(t.Text)
	switch {
	case noteOpening().Match(line):
		return true
	case !t.ContinuesFooter(line):
		return false
	case t.IsText(0): // a few words may be a row that has lost its numbers
		return afterGap && wordCount > 1 && otherWidth
	case afterGap:
		return otherWidth || wordCount > len(cells)
	default:
		return otherWidth && wordCount > 2
	}
}

// OpensNote recognises the few notes that begin a footer after a gap even if they parse as a row, as "Source:
// us,," does.
func OpensNote(line []byte) bool {
	if len(line) < len("Note:") || line[0] != 'S' && line[0] != 'N' && line[0] != '"' {
		return false
	}
	word, _, found := bytes.Cut(bytes.TrimPrefix(line[:min(len(line), len(`"Sources:`))], []byte(`"`)), []byte(":"))
	word = bytes.TrimSuffix(word, []byte("s"))
	return found && (string(word) == "Source" || string(word) == "Note")
}

// ContinuesFooter reports whether a line is nothing like a row, even a damaged one.
func (t *Table) ContinuesFooter(line []byte) bool {
	cells, _ := t.split(line)
	switch numbers := countNumeric(cells); {
	case numbers == 0 || noteOpening().Match(line):
		return true
	case t.Fits(line) || isNumeric(cells[0].text) && t.Sep != Spaces:
		return false
	case t.Sep == Spaces:
		return len(cells)-numbers > max(numbers, len(t.Text)-t.Width()+1)
	default:
		return numbers == 1 && len(cells) != len(t.Text) && len(words(line)) > len(cells)+1
	}
}

// FooterDoubt is the doubt about a footer that begins with this line.
func FooterDoubt(l Line) string {
	return fmt.Sprintf("the lines from %s to the end were taken for a footer and left out; "+
		"if they are rows, mend them, and if not, set `comment` to what begins them", fault.Quote(l.Text))
}
