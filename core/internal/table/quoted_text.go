package table

import (
	"bytes"
	"slices"

	"github.com/sennit/sennit/core/floats"
)

// findQuotedText recognises a file that has all its text in quotes and all its numbers bare, as R and Python's
// QUOTE_NONNUMERIC write. The quotes then settle what is a name or a label, whatever those look like, and the result is
// stored as if the user had set the options.
func findQuotedText(d draft) draft {
	o := *d.options
	if len(d.source) == 0 || !bytes.HasPrefix(d.source[0].Text, []byte(`"`)) || o.Sep != "" && o.Sep != "," ||
		o.Decimal == ',' || o.Ragged {
		return d
	}
	plain := d.cutAt(",")
	lines := plain.withJoinedLines().head
	if len(lines) == 0 || slices.ContainsFunc(lines, func(s sample) bool {
		_, bad := plain.split(s.Text)
		return bad != nil || len(s.cells) != len(lines[0].cells)
	}) {
		return d
	}
	top, rows := lines[0].cells, lines
	named := countIf(top, isQuoted) == len(top)
	if named {
		rows = lines[1:]
	}
	if len(rows) == 0 {
		return d
	}
	labelled := len(top) > 1 && rows[0].cells[0].quoted
	for n, s := range rows {
		allQuoted := n > 0 && labelled && isQuotedAsRow(s.cells) && IsTotalLabel(s.cells[0].text)
		for i, c := range s.cells {
			if isLabel := labelled && i == 0; c.quoted != (isLabel || allQuoted) || !isLabel && !isNumber(c.text, '.') {
				return d
			}
		}
	}
	// Other writers quote a number for its comma alone, or quote every name.
	if o.Label == nil && o.LabelColumns == nil && labelled && (named && !isFilled(top[0]) ||
		!named && slices.ContainsFunc(rows, func(s sample) bool { return !isNumberWithComma(s.cells[0].text) })) {
		o.Label = new(true)
	}
	if o.Header == nil && named {
		o.Header = new(true)
	}
	if o.Skip == nil {
		o.Skip = new(0)
	}
	o.Sep = ","
	d.options, d.Sep, d.strictQuotes = &o, o.Sep, true
	return d
}

// NeedsQuotesAsText reports whether text that stands bare could pass for a number, or a damaged or missing one.
func NeedsQuotesAsText(text string) bool {
	cell := trimBlanks([]byte(text))
	if _, n := floats.Token64(cell, '.'); n == 0 && isName(cell) { // the usual case, which is spared the patterns
		return len(cell) <= len("null") && isPlaceholder(cell)
	}
	return resemblesNumber(cell) || isPlaceholder(cell)
}

// isQuotedAsRow reports whether every cell is quoted, and some number for no comma of its own. Among rows with bare
// numbers, that is how a writer marks a row as an ordinary one.
func isQuotedAsRow(cells []cell) bool {
	return countIf(cells, isQuoted) == len(cells) &&
		slices.ContainsFunc(cells, func(c cell) bool { return isNumeric(c.text) && !isNumberWithComma(c.text) })
}

func hasBareNumber(s sample) bool {
	return slices.ContainsFunc(s.cells, func(c cell) bool { return !c.quoted && isNumeric(c.text) })
}

// quotesNumbers reports whether a row that is not labelled as a total has a number in quotes, after any label.
func quotesNumbers(s sample) bool {
	return slices.ContainsFunc(s.cells[1:], func(c cell) bool { return c.quoted && isNumeric(c.text) }) &&
		!slices.ContainsFunc(s.cells, func(c cell) bool { return IsTotalLabel(c.text) })
}

func isNumberWithComma(s []byte) bool { return bytes.IndexByte(s, ',') >= 0 && isNumeric(s) }
