package rows

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
)

// inference settles a layout in steps: separator, count line, columns, the
// lines above the first row, and the decimal mark.
type inference struct {
	*table
	options *Options
	header  []string
	head    []record
	first   int // index in head of the first line not yet accounted for

	unfinished []record // lines after head, from a quote that none of them closes
	hinted     bool     // a "sep=" line gave the separator
	pointDoubt bool     // every point could also separate thousands

	cut   map[lineID][]cell // the steps share each line's cells, and never change them
	cutBy cutting
}

type lineID struct {
	first  *byte
	length int
}

type cutting struct {
	sep         string
	quotedWords bool
}

// cells is split for those who leave flaws for the parser to report.
func (in *inference) cells(line []byte) []cell {
	if by := (cutting{in.Sep, in.quotedWords}); by != in.cutBy || in.cut == nil {
		in.cut, in.cutBy = map[lineID][]cell{}, by
	}
	id := lineID{unsafe.SliceData(line), len(line)}
	cells, known := in.cut[id]
	if !known {
		cells, _ = in.split(line)
		in.cut[id] = cells
	}
	return cells
}

// sample is a line of the head that holds a number.
type sample struct {
	record
	cells []cell
}

// infer works out the layout of head. end is what follows it, or nil for more lines.
func infer(head []record, o *Options, end error) (*inference, error) {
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
	in := &inference{table: t, options: o, head: head}
	if len(head) > 0 && !o.Lines.Binary {
		for _, rec := range head[:min(2, len(head))] {
			if at := bytes.IndexByte(rec.text, 0); at >= 0 {
				return nil, rec.place(flawAt(at, fault.Encoding, "a table of text holds no zero byte; "+
					"if the file is UTF-16 without a byte order mark, set `encoding` to \"utf-16le\" or \"utf-16be\""))
			}
		}
	}
	in.findSeparator()
	if err := in.joinQuotedLines(); err != nil {
		return nil, err
	}
	in.findCountLine()
	samples := in.samples()
	if len(samples) == 0 && t.Count < 0 {
		return in, in.withoutNumbers(end != nil)
	}
	in.findColumns(samples)
	if t.Count < 0 {
		if err := in.findFirstRow(); err != nil {
			return nil, err
		}
		samples = in.samples()
		in.findColumns(samples) // a header with numbers in it has now lost its vote
	}
	if len(samples) == 0 {
		return in, in.findDecimal(nil)
	}
	for _, step := range []func([]sample) error{
		in.checkText, in.checkLabelColumns, in.checkSomeNumbers, in.checkLoneColumn, in.checkLoneComma, in.checkCommaInNumber, in.checkSpaceInNumber,
		in.checkNumericHeader, in.checkLoneText, in.findDecimal,
	} {
		if err := step(samples); err != nil {
			return nil, err
		}
	}
	in.tagged = slices.ContainsFunc(in.head[in.first:], func(rec record) bool { return in.beginsWithTag(rec.text) && in.fits(rec.text) })
	return in, nil
}

// isSettled reports whether the lines so far show the layout well enough not to wait for more.
func (in *inference) isSettled() bool {
	samples := in.samples()
	switch {
	case len(samples) == 0 || in.pointDoubt && in.Sep == ";":
		return false
	case len(samples) > 2:
		return true
	case slices.ContainsFunc(samples, func(s sample) bool { return !in.fits(s.text) }):
		return false
	case len(samples) == 2 || in.Header || in.Count >= 0 || in.options.Header != nil:
		return true
	}
	only := samples[0]
	mayBeTitle := in.isText(0) && in.Width == 1 && !in.options.fixesLabels()
	return !mayBeTitle && !countLine.Match(only.text) && !in.holdsYears(only)
}

func (in *inference) fits(line []byte) bool {
	_, bad := in.parse(line)
	return bad == nil
}

// joinQuotedLines makes one record of the lines that a quoted cell spans.
func (in *inference) joinQuotedLines() error {
	rest := in.head[in.first:]
	in.head = slices.Clone(in.head[:in.first])
	next := func() (rec record, err error) {
		if len(rest) == 0 {
			return rec, io.EOF
		}
		rec, rest = rest[0], rest[1:]
		return rec, nil
	}
	for len(rest) > 0 {
		from := rest
		rec, _ := next()
		rec, err := in.join(rec, &in.options.Lines, next)
		if err != nil {
			if in.unfinished = from; len(in.samples()) == 0 {
				return err
			}
			break
		}
		in.head = append(in.head, rec)
	}
	return nil
}

func (in *inference) samples() []sample {
	var plain, marked []sample
	tagsFrom := in.lastUnmarked() + 1
	for i := in.first; i < len(in.head); i++ {
		rec := in.head[i]
		cells := in.cells(rec.text)
		switch {
		case !slices.ContainsFunc(cells, func(c cell) bool { return isNumeric(c.text) }):
		case !in.hasCommentMark(rec.text) || in.isMissing(cells[0].text):
			plain = append(plain, sample{rec, cells})
		case in.strictComment:
		case len(cells) > 2 && countNumeric(cells) == len(cells)-1,
			i >= tagsFrom && in.Sep != spaces && !bytes.HasPrefix(cells[0].text, []byte(in.Comment+" ")):
			marked = append(marked, sample{rec, cells})
		}
	}
	if plain == nil {
		return marked
	}
	return plain
}

// lastUnmarked finds the last line with text and no comment mark. Where only marked
// lines follow, they may be rows that begin with a hashtag or a colour.
func (in *inference) lastUnmarked() int {
	for i, rec := range slices.Backward(in.head) {
		if !in.hasCommentMark(rec.text) && len(bytes.Trim(rec.text, " \t"+in.Sep)) > 0 {
			return i
		}
	}
	return -1
}

func (in *inference) skipLine() {
	in.Skipped = append(in.Skipped, in.head[in.first].line)
	in.first++
}

var countLine = regexp.MustCompile(`^[ \t]*(\d{1,15})[ \t]+([1-9]\d{0,8})[ \t]*$`)

// findCountLine accepts word2vec's "count width" only if the rows bear it out.
func (in *inference) findCountLine() {
	o := in.options
	if in.first == len(in.head) || o.Header != nil && !*o.Header || o.Label != nil && !*o.Label || o.LabelColumns != nil && !slices.Equal(o.LabelColumns, []int{0}) {
		return
	}
	match := countLine.FindSubmatch(in.head[in.first].text)
	if match == nil || len(in.cells(in.head[in.first].text)) > 2 && in.head[in.first].text[0] == '\t' {
		return
	}
	count, _ := strconv.Atoi(string(match[1]))
	width, _ := strconv.Atoi(string(match[2]))
	in.first++
	samples := in.samples()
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
