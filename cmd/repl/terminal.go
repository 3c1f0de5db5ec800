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

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/unitext"
)

// terminal is the global through which the bundled scripts print. It escapes any control characters in users' data, so
// that the real terminal does not act on them.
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

// Table prints one or more rows of equal length, with the first columns aligned left and the rest right.
func (t terminal) Table(rows [][]string, leftColumns int) error {
	cell := func(row, column int) string { return printableCell(rows[row][column]) }
	return t.printGrid(len(rows), len(rows[0]), cell, func(column int) bool { return column < leftColumns })
}

func printableCell(text string) string { return strings.ReplaceAll(fault.Printable(text), "\t", `\t`) }

// printedColumn holds text, which is aligned left, or numbers, which are aligned right.
type printedColumn struct {
	Title   string
	Text    []string
	Numbers []float64
	// Digits is how many significant digits to show; 0 is for whole numbers.
	Digits int
}

// cell formats one row of the column, or its title for row -1.
func (c *printedColumn) cell(row int) string {
	switch {
	case row < 0:
		return c.Title
	case c.Text != nil:
		return printableCell(c.Text[row])
	case math.IsNaN(c.Numbers[row]):
		return "-"
	case c.Digits == 0:
		return strconv.FormatFloat(c.Numbers[row], 'f', 0, 64)
	}
	return string(floats.Format(nil, floats.Vector{F64: c.Numbers[row : row+1]}, "", c.Digits))
}

// Columns prints equally long columns side by side, under their titles.
func (t terminal) Columns(columns []printedColumn) error {
	rows := 1 + len(columns[0].Text) + len(columns[0].Numbers)
	cell := func(row, column int) string { return columns[column].cell(row - 1) }
	return t.printGrid(rows, len(columns), cell, func(column int) bool { return columns[column].Text != nil })
}

// printGrid prints cells in aligned columns. It asks for each cell twice, to measure and to print it, so that a very
// long table is not held in memory.
func (t terminal) printGrid(rows, columns int, cell func(row, column int) string, alignsLeft func(int) bool) error {
	widths := make([]int, columns)
	for row := range rows {
		for i := range widths {
			width, err := unitext.Width(cell(row, i), nil)
			if err != nil {
				return err
			}
			widths[i] = max(widths[i], width)
		}
	}
	out := bufio.NewWriter(t.out)
	t.out = out
	cells := make([]string, columns)
	for row := range rows {
		for i := range cells {
			text := cell(row, i)
			width, _ := unitext.Width(text, nil) // it was measured without an error above
			padding := strings.Repeat(" ", widths[i]-width)
			cells[i] = padding + text
			if alignsLeft(i) {
				cells[i] = text + padding
			}
		}
		if err := t.Line(strings.TrimRight(strings.Join(cells, "  "), " ")); err != nil {
			return err
		}
	}
	return out.Flush()
}

// IsScreen reports whether a person reads the output, so that histograms are worth drawing.
func (terminal) IsScreen() bool { return isTerminal(os.Stdout) }
