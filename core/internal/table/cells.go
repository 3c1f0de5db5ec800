package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// Spaces is the separator that stands for runs of spaces and tabs.
const Spaces = " "

type cell struct {
	text   []byte
	at     int // index in the record
	quoted bool
}

// quoting says what a quote at the start of a cell means.
type quoting uint8

const (
	doubled     quoting = iota // it opens the cell, inside which a quote is written twice, as in RFC 4180
	backslashed                // the same, but a backslash may stand before a quote or a backslash inside the cell
	literal                    // it is an ordinary character
)

func isBlank(b byte) bool { return b == ' ' || b == '\t' }
func isDigit(b byte) bool { return b-'0' < 10 }

func trimBlanks(s []byte) []byte {
	for len(s) > 0 && isBlank(s[0]) {
		s = s[1:]
	}
	for len(s) > 0 && isBlank(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func (t *Table) quotes() quoting {
	if t.Sep == Spaces && !t.QuotedWords {
		return literal
	}
	return t.quoting
}

// HasStandardQuotes reports whether a cell between two quotes, with none inside, is just the text between them.
func (t *Table) HasStandardQuotes() bool { return t.quotes() == doubled }

func words(line []byte) []cell {
	cells, _, _ := (&Table{Sep: Spaces}).cutCells(line, nil, literal)
	return cells
}

func (t *Table) split(line []byte) ([]cell, *LineError) {
	cells, open, bad := t.splitInto(line, nil)
	if open >= 0 && !t.mayBeStray(line, open) {
		bad = neverClosed(open)
	}
	return cells, bad
}

// splitInto cuts a record into cells, in the memory of an old list. On an error it also returns the cells before it.
func (t *Table) splitInto(line []byte, old []cell) (cells []cell, open int, bad *LineError) {
	if t.IsTooWide(line) {
		return nil, -1, tooManyCells()
	}
	cells, open, bad = t.cutCells(line, old, t.quotes())
	switch {
	case bad != nil && t.quotes() == doubled && bytes.Contains(line, []byte(`\"`)): // first seen past the head
		if other, open, failed := t.cutCells(line, nil, backslashed); failed == nil && open < 0 {
			return other, open, nil
		}
	case len(cells) < t.usualCells && t.Sep == "\t" && t.isRowOfLiteralQuotes(line):
		cells, _, bad = t.cutCells(line, cells, literal)
	}
	return cells, open, bad
}

// isRowOfLiteralQuotes reports whether a line has the table's width if its quotes are ordinary characters.
func (t *Table) isRowOfLiteralQuotes(line []byte) bool {
	return t.usualCells > 1 && !t.strictQuotes && bytes.Count(line, []byte(t.Sep))+1 == t.usualCells &&
		!bytes.ContainsAny(line, "\r\n")
}

func (t *Table) cutCells(line []byte, old []cell, quotes quoting) (cells []cell, open int, bad *LineError) {
	if old == nil {
		const most = 1 << 18 // the separators may all be padding, or inside quotes
		old = make([]cell, 0, min(bytes.Count(line, []byte(t.Sep))+1, most))
	}
	cells, _, open, bad = t.walkCells(line, old[:0], quotes, true)
	return cells, open, bad
}

// walkCells splits a line into cells. It counts them up to one more than MaxCells, and appends them if keep is set.
// open is the index of a quote that the line does not close, or -1. Quoting follows RFC 4180
// (https://www.rfc-editor.org/rfc/rfc4180), with one exception.
//
// Many programs never quote between tabs, and none opens a quoted cell after a blank. So in those positions a quote
// that does not enclose a cell is an ordinary character, as in `"Hi" he said`. Elsewhere it is an error.
func (t *Table) walkCells(line []byte, cells []cell, quotes quoting, keep bool) (
	_ []cell, count, open int, bad *LineError,
) {
	open = -1
	for start := 0; start <= len(line) && count <= MaxCells; start, count = start+len(t.Sep), count+1 {
		if !keep {
			cells = cells[:0]
		}
		i := t.pastBlanks(line, start)
		if i == len(line) && t.Sep == Spaces {
			break
		}
		if i < len(line) && line[i] == '"' && quotes != literal {
			length := closingQuote(line[i+1:], quotes)
			after, ends := t.endsCell(line, i+length+len(`""`))
			if length >= 0 && ends {
				cells, start = append(cells, cell{unescape(line[i+1:i+1+length], quotes), i, true}), after
				continue
			}
			if length < 0 && open < 0 {
				open = i
			}
			switch {
			case t.mayBeStray(line, i):
			case length < 0:
				return cells, count, open, nil
			default:
				return cells, count, open, errorAt(after, fault.Format, "text follows a closing quote; "+
					"write a quote inside a quoted cell twice, or set `quote` to false")
			}
		}
		end := t.cellEnd(line, i)
		c := cell{text: line[start:end], at: i}
		if !t.exact || t.Sep == Spaces {
			c.text = trimBlanks(c.text)
		}
		cells, start = append(cells, c), end
	}
	return cells, count, open, nil
}

// mayBeStray reports whether the quote at an index is in a position where programs write one as plain text.
func (t *Table) mayBeStray(line []byte, at int) bool {
	padded := t.Sep != Spaces && at > 0 && isBlank(line[at-1]) && !bytes.HasSuffix(line[:at], []byte(t.Sep))
	return !t.strictQuotes && (t.Sep == "\t" || padded)
}

func neverClosed(at int) *LineError {
	return errorAt(at, fault.Format,
		"this quote is never closed; close it, write a cell that is one quote as four, or set `quote` to false")
}

func (t *Table) pastBlanks(line []byte, i int) int {
	for i < len(line) && isBlank(line[i]) && (t.Sep == Spaces || !bytes.HasPrefix(line[i:], []byte(t.Sep))) {
		i++
	}
	return i
}

// cellEnd gives the index of the next separator, or the length of the line.
func (t *Table) cellEnd(line []byte, i int) int {
	if t.Sep == Spaces {
		for i < len(line) && !isBlank(line[i]) {
			i++
		}
		return i
	}
	length := bytes.IndexByte(line[i:], t.Sep[0])
	if len(t.Sep) > 1 {
		length = bytes.Index(line[i:], []byte(t.Sep))
	}
	if length < 0 {
		return len(line)
	}
	return i + length
}

// endsCell passes over the blanks from an index, and reports whether a separator or the end of the line is there.
func (t *Table) endsCell(line []byte, i int) (after int, ends bool) {
	if t.Sep == Spaces {
		return i, i >= len(line) || isBlank(line[i])
	}
	i = t.pastBlanks(line, i)
	return i, i >= len(line) || bytes.HasPrefix(line[i:], []byte(t.Sep))
}

// CutQuoted gives the text of the cell whose opening quote stands before rest, and the index of its closing one, or -1.
func CutQuoted(rest []byte) (text []byte, closing int) {
	closing = bytes.IndexByte(rest, '"')
	if closing >= 0 && (closing+1 == len(rest) || rest[closing+1] != '"') {
		return rest[:closing], closing
	}
	closing = closingQuote(rest, doubled)
	return unescape(rest[:max(closing, 0)], doubled), closing
}

// closingQuote gives the index of the first quote that is not escaped, or -1.
func closingQuote(inside []byte, quotes quoting) int {
	for i := 0; ; i += len(`""`) {
		length := bytes.IndexByte(inside[min(i, len(inside)):], '"')
		if length < 0 {
			return -1
		}
		before := inside[i : i+length]
		if i += length; quotes == backslashed && (length-len(bytes.TrimRight(before, `\`)))%2 == 1 {
			i--
		} else if i+1 == len(inside) || inside[i+1] != '"' {
			return i
		}
	}
}

// unescape gives the text of a quoted cell, which is a part of the line unless it has an escape.
func unescape(inside []byte, quotes quoting) []byte {
	if bytes.IndexByte(inside, '"') < 0 && (quotes != backslashed || bytes.IndexByte(inside, '\\') < 0) {
		return inside
	}
	text := make([]byte, 0, len(inside))
	for i := 0; i < len(inside); i++ {
		if b := inside[i]; i+1 < len(inside) &&
			(b == '"' || b == '\\' && quotes == backslashed && (inside[i+1] == '"' || inside[i+1] == '\\')) {
			i++
		}
		text = append(text, inside[i])
	}
	return text
}

func isFilled(c cell) bool { return len(c.text) > 0 }
func isQuoted(c cell) bool { return c.quoted }

func countIf[T any](list []T, test func(T) bool) int {
	n := 0
	for _, item := range list {
		if test(item) {
			n++
		}
	}
	return n
}

func texts(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = string(c.text)
	}
	return all
}

// MaxCells bounds the cells of one row. Each takes dozens of bytes to read, however short its text.
const MaxCells = 2_000_000

func tooManyCells() *LineError {
	return errorAt(0, fault.Format, "the row has more than %d cells; check the file's line ends and the option `sep`",
		MaxCells)
}

// IsTooWide reports whether a line has more than MaxCells, without keeping them.
func (t *Table) IsTooWide(line []byte) bool {
	if len(line) < MaxCells {
		return false
	}
	_, count, _, bad := t.walkCells(line, nil, t.quotes(), false)
	if bad != nil || t.Sep == "\t" { // quotes that may be escaped or stray are not trusted to hide separators
		_, count, _, _ = t.walkCells(line, nil, literal, false)
	}
	return count > MaxCells
}

// checkWidth refuses a line that is too wide. While sep is empty, any separator that could be chosen counts.
func (l Line) checkWidth(sep string) error {
	if len(l.Text) < MaxCells {
		return nil
	}
	isAbsent := func(s string) bool { return !bytes.Contains(l.Text, []byte(s)) }
	rivals := slices.DeleteFunc(slices.Clone(delimiters), isAbsent)
	if sep != "" || len(rivals) == 0 {
		rivals = []string{cmp.Or(sep, Spaces)}
	}
	wide := countIf(rivals, func(s string) bool { return (&Table{Sep: s, QuotedWords: true}).IsTooWide(l.Text) })
	// In a line with quotes, a wrong delimiter may count what is inside a quoted cell, so all of them must agree.
	if wide == len(rivals) || wide > 0 && bytes.IndexByte(l.Text, '"') < 0 {
		return l.Locate(tooManyCells())
	}
	return nil
}
