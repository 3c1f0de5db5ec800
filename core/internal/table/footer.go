package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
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

// FooterWarning returns the warning about a footer that begins with this line.
func FooterWarning(l Line) string {
	return fmt.Sprintf("the lines from %s to the end were taken for a footer and left out; "+
		"if they are rows, mend them, and if not, set `comment` to what begins them", fault.Quote(l.Text))
}

// Tail is what stands between some line and the end of the file. Blank lines and comments do not count.
type Tail struct {
	Ended bool // the end is within reach; if not, the counts mean nothing
	Lines int
	Rows  int // the lines, good or damaged, above any notes that end the file
}

// Reach says how far to look for the end of the file, besides any notes.
type Reach struct {
	Rows, Bytes int
	AfterGap    bool // a blank line has come since the last row
}

// lineOverhead is roughly the memory that a held line takes besides its text.
const lineOverhead = 160

func (t *Table) tailOf(rest iter.Seq2[Line, error], reach Reach) (tail Tail) {
	inNotes, otherBytes := false, 0
	for line, err := range rest {
		if tail.Ended = errors.Is(err, io.EOF); err != nil {
			break
		}
		switch text := line.Text; {
		case t.Ignores(text):
			reach.AfterGap = reach.AfterGap || !t.HasCommentMark(text)
			otherBytes += len(text) + lineOverhead
		case inNotes && t.continuesFooter(text),
			t.beginsFooter(text, reach.AfterGap) && (reach.AfterGap && OpensNote(text) || !t.Fits(text)):
			tail.Lines, inNotes, otherBytes = tail.Lines+1, true, otherBytes+len(text)
		default:
			tail.Lines, inNotes, reach.AfterGap = tail.Lines+1, false, false
			tail.Rows, reach.Bytes = tail.Lines, reach.Bytes-len(text)-lineOverhead
		}
		if tail.Rows > reach.Rows || reach.Bytes < 0 || tail.Lines-tail.Rows > MaxFooterLines || otherBytes > HeadBytes {
			break
		}
	}
	return tail
}

// Tail looks for the end of the file from the cursor's row on, even past the end of a shard. InOrder must be set.
func (c *Cursor) Tail(t *Table, row Line, reach Reach) Tail {
	taken := 0
	defer func() { c.putBack(taken) }()
	return t.tailOf(func(yield func(Line, error) bool) {
		for line, err := row, error(nil); yield(line, err); {
			if line, err = c.More(); err == nil {
				taken++
			} else if errors.Is(err, io.EOF) {
				c.afterShard(yield)
				return
			}
		}
	}, reach)
}

// onlyNotesFollow reports whether the file ends with notes, from the cursor's line on.
func (c *Cursor) onlyNotesFollow(t *Table) bool {
	return c.Tail(t, c.Line(), Reach{AfterGap: true}).Ended
}

// Tail looks for the end of the file once Next has given io.EOF. Only a shard can have anything before it.
func (p *Pipeline[B]) Tail(t *Table, reach Reach) Tail { return t.tailOf(p.afterShard, reach) }

// afterShard yields the lines that follow a shard, and then an error. The source must have ended.
func (p *Pipeline[B]) afterShard(yield func(Line, error) bool) {
	o := p.options
	if o.Range == nil || o.Range.Stop < 0 {
		yield(Line{}, io.EOF)
		return
	}
	o.Range = &linereader.Range{Start: o.Range.Stop, Stop: -1}
	rest, err := linereader.NewReader(&p.gate, o)
	if err != nil {
		yield(Line{}, err)
		return
	}
	defer rest.Close()
	for {
		if text, err := rest.Next(); !yield(Line{Text: text}, err) || err != nil {
			return
		}
	}
}

// WithoutFooter drops the last lines of a whole file, so that a footer has no say in the layout.
func WithoutFooter(file []Line, count int, comment *string) []Line {
	t := Table{Sep: ",", Comment: *cmp.Or(comment, new("#"))}
	for ; count > 0 && len(file) > 0; file = file[:len(file)-1] {
		if !t.Ignores(file[len(file)-1].Text) {
			count--
		}
	}
	return file
}
