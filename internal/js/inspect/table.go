package inspect

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

type column struct {
	title string
	cells map[int]string // by row
}

func newColumn(title string) column { return column{title, map[int]string{}} }

// tableText draws data for console.table. wanted is an array of the columns to show, or nil for all.
func tableText(vm *goja.Runtime, data, wanted *goja.Object) string {
	f := formatter{Realm: realm.Realm{VM: vm}}
	if kind := private.KindOf(data); kind == private.Map || kind == private.Set {
		return drawTable(f.collectionColumns(data, kind))
	}
	return drawTable(f.recordColumns(data, wanted))
}

func (f formatter) collectionColumns(collection *goja.Object, kind private.Kind) []column {
	index, keys, values := newColumn("(iteration index)"), newColumn("Key"), newColumn("Values")
	f.EachEntry(collection, kindNames[kind], func(key, value goja.Value) bool {
		row := len(index.cells)
		index.cells[row], values.cells[row] = strconv.Itoa(row), f.cell(value)
		if kind == private.Map {
			keys.cells[row] = f.cell(key)
		}
		return true
	})
	if kind == private.Map {
		return []column{index, keys, values}
	}
	return []column{index, values}
}

func (f formatter) recordColumns(data, wanted *goja.Object) []column {
	index, values := newColumn("(index)"), newColumn("Values")
	var fields []column
	byName := map[string]column{}
	add := func(name string) {
		if _, known := byName[name]; !known {
			byName[name] = newColumn(name)
			fields = append(fields, byName[name])
		}
	}
	if wanted != nil {
		for _, key := range wanted.Keys() {
			add(realm.OrUndefined(wanted.Get(key)).String())
		}
	}
	for row, key := range data.Keys() {
		index.cells[row] = escapeWhere(key, unicode.IsControl)
		item := data.Get(key)
		record, ok := item.(*goja.Object)
		if !ok {
			values.cells[row] = f.cell(item)
			continue
		}
		for _, name := range record.Keys() {
			if wanted == nil {
				add(name)
			}
			if field, shown := byName[name]; shown {
				field.cells[row] = f.cell(record.Get(name))
			}
		}
	}
	// Indexes come first, as among an object's keys.
	rank := func(field column) int64 {
		if index, ok := arrayIndex(field.title); ok {
			return index
		}
		return math.MaxInt64
	}
	slices.SortStableFunc(fields, func(a, b column) int { return cmp.Compare(rank(a), rank(b)) })
	if len(values.cells) > 0 {
		fields = append(fields, values)
	}
	return append([]column{index}, fields...)
}

func (f formatter) cell(value goja.Value) string {
	const maxCellItems, maxCellKeys = 3, 2
	in := newInspector(f.VM)
	in.depth, in.colors, in.maxItems, in.lineWidth = 0, false, maxCellItems, math.MaxInt
	if object, ok := value.(*goja.Object); ok {
		kind := private.KindOf(object)
		if kind != private.Array && kind != private.TypedArray && len(object.Keys()) > maxCellKeys {
			in.depth = -1
		}
	}
	return escapeWhere(in.value(value, 0), unicode.IsControl)
}

// drawTable draws the columns in a box. The first column must have a cell in every row.
func drawTable(columns []column) string {
	widths, rules := make([]int, len(columns)), make([]string, len(columns))
	for i := range columns {
		columns[i].title = escapeWhere(columns[i].title, unicode.IsControl)
		widths[i] = displayWidth(columns[i].title)
		for _, cell := range columns[i].cells {
			widths[i] = max(widths[i], displayWidth(cell))
		}
		rules[i] = strings.Repeat("─", widths[i]+2)
	}
	var out strings.Builder
	drawRow := func(cell func(column) string) {
		for i, column := range columns {
			text := cell(column)
			out.WriteString("│ " + text + strings.Repeat(" ", widths[i]-displayWidth(text)+1))
		}
		out.WriteString("│\n")
	}
	out.WriteString("┌" + strings.Join(rules, "┬") + "┐\n")
	drawRow(func(c column) string { return c.title })
	out.WriteString("├" + strings.Join(rules, "┼") + "┤\n")
	for row := range len(columns[0].cells) {
		drawRow(func(c column) string { return c.cells[row] })
	}
	out.WriteString("└" + strings.Join(rules, "┴") + "┘")
	return out.String()
}
