package inspect

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"
	"golang.org/x/text/width"

	"github.com/sennit/sennit/internal/js/realm"
)

// These figures are Node's.
const (
	lineWidth    = 80
	inlineLevels = 3 // of nesting on one line
	maxUngrouped = 6
	maxColumns   = 15
	separator    = ", "
)

// arrange puts the entries on one line if they fit, else on one each or in columns.
func (in *inspector) arrange(object *goja.Object, s shape, entries []string, level int) string {
	if in.dense {
		return in.arrangeDensely(s, entries)
	}
	head := s.opening
	if s.base != "" {
		head = s.base + " " + head
	}
	lines := entries
	if s.isList && in.inlineLevels > 0 && len(entries) > maxUngrouped {
		lines = in.inColumns(object, entries)
	}
	const margin = 10
	if len(lines) == len(entries) && in.inlineLevels > 0 && in.lastLevel-level < in.inlineLevels {
		line := strings.Join(entries, separator)
		used := in.indent + unitCount(s.base) + unitCount(s.opening) + unitCount(in.unpainted(line)) + len(separator) + margin
		if used <= in.lineWidth && !strings.Contains(line, "\n") && !strings.Contains(s.base, "\n") {
			return head + " " + line + " " + s.closing
		}
	}
	newline := "\n" + strings.Repeat(" ", in.indent)
	return head + newline + "  " + strings.Join(lines, ","+newline+"  ") + newline + s.closing
}

// arrangeDensely is arrange under {compact: true}, where no bracket has a line to itself.
func (in *inspector) arrangeDensely(s shape, entries []string) string {
	head, newline := strings.TrimSuffix(s.opening+" "+s.base, " "), in.indented("\n  ")
	if unitCount(in.unpainted(strings.Join(entries, ","))) < in.lineWidth && !strings.Contains(s.base, "\n") {
		return head + " " + strings.Join(entries, separator) + " " + s.closing
	}
	gap := newline
	if len(head) == 1 {
		gap = " "
	}
	return head + gap + strings.Join(entries, ","+newline) + " " + s.closing
}

// inColumns arranges short entries of like width as a roughly square block.
func (in *inspector) inColumns(list *goja.Object, entries []string) (rows []string) {
	cells := entries
	if len(entries) > in.maxItems {
		cells = entries[:len(entries)-1]
	}
	widths := make([]int, len(cells))
	for i, cell := range cells {
		widths[i] = displayWidth(in.unpainted(cell))
	}
	columns := in.columnCount(widths, len(entries))
	if columns <= 1 {
		return entries
	}
	columnWidths := make([]int, columns)
	for i, width := range widths {
		columnWidths[i%columns] = max(columnWidths[i%columns], width)
	}
	alignRight := in.beginsWithNumbers(list, len(entries))
	for start := 0; start < len(cells); start += columns {
		var row strings.Builder
		end := min(start+columns, len(cells))
		for i := start; i < end; i++ {
			padding := strings.Repeat(" ", columnWidths[i-start]-widths[i])
			if alignRight {
				row.WriteString(padding)
				padding = ""
			}
			row.WriteString(cells[i])
			if i < end-1 {
				row.WriteString(separator + padding)
			}
		}
		rows = append(rows, row.String())
	}
	return append(rows, entries[len(cells):]...)
}

// columnCount uses Node's formula, given the width of each entry.
func (in *inspector) columnCount(widths []int, entries int) int {
	widest, total := slices.Max(widths), 0
	for _, width := range widths {
		total += width + len(separator)
	}
	cell := widest + len(separator)
	if similarWidths := total > 5*cell || widest <= 6; !similarWidths || 3*cell+in.indent >= in.lineWidth {
		return 1
	}
	const characterAspect = 2.5
	slack := math.Sqrt(float64(cell) - float64(total)/float64(entries))
	weight := max(float64(cell)-3-slack, 1)
	square := math.Round(math.Sqrt(characterAspect*weight*float64(len(widths))) / weight)
	return min(int(square), (in.lineWidth-in.indent)/cell, 4*in.inlineLevels, maxColumns)
}

func (in *inspector) beginsWithNumbers(list *goja.Object, count int) bool {
	for i := range count {
		descriptor := in.Descriptor(list, in.VM.ToValue(i))
		if descriptor == nil {
			return false
		}
		if item := realm.OrUndefined(descriptor.Get("value")); !goja.IsNumber(item) && !goja.IsBigInt(item) {
			return false
		}
	}
	return true
}

// unitCount is the length that JavaScript would give.
func unitCount(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// displayWidth returns how many columns a text takes on a terminal.
func displayWidth(text string) (columns int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r >= ' ' && r <= '~':
			columns++
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
