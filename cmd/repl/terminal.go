package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sennit/sennit/core/fault"
)

// terminal is how the bundled scripts print. Users' text in it stays text.
type terminal struct {
	out    io.Writer
	reword func(message string) string
}

// Line prints one line.
func (t terminal) Line(text string) error {
	_, err := fmt.Fprintln(t.out, fault.Printable(text))
	return err
}

// Problem prints an error's message, with options named as flags.
func (t terminal) Problem(message string, toStderr bool) error {
	if toStderr {
		_, err := fmt.Fprintln(os.Stderr, "sennit:", t.reword(message))
		return err
	}
	return t.Line(t.reword(message))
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
