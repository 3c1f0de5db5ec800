package table

import (
	"bytes"

	"github.com/sennit/sennit/core/fault"
)

// Spaces is the separator that stands for runs of spaces and tabs.
const Spaces = " "

type cell struct {
	text   []byte
	at     int // index in the record
	quoted bool
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }
func isDigit(b byte) bool { return b-'0' < 10 }

// estimateCells estimates how many cells a line has, so that their list need not grow.
func estimateCells(line []byte, sep string) []cell {
	const most = 1 << 18 // the separators may all be padding, or inside quotes
	return make([]cell, 0, min(bytes.Count(line, []byte(sep))+1, most))
}

func words(line []byte) []cell {
	cells := estimateCells(line, Spaces)
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && !isBlank(line[i]) {
			i++
		}
		if i > start {
			cells = append(cells, cell{text: line[start:i], at: start})
		}
	}
	return cells
}

// split cuts a record into cells. On an error it also returns the cells before it.
func (t *Table) split(line []byte) ([]cell, *LineError) {
	if t.IsTooWide(line) {
		return nil, &LineError{Err: TooManyCells()}
	}
	if t.Sep != Spaces {
		return splitAt(line, t.Sep)
	}
	if !t.QuotedWords {
		return words(line), nil
	}
	cells := estimateCells(line, Spaces)
	for i := 0; i < len(line); i++ {
		if isBlank(line[i]) {
			continue
		}
		text, n := line[i:], bytes.IndexAny(line[i:], " \t")
		if line[i] == '"' {
			text, n = unquote(text)
			if n == 0 || i+n < len(line) && !isBlank(line[i+n]) {
				return cells, ErrorAt(i, fault.Format,
					"this quote does not enclose a cell; write a quote inside a quoted cell twice")
			}
		} else if n < 0 {
			n = len(text)
		} else {
			text = text[:n]
		}
		cells = append(cells, cell{text, i, line[i] == '"'})
		i += n
	}
	return cells, nil
}

func splitAt(line []byte, sep string) ([]cell, *LineError) {
	cells := estimateCells(line, sep)
	separator := []byte(sep)
	pastBlanks := func(i int) int {
		for i < len(line) && isBlank(line[i]) && !bytes.HasPrefix(line[i:], separator) {
			i++
		}
		return i
	}
	for i := 0; i <= len(line); i += len(sep) {
		i = pastBlanks(i)
		if i == len(line) || line[i] != '"' || sep == "\t" && beginsWithQuotation(line[i:]) {
			text, _, _ := bytes.Cut(line[i:], separator)
			cells = append(cells, cell{text: bytes.TrimRight(text, " \t"), at: i})
			i += len(text)
			continue
		}
		text, n := unquote(line[i:])
		if n == 0 {
			bad := ErrorAt(i, fault.Format,
				"this quote is never closed; close it, or write a cell that is one quote as four")
			bad.unclosed = true
			return cells, bad
		}
		cells = append(cells, cell{text, i, true})
		i = pastBlanks(i + n)
		if i < len(line) && !bytes.HasPrefix(line[i:], separator) {
			return cells, ErrorAt(i, fault.Format,
				"text follows a closing quote; write a quote inside a quoted cell twice")
		}
	}
	return cells, nil
}

// beginsWithQuotation recognises a cell such as `"Hi" he said`. Many programs write such cells, since they never
// quote between tabs.
func beginsWithQuotation(rest []byte) bool {
	text, _, _ := bytes.Cut(rest, []byte("\t"))
	inside, n := unquote(text)
	return n > 0 && n < len(bytes.TrimRight(text, " ")) && bytes.IndexByte(inside, '\n') < 0
}

func isFilled(c cell) bool { return len(c.text) > 0 }

func countIf[T any](list []T, test func(T) bool) int {
	n := 0
	for _, item := range list {
		if test(item) {
			n++
		}
	}
	return n
}

// unquote reads the quoted cell that begins s; n is 0 if it is never closed.
func unquote(s []byte) (text []byte, n int) {
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			i++
			if i == len(s) || s[i] != '"' {
				return text, i
			}
		}
		text = append(text, s[i])
	}
	return nil, 0
}

func texts(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = string(c.text)
	}
	return all
}
