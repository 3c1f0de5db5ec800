package table

import (
	"bytes"
	"fmt"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// MaxFooterLines is the most lines that may follow the last row.
const MaxFooterLines = 200

var noteOpening = textutil.LazyRegexp(`(?i)^[\s"]*((data )?sources?\s*:|notes?\s*:|footnotes?\b|copyright\b|©|` +
	`\*+ ?\pL|\(\d+ rows?( affected)?\)|\d+ rows? (selected|in set)|(generated|downloaded|exported) (on|at|by|from)\b)`)

// beginsFooter reports whether a line that is not a row may be the first of some notes below the table.
func (t *Table) beginsFooter(line []byte, afterGap bool) bool {
	if t.Ragged || t.Count >= 0 {
		return false
	}
	cells, _ := t.split(line)
	wordCount, otherWidth := len(words(line)), countIf(cells, isFilled) != len(t.Text)
	switch {
	case noteOpening().Match(line):
		return true
	case !t.continuesFooter(line):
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

// continuesFooter reports whether a line is nothing like a row, even a damaged one.
func (t *Table) continuesFooter(line []byte) bool {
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
