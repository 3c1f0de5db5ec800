package rows

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// table is a layout with all else that reading a row depends on.
type table struct {
	Layout
	text          []bool // by column
	missing       []string
	single        bool // 32-bit values
	ragged        bool
	grouping      bool // the decimal mark is certain, so the other one may group thousands
	trailingSep   bool // rows end with a separator
	strictComment bool // the comment mark was given, so it never begins a row
}

func (t *table) isText(column int) bool { return column < len(t.text) && t.text[column] }

func (t *table) isMissing(s []byte) bool {
	return len(s) == 0 || slices.Contains(t.missing, string(s))
}

func (t *table) hasCommentMark(line []byte) bool {
	return t.Comment != "" && bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(t.Comment))
}

// ignores reports whether a line is blank, only separators or a comment.
func (t *table) ignores(line []byte) bool {
	cells, bad := split(line, t.Sep)
	if !t.hasCommentMark(line) {
		return bad == nil && !slices.ContainsFunc(cells, func(c cell) bool { return len(c.text) > 0 })
	}
	if t.strictComment || len(cells) == 0 {
		return true
	}
	if !t.isText(0) {
		// A spreadsheet's #N/A or #DIV/0! stands where a number should.
		first := cells[0].text
		return !t.isMissing(first) && (t.Sep == spaces || len(cells) != len(t.text) || countNumeric(cells) == 0)
	}
	numbers := countNumeric(cells[1:])
	if _, bad := t.parse(line); bad == nil && len(cells) == len(t.text) {
		return false
	}
	damagedRow := numbers > 0 && len(cells) == len(t.text) && 2*numbers >= t.Width ||
		numbers == len(cells)-1 && (numbers > 1 || numbers == 1 && t.ragged)
	return !damagedRow
}

// parse is the plain way to read a row, and the only one that reports errors.
func (t *table) parse(line []byte) (Row, *flaw) {
	cells, bad := split(line, t.Sep)
	if bad != nil {
		return Row{}, bad
	}
	cells = t.joinLabel(line, t.dropTrailing(cells))
	if len(cells) != len(t.text) && !t.ragged {
		at := len(line)
		if len(cells) > len(t.text) {
			at = cells[len(t.text)].at
		}
		return Row{}, flawAt(at, fault.Format,
			"expected %d columns but found %d; mend the line, or set `ragged` if rows differ in width", len(t.text), len(cells))
	}
	var row Row
	if t.single {
		row.Values.F32 = make([]float32, 0, len(cells))
	} else {
		row.Values.F64 = make([]float64, 0, len(cells))
	}
	for i, c := range cells {
		if t.isText(i) {
			row.Labels = append(row.Labels, string(c.text))
			continue
		}
		v, bad := t.number(c, i)
		switch {
		case bad != nil:
			return Row{}, bad
		case t.single:
			row.Values.F32 = append(row.Values.F32, float32(v))
		default:
			row.Values.F64 = append(row.Values.F64, v)
		}
	}
	return row, nil
}

func (t *table) dropTrailing(cells []cell) []cell {
	if last := len(cells) - 1; t.trailingSep && last > 0 && len(cells[last].text) == 0 && (t.ragged || last == len(t.text)) {
		return cells[:last]
	}
	return cells
}

// joinLabel makes one cell of a label with spaces in it, such as ". . .".
func (t *table) joinLabel(line []byte, cells []cell) []cell {
	extra := len(cells) - len(t.text)
	if t.Sep != spaces || t.ragged || extra <= 0 || !t.isText(0) {
		return cells
	}
	for _, c := range cells[1 : extra+1] {
		if isNumeric(c.text) || t.isMissing(c.text) {
			return cells
		}
	}
	start, end := cells[0].at, cells[extra].at+len(cells[extra].text)
	cells[extra] = cell{line[start:end], start}
	return cells[extra:]
}

func (t *table) number(c cell, column int) (float64, *flaw) {
	s := bytes.Trim(c.text, " \t")
	if t.isMissing(s) {
		return math.NaN(), nil
	}
	if t.grouping && isGrouped(s, t.Decimal) {
		s = ungroup(s, t.Decimal)
	}
	v, n := floats.Token64(s, t.Decimal)
	if n != len(s) {
		cure := "mend it, or list it in `missing`"
		if isNumeric(s) {
			cure = "set `decimal` to the mark that the file uses"
		} else if column == 0 {
			cure += ", or set `label` if the first column is text"
		}
		return 0, flawAt(c.at, fault.Number, "%s is not a number; %s", fault.Quote(s), cure)
	}
	if isRoundedID(s, v) {
		return 0, flawAt(c.at, fault.Number, "%s is a whole number that a double would round; "+
			"if it is an id, keep it in the first column and set `label`", fault.Quote(s))
	}
	if t.single {
		narrow, _ := floats.Token32(s, t.Decimal)
		return float64(narrow), nil
	}
	return v, nil
}

// exactLimit is the size from which doubles skip whole numbers.
const exactLimit = 1 << 53

func isRoundedID(s []byte, v float64) bool {
	digits := bytes.TrimLeft(s, "+-0")
	if v = math.Abs(v); v < exactLimit || slices.ContainsFunc(digits, func(b byte) bool { return !isDigit(b) }) {
		return false
	}
	return strconv.FormatFloat(v, 'f', 0, 64) != string(digits)
}
