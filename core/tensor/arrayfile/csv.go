package arrayfile

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/lazy"
)

// writeCSV gives the first axis the rows. The labels of the two axes, if any, are the first column and the header.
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
	// R's way of writing, with all text in quotes and no name above the labels, leaves a reader nothing to guess.
	oddRows := slices.ContainsFunc(down.Labels, mayMislead)
	quoteAll := oddRows || slices.ContainsFunc(across.Labels, mayMislead)
	var line []byte
	var err error
	if across.Labels != nil {
		if oddRows {
			line = appendLabel(line, "", true)
		} else if down.Labels != nil {
			line = appendLabel(line, down.Name, quoteAll)
		}
		for _, label := range across.Labels {
			line = appendLabel(line, label, quoteAll)
		}
		_, err = dst.Write(append(line[:len(line)-1], '\n'))
	}
	values := t.Values()
	for row := 0; row < down.Size && err == nil; row++ {
		line = line[:0]
		if down.Labels != nil {
			line = appendLabel(line, down.Labels[row], quoteAll)
		}
		line = append(appendNumbers(line, section(values, row*across.Size, (row+1)*across.Size), ","), '\n')
		_, err = dst.Write(line)
	}
	return err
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
	case strings.HasPrefix(strings.ToLower(first), "sep="):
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

var (
	ordinaryLabel = lazy.Regexp(`^[\pL=+@][^\pC:#\\]*$`)
	numberWord    = lazy.Regexp(`^(?i:n/?a|nan|inf|infinity|null|none|\+[\d.].*)\s*$`)
)

// mayMislead reports whether a reader could take a label for a number, a missing value, a comment or a note.
func mayMislead(label string) bool {
	return !ordinaryLabel().MatchString(label) || numberWord().MatchString(label)
}

// appendLabel appends a cell and a comma. It quotes every character that a reader might take for the separator.
func appendLabel(line []byte, label string, quoted bool) []byte {
	label = table.EscapeFormula(label)
	if quoted || strings.ContainsAny(label, "\" ;|,") {
		label = `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
	}
	return append(append(line, label...), ',')
}

// appendNumbers spells numbers with the fewest digits that read back exactly. Those past 2^53 get an exponent, since
// readers refuse a whole number that a double would round.
func appendNumbers(line []byte, numbers floats.Vector, sep string) []byte {
	for i := range numbers.Len() {
		if i > 0 {
			line = append(line, sep...)
		}
		if x := numbers.At(i); math.Abs(x) > 1<<53 && !math.IsInf(x, 0) {
			line = strconv.AppendFloat(line, x, 'e', -1, numbers.Bits())
		} else {
			line = floats.Format(line, section(numbers, i, i+1), "", 0)
		}
	}
	return line
}
