package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/utf"
)

// terminal is how the bundled scripts print. Users' text in it stays text.
type terminal struct {
	out           io.Writer
	withFlagNames func(message string) string
}

// Line prints one line.
func (t terminal) Line(text string) error {
	_, err := fmt.Fprintln(t.out, fault.Printable(text))
	return err
}

// JSON prints JSON as JSONPart does, and ends the line.
func (t terminal) JSON(encoded string) error {
	if err := t.JSONPart(encoded); err != nil {
		return err
	}
	return t.Line("")
}

// JSONPart prints JSON with the same value, but with whatever a terminal would act on or hide escaped.
func (t terminal) JSONPart(encoded string) error {
	var line []byte
	for _, r := range encoded {
		if strconv.IsPrint(r) {
			line = utf8.AppendRune(line, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	_, err := t.out.Write(line)
	return err
}

// Encodings prints each encoding with its other names.
func (t terminal) Encodings() error {
	var list strings.Builder
	for _, encoding := range utf.Descriptions() {
		words := encoding.Aliases
		if encoding.Note != "" {
			words = append(words, "("+encoding.Note+")")
		}
		fmt.Fprintf(&list, "%-15s %s\n", encoding.Name, strings.Join(words, " "))
	}
	list.WriteString("\nCase and punctuation do not matter. A code page's number may stand alone, or\n" +
		"after cp, ibm, ms, win or windows.\n")
	_, err := io.WriteString(t.out, list.String())
	return err
}

// Problem prints an error's message, with options named as flags. Once the command has been stopped it prints
// nothing, since the stop is then the cause.
func (t terminal) Problem(ctx context.Context, message string, toStderr bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if toStderr {
		_, err := fmt.Fprintln(os.Stderr, "sennit:", t.withFlagNames(message))
		return err
	}
	return t.Line(t.withFlagNames(message))
}

// Table prints rows of equal length, with the first columns aligned left and the rest right.
func (t terminal) Table(rows [][]string, leftColumns int) error {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.ReplaceAll(fault.Printable(cell), "\t", `\t`)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); i < leftColumns {
				row[i] = cell + padding
			} else {
				row[i] = padding + cell
			}
		}
		if err := t.Line(strings.TrimRight(strings.Join(row, "  "), " ")); err != nil {
			return err
		}
	}
	return nil
}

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
