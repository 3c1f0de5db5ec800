package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// Read is the slow and general way to read a row, and the only one that reports errors. Package rows has a fast path
// for ordinary lines.
func Read[T float32 | float64](t *Table, line []byte) (labels []string, values []T, bad *LineError) {
	text := t.withoutByteOrderMark(line)
	labels, values, bad = readCells[T](t, text, nil)
	if bad == nil {
		return labels, values, nil
	}
	// A line that reads whole has no comment, since the mark may be part of its text.
	if at := t.endComment(text); at >= 0 {
		labels, values, bad = readCells[T](t, bytes.TrimRight(text[:at-1], " "), nil)
	}
	if bad != nil {
		bad.At += len(line) - len(text)
	}
	return labels, values, bad
}

// Fits reports whether a line reads as a row.
func (t *Table) Fits(line []byte) bool {
	_, _, bad := Read[float64](t, line)
	return bad == nil
}

// ReadAroundText is Read for a line that has text in columns which were empty in the head, and so were taken for
// numbers. Each such cell becomes NaN, and late has its error under its position among the numeric columns.
func ReadAroundText[T float32 | float64](t *Table, line []byte) (labels []string, values []T, late map[int]*LineError) {
	if !slices.Contains(t.unseen, true) || t.TotalsIn(line) != nil || noteOpening().Match(line) {
		return nil, nil, nil
	}
	late = map[int]*LineError{}
	labels, values, bad := readCells[T](t, line, late)
	if bad != nil {
		return nil, nil, nil
	}
	return labels, values, late
}

func readCells[T float32 | float64](t *Table, line []byte, late map[int]*LineError) (
	labels []string, values []T, bad *LineError,
) {
	cells, bad := t.split(line)
	if bad != nil {
		return nil, nil, bad
	}
	cells = t.joinLabel(line, t.dropTrailing(cells))
	if len(cells) != len(t.Text) && !t.Ragged {
		return nil, nil, t.wrongWidth(line, cells)
	}
	values = make([]T, 0, len(cells))
	_, single := any(values).([]float32)
	for i, c := range cells {
		if t.IsText(i) {
			labels = append(labels, string(c.text))
			continue
		}
		v, bad := t.number(line, c, i, single)
		if bad != nil && late != nil && i < len(t.unseen) && t.unseen[i] && !isNumeric(c.text) &&
			!numberErrorText().Match(c.text) {
			v, late[len(values)] = math.NaN(), bad
		} else if bad != nil {
			return nil, nil, bad
		}
		values = append(values, T(v))
	}
	return labels, values, nil
}

func (t *Table) wrongWidth(line []byte, cells []cell) *LineError {
	at, fix, ragged, more := len(line), "; mend the line", ", or set `ragged` if rows differ in width", ""
	if len(cells) > len(t.Text) {
		at = cells[len(t.Text)].at
	}
	if t.TrailingSep && len(cells) > len(t.Text) {
		fix = ", as the rest were empty and unnamed in the head of the file; name them in a header"
		ragged = ", or set `ragged`"
	} else if t.Sep == "," && !t.Header && len(t.Text) == 2 && len(cells) == 1 && isNumeric(line) {
		more = "; if the file is one column with decimal commas, set `decimal`"
	}
	bad := errorAt(at, fault.Format, "expected %d columns but found %d%s", len(t.Text), len(cells), fix)
	bad.Err.Advise(fault.Ragged, ragged).Message += more
	return bad
}

func (t *Table) dropTrailing(cells []cell) []cell {
	for t.TrailingSep && len(cells) > 1 && (t.Ragged || len(cells) > len(t.Text)) &&
		!isFilled(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// joinLabel makes one cell of a label with spaces in it, such as ". . .". An embedding's token may also
// hold whole numbers, as "route 66" does, or be nothing but a space.
func (t *Table) joinLabel(line []byte, cells []cell) []cell {
	extra := len(cells) - len(t.Text)
	if t.Sep != Spaces || t.QuotedWords || t.Ragged || !t.IsText(0) {
		return cells
	}
	if t.tokens && extra == -1 && len(cells) > 0 && cells[0].at > 0 {
		return append([]cell{{text: line[:cells[0].at-1]}}, cells...)
	}
	if extra <= 0 {
		return cells
	}
	for _, c := range cells[1 : extra+1] {
		if (isNumeric(c.text) || t.IsMissing(c.text)) && (!t.tokens || !isDigits(c.text)) {
			return cells
		}
	}
	start, end := cells[0].at, cells[extra].at+len(cells[extra].text)
	return append([]cell{{text: line[start:end], at: start}}, cells[extra+1:]...)
}

func (t *Table) number(line []byte, c cell, column int, single bool) (float64, *LineError) {
	s := trimBlanks(c.text)
	if t.IsMissing(s) {
		return math.NaN(), nil
	}
	v, n := floats.Token64(s, t.Decimal)
	if n != len(s) {
		s = withPlainMinus(s)
		if hasBareExponent(s) && (t.bareExponents || t.Sep == Spaces || signedExponent().Match(line)) {
			s = withExponentLetter(s)
		}
		if t.Grouping && isGrouped(s, t.Decimal) && (!t.decimalUnsure || bytes.IndexByte(s, ',') < 0) {
			s = ungroup(s, t.Decimal)
		}
		v, n = floats.Token64(s, t.Decimal)
	}
	switch {
	case n != len(s):
		return 0, t.notANumber(c, column)
	case IsRoundedID(s, v):
		return 0, errorAt(c.at, fault.Number, "%s is a whole number that a double would round; if %s holds ids, %s",
			fault.Quote(s), t.column(column), t.asText(column))
	case column < len(t.integers) && t.integers[column] &&
		(codeLetter(s) == 'D' || isCodeWithE(s) || isOverflowingCode(s, v)):
		return 0, t.looksLikeCode(c, column)
	case t.exact && isOverflowingCode(s, v):
		return 0, errorAt(c.at, fault.Number, "%s is too large for a double; if %s holds codes, %s",
			fault.Quote(s), t.column(column), t.asText(column))
	case t.refusesPoints() && isAmbiguousPoint(s):
		return 0, t.ambiguousPointError(c, column)
	case single:
		narrow, _ := floats.Token32(s, t.Decimal)
		return float64(narrow), nil
	}
	return v, nil
}

func (t *Table) notANumber(c cell, column int) *LineError {
	fix := "mend it, or if it marks a missing value, add " + t.missingOption(c.text)
	switch {
	case hasBareExponent(c.text):
		fix = "if it ends in an exponent, write an E before that"
	case isNumeric(c.text):
		fix = "set `decimal` to the mark that the file uses"
	case column < len(t.unseen) && t.unseen[column]:
		fix = "its column was empty in the head of the file, and so taken for numbers: " + fix
	}
	if column < len(t.Text) {
		fix += fmt.Sprintf("; if %s is text, %s", t.column(column), t.asText(column))
	}
	return errorAt(c.at, fault.Number, "%s is not a number; %s", fault.Quote(c.text), fix)
}

func (t *Table) looksLikeCode(c cell, column int) *LineError {
	asNumber := "list the text columns in `label_columns`"
	if t.Width() == len(t.Text) {
		asNumber = "set `label_columns` to an empty list"
	}
	return errorAt(c.at, fault.Number, "%s may be a code or a number with an exponent; if it is a number, "+
		"give its exponent a sign or %s, and if %s is text, %s",
		fault.Quote(c.text), asNumber, t.column(column), t.asText(column))
}

// isOverflowingCode tells whether s, which reads as the infinite v, is more likely a code such as 5E999 than a number.
// The exception is 1e999 and the like, which people write to mean infinity.
func isOverflowingCode(s []byte, v float64) bool {
	return math.IsInf(v, 0) && codeLetter(s) != 0 && !bytes.HasPrefix(bytes.ToLower(s), []byte("1e"))
}

// exactLimit is the size from which doubles skip whole numbers.
const exactLimit = 1 << 53

// IsRoundedID reports whether s is a whole number, written in digits, that differs from v, the double nearest to it.
func IsRoundedID(s []byte, v float64) bool {
	if v = math.Abs(v); v < exactLimit {
		return false
	}
	digits := bytes.TrimLeft(s, "+-0")
	var exact [320]byte // the largest double has 309 digits
	return isDigits(digits) && !bytes.Equal(strconv.AppendFloat(exact[:0], v, 'f', 0, 64), digits)
}
