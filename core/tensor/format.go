package tensor

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// The size of the corner that String shows.
const (
	shownRows, shownColumns = 6, 6
	shownDigits             = 5
	shownLabelLength        = 20
)

// String gives the names, sizes and width, and then a corner of the values with their labels. The last axis runs
// across, unless it is the only one and has labels. Of more than two axes, it shows the first matrix.
func (t *Tensor) String() string {
	c := t.data.load()
	heading := fmt.Sprintf("tensor %s, %d bits", describe(t.axes), c.values.Bits())
	if c.values.Len() == 0 {
		return heading
	}
	rows, columns := axis{size: 1}, axis{size: 1}
	switch rank := len(t.axes); {
	case rank == 0:
		return heading + "\n  " + string(floats.Format(nil, c.values, "", 0))
	case rank == 1 && t.axes[0].labels != nil:
		rows = t.axes[0]
	case rank == 1:
		columns = t.axes[0]
	default:
		rows, columns = t.axes[rank-2], t.axes[rank-1]
		if rank > 2 {
			heading += ", at the first of " + namesOf(t.axes[:rank-2]).String()
		}
	}
	return heading + alignCells(corner(c, rows, columns))
}

// corner returns lines of cells. The first cell of each is the label of the row, or empty.
func corner(c contents, rows, columns axis) (lines [][]string) {
	addLine := func(label string, cell func(column int) string) {
		line := []string{label}
		for j := range min(columns.size, shownColumns) {
			line = append(line, cell(j))
		}
		if columns.size > shownColumns {
			line = append(line, "…")
		}
		lines = append(lines, line)
	}
	if columns.labels != nil {
		addLine("", columns.shownLabel)
	}
	for i := range min(rows.size, shownRows) {
		addLine(rows.shownLabel(i), func(j int) string { return formatValue(c.at(i*columns.size+j), c.values.Bits()) })
	}
	if rows.size > shownRows {
		addLine("", func(int) string { return "…" })
	}
	return lines
}

// formatValue rounds to a few digits, but never those before the point of a count or a price.
func formatValue(x float64, bits int) string {
	digits := shownDigits
	if magnitude := max(x, -x); magnitude < 1e12 {
		digits = max(digits, len(strconv.FormatFloat(magnitude, 'f', 0, bits)))
	}
	return string(floats.Format(nil, floats.Vector{F64: []float64{x}}, "", digits))
}

func (a axis) shownLabel(position int) string {
	if a.labels == nil {
		return ""
	}
	label := a.labels.texts[position]
	if start := fmt.Sprintf("%.*s", shownLabelLength, label); start != label {
		label = start + "…"
	}
	return strings.ReplaceAll(fault.Printable(label), "\t", `\t`)
}

// alignCells starts each line with a line break, and sets labels to the left and values to the right.
func alignCells(lines [][]string) string {
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for j, cell := range line {
			widths[j] = max(widths[j], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n")
		if widths[0] > 0 {
			fmt.Fprintf(&text, "  %-*s", widths[0], line[0])
		}
		for j, cell := range line[1:] {
			fmt.Fprintf(&text, "  %*s", widths[j+1], cell)
		}
	}
	return text.String()
}
