package arrayfile

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
)

// writeCSV writes one row for each position of the first axis. The labels of the two axes, if any, are the first column
// and the header.
func writeCSV(dst io.Writer, t *tensor.Tensor) error {
	axes := []tensor.Axis{{Size: 1}, {Size: 1}}
	if copy(axes, t.Axes()) < len(t.Axes()) {
		return fault.New(fault.Argument, "a table holds up to two axes, but the shape is %v; "+
			"`flatten` some, or save as .safetensors or .npy", shapeOf(t))
	}
	down, across := axes[0], axes[1]
	if err := cmp.Or(checkTextLabels(down), checkTextLabels(across), checkTableTop(down, across)); err != nil {
		return err
	}
	// If a label could mislead, the table is written as R does it, with all text in quotes and no name above the
	// labels. That leaves a reader nothing to guess.
	oddRows := slices.ContainsFunc(down.Labels, mayMislead)
	c := csvTable{labels: down.Labels, values: t.Values(), width: across.Size}
	c.quoteAll = oddRows || slices.ContainsFunc(across.Labels, mayMislead)
	for c.last = down.Size - 1; c.last > 0 && c.labels != nil &&
		(isAllNaN(c.row(c.last)) || table.IsStatistic([]byte(c.labels[c.last]))); {
		c.last--
	}
	var top []byte
	next := 0
	if across.Labels != nil {
		// An axis called Total could otherwise give a header that is the same as a row.
		if down.Labels != nil && (oddRows || mayMislead(down.Name) && down.Name != unnamed || isTotal(down.Name)) {
			c.quoteAll, top = true, appendLabel(top, "", true)
		} else if down.Labels != nil {
			top = appendLabel(top, down.Name, c.quoteAll)
		}
		for _, label := range across.Labels {
			top = appendLabel(top, label, c.quoteAll)
		}
		top[len(top)-1] = '\n'
	} else if oddRows && c.losesLabels() {
		return fault.New(fault.Argument, "without a header, labels such as %s would be read as numbers; "+
			"label a second axis by `with_labels`, or save as .safetensors", fault.Quote(down.Labels[0]))
	} else if down.Size > 0 {
		top, next = c.topWithoutHeader(down.Size)
	}
	_, err := dst.Write(top)
	for row := next; row < down.Size && err == nil; row++ {
		top = c.appendRow(top[:0], row)
		_, err = dst.Write(top)
	}
	return err
}

// csvTable spells the rows of a CSV file.
type csvTable struct {
	labels   []string // nil if the rows have none
	values   floats.Vector
	width    int
	quoteAll bool // of the labels
	last     int  // the last row above any notes and statistics, from which on a reader looks for totals
}

func (c csvTable) row(row int) floats.Vector { return c.values.Slice(row*c.width, (row+1)*c.width) }

// appendRow quotes every cell of a row that could be taken for the total of the others, which marks it as ordinary.
func (c csvTable) appendRow(line []byte, row int) []byte {
	if c.labels != nil && row >= max(c.last, 1) && isTotal(c.labels[row]) {
		line = append(appendLabel(line, c.labels[row], true), '"')
		return append(table.AppendNumbers(line, c.row(row), `","`), '"', '\n')
	}
	if c.labels != nil {
		line = appendLabel(line, c.labels[row], c.quoteAll)
	}
	return append(table.AppendNumbers(line, c.row(row), ","), '\n')
}

// topWithoutHeader gives the first few rows. Whole numbers in order can pass for something else: 0,1,2 or 2019,2020
// for a header, and 1,234 for one number. Where a reader would go wrong or ask, the first number ends in .0.
func (c csvTable) topWithoutHeader(rows int) (top []byte, count int) {
	first := c.values.At(0)
	if first != math.Trunc(first) || math.Abs(first) > 1<<53 || !isMonotonic(c.row(0)) {
		return nil, 0
	}
	top, count = headOf(rows, c.appendRow)
	if layout, _, err := readBack(top); err == nil && !layout.Header {
		return top, count
	}
	c.width = 1
	return slices.Insert(top, len(c.appendRow(nil, 0))-1, '.', '0'), count
}

// losesLabels reports whether the rows would be read as numbers alone, as other writers quote 1,5 for its comma.
func (c csvTable) losesLabels() bool {
	head, _ := headOf(len(c.labels), c.appendRow)
	layout, _, err := readBack(head)
	return err == nil && len(layout.LabelColumns) == 0
}

func isTotal(label string) bool { return table.IsTotalLabel([]byte(table.EscapeFormula(label))) }

func isMonotonic(v floats.Vector) bool {
	var rises, falls bool
	for i := 1; i < v.Len(); i++ {
		rises, falls = rises || v.At(i) > v.At(i-1), falls || v.At(i) < v.At(i-1)
	}
	return !rises || !falls
}

func isAllNaN(v floats.Vector) bool {
	for i := range v.Len() {
		if !math.IsNaN(v.At(i)) {
			return false
		}
	}
	return true
}

// checkTableTop refuses a table whose first line no option could have read as what it is.
func checkTableTop(down, across tensor.Axis) error {
	first := ""
	if down.Labels == nil && len(across.Labels) > 0 {
		first = across.Labels[0]
	} else if across.Labels == nil && len(down.Labels) > 0 {
		first = down.Labels[0]
	}
	switch {
	case across.Size == 0:
		return fault.New(fault.Argument, "a table needs a column, but the axis %s is empty; save as .npy", across.Name)
	case across.Labels != nil && !slices.ContainsFunc(across.Labels, func(label string) bool { return label != "" }):
		return fault.New(fault.Argument, "every label of the axis %s is empty, so the header would be read as an empty "+
			"line; take them away by `with_labels`, or save as .safetensors", across.Name)
	case down.Labels == nil && len(across.Labels) > 0 && first == "":
		return fault.New(fault.Argument, "the first label of the axis %s is empty, so its column would be read as the "+
			"labels of the rows; change it, or save as .safetensors", across.Name)
	case strings.HasPrefix(strings.ToLower(strings.TrimLeft(first, `"`)), "sep="):
		return fault.New(fault.Argument, "the label %s would be read as Excel's line that names the separator; "+
			"change it, or save as .safetensors", fault.Quote(first))
	}
	return nil
}

// checkTextLabels refuses labels that would make a text file unreadable.
func checkTextLabels(axis tensor.Axis) error {
	if at := slices.IndexFunc(axis.Labels, func(label string) bool { return strings.Contains(label, "\x00") }); at >= 0 {
		return fault.New(fault.Argument, "the label %s of the axis %s has a zero byte, which no text file holds; "+
			"change it, or save as .safetensors", fault.Quote(axis.Labels[at]), axis.Name)
	}
	return checkUTF8(axis.Name, axis.Labels)
}

// mayMislead reports whether a reader could take a label for a number, a missing value, a comment or a note.
func mayMislead(label string) bool {
	first, _ := utf8.DecodeRuneInString(label)
	isOdd := func(r rune) bool { return r == ':' || r == '#' || r == '\\' || !unicode.IsGraphic(r) }
	return !unicode.IsLetter(first) && !strings.ContainsRune("=+@", first) || strings.ContainsFunc(label, isOdd) ||
		table.NeedsQuotesAsText(table.EscapeFormula(label))
}

// appendLabel appends a cell and a comma. It quotes every character that a reader might take for the separator.
func appendLabel(line []byte, label string, quoted bool) []byte {
	label = table.EscapeFormula(label)
	return append(table.AppendCell(line, label, quoted || strings.ContainsAny(label, "\" ;|,")), ',')
}

// A text file does not state its layout. So where a writer is unsure how the file will be read, it gives the head of
// the file to the reader and looks at the result.

// headOf spells as many of the rows as a reader infers the layout from, and counts them.
func headOf(rows int, appendRow func(text []byte, row int) []byte) (head []byte, count int) {
	const least = 8
	for ; count < min(rows, table.HeadLines) && (count < least || len(head) < table.HeadBytes); count++ {
		head = appendRow(head, count)
	}
	return head, count
}

// readBack gives the layout that a reader with no options finds in text, and the labels of the rows.
func readBack(text []byte) (layout rows.Layout, labels []string, _ error) {
	o := rows.Options{Footer: new(0)}
	o.Lines.MaxLine = len(text) + 1
	reader, err := rows.NewReader(bytes.NewReader(text), o)
	if err != nil {
		return layout, nil, err
	}
	defer reader.Close()
	if layout, err = reader.Layout(); err != nil || len(layout.LabelColumns) == 0 {
		return layout, nil, err
	}
	err = reader.Batches(func(batch *rows.Batch) error {
		for row := range batch.Rows {
			labels = append(labels, string(batch.Label(row, 0)))
		}
		return nil
	})
	return layout, labels, err
}
