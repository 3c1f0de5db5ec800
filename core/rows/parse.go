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
	unseen        []bool // by column: the head has nothing in it
	quotedWords   bool   // quotes count between spaces, where embeddings have them as words
	grouping      bool   // numbers may have thousands separators
	decimalUnsure bool   // so a comma cannot be taken for one
	trailingSep   bool   // rows end with a separator
	tagged        bool   // the head has rows whose label begins with the comment mark
	strictComment bool   // the comment mark was given, so it never begins a row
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
	marked := t.hasCommentMark(line)
	if !marked && len(line) > 0 && !isBlank(line[0]) && line[0] != '"' && line[0] != t.Sep[0] {
		return false // known without cutting a line that may be very wide
	}
	cells, bad := t.split(line)
	if !marked {
		onlyCell := len(cells) == 1 && cells[0].quoted && len(t.text) == 1 // as pandas writes a missing value
		return bad == nil && !slices.ContainsFunc(cells, isFilled) && !onlyCell
	}
	if t.strictComment || bad != nil {
		return true
	}
	if cells = t.dropTrailing(cells); !t.isText(0) {
		// A spreadsheet's #N/A or #DIV/0! stands where a number should.
		first := cells[0].text
		rest := bytes.TrimPrefix(first, []byte(t.Comment))
		commentedOut := len(rest) > 0 && (isBlank(rest[0]) || isNumeric(rest))
		return !t.isMissing(first) && (commentedOut || t.Sep == spaces || len(cells) != len(t.text) || countNumeric(cells) == 0)
	}
	numbers := countNumeric(cells[1:])
	if _, bad := t.parse(line); bad == nil && len(cells) == len(t.text) {
		return false
	}
	if t.beginsWithTag(line) && (t.tagged || t.Sep != spaces && len(cells) == len(t.text) && t.hasDamagedNumbersOnly(cells)) {
		return false
	}
	damagedRow := numbers > 0 && len(cells) == len(t.text) && 2*numbers >= t.Width ||
		numbers == len(cells)-1 && (numbers > 1 || numbers == 1 && t.ragged)
	return !damagedRow
}

// beginsWithTag reports whether a comment mark runs on into a word, as in a hashtag or a colour.
func (t *table) beginsWithTag(line []byte) bool {
	rest, marked := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(t.Comment))
	return marked && t.Comment != "" && len(rest) > 0 && !isBlank(rest[0]) && !bytes.HasPrefix(rest, []byte(t.Comment))
}

func (t *table) hasDamagedNumbersOnly(cells []cell) bool {
	for i, c := range cells {
		if !t.isText(i) && !t.isMissing(c.text) && !isPlaceholder(c.text) && (!resemblesNumber(c.text) || heading.Match(c.text)) {
			return false
		}
	}
	return true
}

// parse is the plain way to read a row, and the only one that reports errors.
func (t *table) parse(line []byte) (Row, *flaw) {
	cells, bad := t.split(line)
	if bad != nil {
		return Row{}, bad
	}
	cells = t.joinLabel(line, t.dropTrailing(cells))
	if len(cells) != len(t.text) && !t.ragged {
		at := len(line)
		if len(cells) > len(t.text) {
			at = cells[len(t.text)].at
		}
		if t.trailingSep && len(cells) > len(t.text) {
			return Row{}, flawAt(at, fault.Format, "expected %d columns but found %d, as the rest were empty and unnamed in the head of the file; "+
				"name them in a header, or set `ragged`", len(t.text), len(cells))
		}
		cure := "mend the line, or set `ragged` if rows differ in width"
		if t.Sep == "," && !t.Header && len(t.text) == 2 && len(cells) == 1 && isNumeric(line) {
			cure += "; if the file is one column with decimal commas, set `decimal`"
		}
		return Row{}, flawAt(at, fault.Format, "expected %d columns but found %d; %s", len(t.text), len(cells), cure)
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
	for t.trailingSep && len(cells) > 1 && (t.ragged || len(cells) > len(t.text)) && !isFilled(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// joinLabel makes one cell of a label with spaces in it, such as ". . .".
func (t *table) joinLabel(line []byte, cells []cell) []cell {
	extra := len(cells) - len(t.text)
	if t.Sep != spaces || t.quotedWords || t.ragged || extra <= 0 || !t.isText(0) {
		return cells
	}
	for _, c := range cells[1 : extra+1] {
		if isNumeric(c.text) || t.isMissing(c.text) {
			return cells
		}
	}
	start, end := cells[0].at, cells[extra].at+len(cells[extra].text)
	return append([]cell{{text: line[start:end], at: start}}, cells[extra+1:]...)
}

func (t *table) number(c cell, column int) (float64, *flaw) {
	s := bytes.Trim(c.text, " \t")
	if t.isMissing(s) {
		return math.NaN(), nil
	}
	s = respell(s)
	if t.grouping && isGrouped(s, t.Decimal) && (!t.decimalUnsure || bytes.IndexByte(s, ',') < 0) {
		s = ungroup(s, t.Decimal)
	}
	v, n := floats.Token64(s, t.Decimal)
	if n != len(s) {
		cure := "mend it, or list it in `missing`"
		if isNumeric(s) {
			cure = "set `decimal` to the mark that the file uses, or if this column is text, list the text columns in `label_columns`"
		} else if column == 0 {
			cure += ", or set `label` if the first column is text"
		} else if column < len(t.unseen) && t.unseen[column] {
			cure = "its column was empty in the head of the file, and so taken for numbers: list it in `missing`, or the text columns in `label_columns`"
		}
		return 0, flawAt(c.at, fault.Number, "%s is not a number; %s", fault.Quote(c.text), cure)
	}
	if isRoundedID(s, v) {
		cure := "set `label`"
		if column > 0 {
			cure = "list the text columns in `label_columns`"
		}
		return 0, flawAt(c.at, fault.Number, "%s is a whole number that a double would round; if it is an id, %s", fault.Quote(s), cure)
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
