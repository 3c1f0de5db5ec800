package rows

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
)

// inference settles a layout in steps: separator, count line, columns, the
// lines above the first row, and the decimal mark.
type inference struct {
	*table
	options *Options
	head    []record
	first   int // index in head of the first line not yet accounted for
}

// sample is a line of the head that holds a number.
type sample struct {
	record
	cells []cell
}

// infer returns the layout and the index in head of the first row. ended says
// that no line follows the head.
func infer(head []record, o *Options, ended bool) (*table, int, error) {
	t := &table{
		Layout:  Layout{Sep: o.Sep, Decimal: '.', Count: -1, Comment: "#"},
		missing: slices.Clone(o.Missing), single: o.Bits == 32, ragged: o.Ragged,
	}
	if o.Missing == nil {
		t.missing = []string{"NA", "N/A", "#N/A", "null"}
	}
	if o.Comment != nil {
		t.Comment, t.strictComment = *o.Comment, true
	}
	in := inference{table: t, options: o, head: head}
	if len(head) > 0 && !o.Lines.Binary {
		for _, rec := range head[:min(2, len(head))] {
			if at := bytes.IndexByte(rec.text, 0); at >= 0 {
				return nil, 0, rec.place(flawAt(at, fault.Encoding, "a table of text holds no zero byte; "+
					"if the file is UTF-16 without a byte order mark, set `encoding` to \"utf-16le\" or \"utf-16be\""))
			}
		}
	}
	in.findSeparator()
	in.findCountLine()
	samples := in.samples(t.Sep)
	if len(samples) == 0 && t.Count < 0 {
		err := in.withoutNumbers(ended)
		return t, in.first, err
	}
	in.findColumns(samples)
	if t.Count < 0 {
		in.findFirstRow()
	}
	samples = in.samples(t.Sep)
	if t.Count < 0 {
		in.findColumns(samples) // a header with numbers in it has now lost its vote
	}
	if err := in.checkOneReading(samples); err != nil {
		return nil, 0, err
	}
	if err := in.checkYearHeader(samples); err != nil {
		return nil, 0, err
	}
	if err := in.findDecimal(samples); err != nil {
		return nil, 0, err
	}
	return t, in.first, nil
}

func (in *inference) samples(sep string) []sample {
	var plain, marked []sample
	for _, rec := range in.head[in.first:] {
		cells, _ := split(rec.text, sep)
		switch {
		case !slices.ContainsFunc(cells, func(c cell) bool { return isNumeric(c.text) }):
		case !in.hasCommentMark(rec.text) || in.isMissing(cells[0].text):
			plain = append(plain, sample{rec, cells})
		case !in.strictComment && len(cells) > 2 && countNumeric(cells) == len(cells)-1:
			marked = append(marked, sample{rec, cells})
		}
	}
	if plain == nil {
		return marked
	}
	return plain
}

var delimiters = []string{"\t", ";", "|", ","}

// findSeparator takes the delimiter that frees numbers on the most lines, or
// spaces if they do so on at least twice as many.
func (in *inference) findSeparator() {
	if len(in.head) > 0 {
		hint, found := bytes.CutPrefix(bytes.Trim(in.head[0].text, `"`), []byte("sep="))
		if found && len(hint) > 0 && len(bytes.Trim(hint, string(hint[:1]))) == 0 {
			in.skipLine()
			if in.Sep == "" {
				in.Sep = string(hint[:1])
			}
		}
	}
	if in.Sep != "" {
		return
	}
	in.Sep = spaces
	best := len(in.samples(spaces)) / 2
	for _, sep := range delimiters {
		votes := 0
		for _, s := range in.samples(sep) {
			if len(s.cells) > 1 && !slices.ContainsFunc(s.cells, func(c cell) bool { return isNumberRun(c.text) }) &&
				(sep[0] != in.options.Decimal || bytes.ContainsRune(s.text, '"')) {
				votes++
			}
		}
		if votes > best {
			in.Sep, best = sep, votes
		}
	}
}

func (in *inference) skipLine() {
	in.Skipped = append(in.Skipped, in.head[in.first].line)
	in.first++
}

var countLine = regexp.MustCompile(`^[ \t]*(\d{1,15})[ \t]+([1-9]\d{0,8})[ \t]*$`)

// findCountLine accepts word2vec's "count width" only if the rows bear it out.
func (in *inference) findCountLine() {
	o := in.options
	if in.first == len(in.head) || o.Header != nil && !*o.Header || o.Label != nil && !*o.Label {
		return
	}
	match := countLine.FindSubmatch(in.head[in.first].text)
	if match == nil {
		return
	}
	count, _ := strconv.Atoi(string(match[1]))
	width, _ := strconv.Atoi(string(match[2]))
	in.first++
	samples := in.samples(in.Sep)
	fits := slices.ContainsFunc(samples[:min(len(samples), 2)], func(s sample) bool { return len(s.cells) == width+1 })
	if fits && (width == 1 || in.ragged) {
		fits = in.mostlyText(samples, 0) // else the line is as good a row as any
	}
	if !fits && (width == 1 || in.ragged || in.usualWidth(samples) != width+1) {
		in.first--
		return
	}
	in.Count = count
	in.text = make([]bool, width+1)
	if !in.strictComment {
		in.Comment = ""
	}
}

// usualWidth is the commonest number of columns, the earliest if tied. Between
// spaces, lines that differ only in the words of their label count as alike.
func (in *inference) usualWidth(samples []sample) int {
	votes, width := map[int]int{}, map[int]int{}
	var order []int
	for _, s := range samples {
		shape := len(s.cells)
		if in.Sep == spaces {
			shape -= 1 + slices.IndexFunc(s.cells[1:], func(c cell) bool { return isNumeric(c.text) || in.isMissing(c.text) })
			if !isNumeric(s.cells[0].text) {
				shape = -shape
			}
		}
		if votes[shape]++; votes[shape] == 1 {
			order, width[shape] = append(order, shape), len(s.cells)
		}
		width[shape] = min(width[shape], len(s.cells))
	}
	total, best := map[int]int{}, 0
	for _, shape := range order {
		total[width[shape]] += votes[shape]
	}
	for _, shape := range order {
		if total[width[shape]] > total[best] {
			best = width[shape]
		}
	}
	return best
}

func (in *inference) mostlyText(samples []sample, column int) bool {
	lead := 0
	for _, s := range samples {
		switch {
		case column >= len(s.cells) || in.isMissing(s.cells[column].text):
		case !isNumeric(s.cells[column].text):
			lead++
		case bytes.ContainsAny(s.cells[column].text, "0123456789") || column > 0: // "nan" and "inf" are also words
			lead--
		}
	}
	return lead > 0
}

func (in *inference) findColumns(samples []sample) {
	if in.Count < 0 && len(samples) > 0 {
		width := in.usualWidth(samples)
		in.trailingSep = in.Sep != spaces && !in.namesLastColumn(width) &&
			!slices.ContainsFunc(samples, func(s sample) bool { return len(s.cells[len(s.cells)-1].text) > 0 })
		if !in.ragged {
			samples = in.aligned(samples, width)
		}
		if in.trailingSep {
			width--
		}
		in.text = make([]bool, width)
		for i := range in.text {
			in.text[i] = in.mostlyText(samples, i)
		}
	}
	if in.Count >= 0 {
		in.text[0] = true
	} else if in.options.Label != nil && len(in.text) > 0 {
		in.text[0] = *in.options.Label
	}
	names := in.Names
	in.LabelColumns, in.Names = nil, nil
	for i, text := range in.text {
		if text {
			in.LabelColumns = append(in.LabelColumns, i)
		}
	}
	in.Width = len(in.text) - len(in.LabelColumns)
	if len(names) == len(in.text)-1 && in.Header {
		names = slices.Insert(names, 0, "") // R leaves the column of row names unnamed
	}
	for i, name := range names {
		if in.isText(i) {
			in.LabelNames = append(in.LabelNames, name)
		} else if i < len(in.text) || in.ragged {
			in.Names = append(in.Names, name)
		}
	}
}

// aligned keeps the samples whose cells can be matched with columns.
func (in *inference) aligned(samples []sample, width int) []sample {
	var kept []sample
	for _, s := range samples {
		extra := len(s.cells) - width
		if extra == 0 || extra > 0 && in.Sep == spaces && countNumeric(s.cells[:extra+1]) == 0 {
			kept = append(kept, sample{s.record, s.cells[extra:]})
		}
	}
	return kept
}

// namesLastColumn tells a column that is empty so far from a separator that ends each line.
func (in *inference) namesLastColumn(width int) bool {
	return slices.ContainsFunc(in.head, func(rec record) bool {
		cells, _ := split(rec.text, in.Sep)
		return len(cells) == width && len(cells[width-1].text) > 0
	})
}

var splitNumber = regexp.MustCompile(`(^|[ \t])[-+]?\d+,\d+[ \t]*$`)

// checkOneReading refuses two comma-separated columns when the file hints that
// the comma is inside a number.
func (in *inference) checkOneReading(samples []sample) error {
	if in.Width == 0 && len(samples) > 0 {
		return samples[0].place(flawAt(0, fault.Format, "no column is mostly numbers; set `sep`, `skip` or `missing` to suit the file"))
	}
	if in.options.Sep != "" || in.options.Decimal != 0 || in.Sep != "," || len(in.text) != 2 || in.Header || len(samples) == 0 {
		return nil
	}
	hinted, thousands := in.isText(0), true
	for _, s := range samples {
		if len(s.cells) == 2 && !splitNumber.Match(s.text) {
			return nil
		}
		last := s.cells[len(s.cells)-1].text
		hinted = hinted || len(last) > 1 && last[0] == '0'
		thousands = thousands && isGrouped(s.text, '.')
	}
	for _, rec := range in.head[:in.first] {
		if bytes.HasPrefix(rec.text, []byte("sep=")) {
			return nil
		}
		hinted = hinted || !in.ignores(rec.text) // a title may be the name of one column
	}
	if !hinted && !thousands {
		return nil
	}
	return samples[0].place(flawAt(0, fault.Format, "the comma in %s may separate columns or be part of a number; set `sep` or `decimal`",
		fault.Quote(samples[0].text)))
}

func (in *inference) findDecimal(samples []sample) error {
	if in.options.Decimal != 0 {
		in.Decimal, in.grouping = in.options.Decimal, true
		return nil
	}
	var points, commas int
	var doubt error
	groupsShown := false
	for _, s := range samples {
		for i, c := range in.joinLabel(s.text, slices.Clone(s.cells)) {
			if in.isText(i) || in.isMissing(c.text) {
				continue
			}
			if bytes.IndexByte(c.text, ',') < 0 && isNumber(c.text, '.') {
				if bytes.IndexByte(c.text, '.') >= 0 && (points > headLines || !isGrouped(c.text, ',')) {
					points++
				}
				continue
			}
			asPoint, asComma := isGrouped(c.text, '.'), isNumber(c.text, ',') || isGrouped(c.text, ',')
			switch {
			case asPoint && !asComma:
				points++
				groupsShown = true
			case asComma && !asPoint:
				commas++
			case asPoint && bytes.IndexByte(c.text, ',') < 0:
				groupsShown = true
			case asPoint && doubt == nil:
				doubt = s.place(flawAt(c.at, fault.Format, "the comma in %s may be a decimal mark or separate thousands; "+
					"set `decimal` to \",\" or \".\"", fault.Quote(c.text)))
			}
		}
	}
	if commas > points {
		in.Decimal = ','
	}
	in.grouping = commas > 0 && points == 0 || commas == 0 && groupsShown && (points > 0 || doubt == nil)
	if commas == 0 && !in.grouping {
		return doubt
	}
	return nil
}
