package rows

import (
	"bytes"
	"regexp"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// spaces is the separator that stands for runs of spaces and tabs.
const spaces = " "

type cell struct {
	text []byte
	at   int // index in the record
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }
func isDigit(b byte) bool { return b-'0' < 10 }

func words(line []byte) []cell {
	var cells []cell
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && !isBlank(line[i]) {
			i++
		}
		if i > start {
			cells = append(cells, cell{line[start:i], start})
		}
	}
	return cells
}

// split cuts a record into cells. Between spaces a quote is ordinary text,
// since embeddings have it as a word.
func split(line []byte, sep string) ([]cell, *flaw) {
	if sep == spaces {
		return words(line), nil
	}
	var cells []cell
	separator := []byte(sep)
	pastBlanks := func(i int) int {
		for i < len(line) && isBlank(line[i]) && !bytes.HasPrefix(line[i:], separator) {
			i++
		}
		return i
	}
	for i := 0; i <= len(line); i += len(sep) {
		i = pastBlanks(i)
		if i == len(line) || line[i] != '"' {
			text, _, _ := bytes.Cut(line[i:], separator)
			cells = append(cells, cell{bytes.TrimRight(text, " \t"), i})
			i += len(text)
			continue
		}
		text, n := unquote(line[i:])
		if n == 0 {
			return nil, flawAt(i, fault.Format, "this quote is not closed on its line; close it, or take the line break out of the cell")
		}
		cells = append(cells, cell{text, i})
		if i = pastBlanks(i + n); i < len(line) && !bytes.HasPrefix(line[i:], separator) {
			return nil, flawAt(i, fault.Format, "text follows a closing quote; write a quote inside a quoted cell twice")
		}
	}
	return cells, nil
}

// unquote reads the quoted cell that begins s; n is 0 if it is never closed.
func unquote(s []byte) (text []byte, n int) {
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			if i++; i == len(s) || s[i] != '"' {
				return text, i
			}
		}
		text = append(text, s[i])
	}
	return nil, 0
}

func isNumber(s []byte, decimal byte) bool {
	_, n := floats.Token64(s, decimal)
	return n > 0 && n == len(s)
}

var (
	groupedWithPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d\d)*,\d{3}|(,\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(\.\d+)?$`)
	groupedWithComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(,\d+)?$`)
)

// isGrouped reports whether s is a number with thousands separators.
func isGrouped(s []byte, decimal byte) bool {
	if len(s) < len("1,000") || !isDigit(s[len(s)-1]) {
		return false
	}
	if decimal == ',' {
		return groupedWithComma.Match(s)
	}
	return groupedWithPoint.Match(s)
}

func ungroup(s []byte, decimal byte) []byte {
	var plain []byte
	for _, b := range s {
		if isDigit(b) || b == decimal || b == '-' {
			plain = append(plain, b)
		}
	}
	return plain
}

// isNumeric reports whether s is a number in any locale.
func isNumeric(s []byte) bool {
	s = bytes.Trim(s, " \t")
	return isNumber(s, '.') || isNumber(s, ',') && s[len(s)-1] != ',' && s[0] != ',' ||
		isGrouped(s, '.') || isGrouped(s, ',')
}

// resemblesNumber reports whether s is a number or what damage leaves of one.
func resemblesNumber(s []byte) bool {
	digits := 0
	for _, b := range s {
		if isDigit(b) {
			digits++
		}
	}
	_, n := floats.Token64(s, '.')
	return isNumeric(s) || digits > 0 && (n > 0 && 3*digits >= len(s) && len(s)-digits < 6 || 2*digits > len(s) && !isName(s))
}

// isName picks out column names such as x10 and V123.
func isName(s []byte) bool {
	return len(s) > 0 && (s[0]|0x20)-'a' < 26 && !bytes.ContainsAny(s, ".,")
}

// isNumberRun reports whether s is several numbers with spaces between, which
// shows that the line was cut at the wrong separator.
func isNumberRun(s []byte) bool {
	parts := words(s)
	return len(parts) > 1 && countNumeric(parts) == len(parts) && !isNumeric(s)
}

func countNumeric(cells []cell) int {
	n := 0
	for _, c := range cells {
		if isNumeric(c.text) {
			n++
		}
	}
	return n
}
