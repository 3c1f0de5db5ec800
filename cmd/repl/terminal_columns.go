package main

import (
	"bufio"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// printedColumn holds text, which is aligned left, or numbers, which are aligned right.
type printedColumn struct {
	Title   string
	Text    []string
	Numbers []float64
	// Digits is how many significant ones to show; 0 is for whole numbers.
	Digits int
}

// cell formats one row of the column, or its title for row -1.
func (c *printedColumn) cell(row int) string {
	switch {
	case row < 0:
		return c.Title
	case c.Text != nil:
		return strings.ReplaceAll(fault.Printable(c.Text[row]), "\t", `\t`)
	case math.IsNaN(c.Numbers[row]):
		return "-"
	case c.Digits == 0:
		return strconv.FormatFloat(c.Numbers[row], 'f', 0, 64)
	}
	return string(floats.Format(nil, floats.Vector{F64: c.Numbers[row : row+1]}, "", c.Digits))
}

// Columns prints equally long columns side by side. It formats each cell twice, to measure and to print it, so
// that a very long table is not held in memory.
func (t terminal) Columns(columns []printedColumn) error {
	rows := len(columns[0].Text) + len(columns[0].Numbers)
	widths := make([]int, len(columns))
	for i := range columns {
		for row := -1; row < rows; row++ {
			widths[i] = max(widths[i], uniseg.StringWidth(columns[i].cell(row)))
		}
	}
	out := bufio.NewWriter(t.out)
	t.out = out
	cells := make([]string, len(columns))
	for row := -1; row < rows; row++ {
		for i := range columns {
			cell := columns[i].cell(row)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			cells[i] = padding + cell
			if columns[i].Text != nil {
				cells[i] = cell + padding
			}
		}
		if err := t.Line(strings.TrimRight(strings.Join(cells, "  "), " ")); err != nil {
			return err
		}
	}
	return out.Flush()
}

// IsScreen reports whether a person reads the output, so that a drawing has a place in it.
func (terminal) IsScreen() bool { return isTerminal(os.Stdout) }
