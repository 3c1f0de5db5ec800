package table

import (
	"fmt"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// The rules in this file accept the likelier of two readings, and add a warning that names the option to settle it.
// Users see these warnings as the doubts of a layout.

// maxColumnWarnings limits the warnings about columns, so that a very wide table does not bury the user in them.
const maxColumnWarnings = 20

func warnOfColumns(d draft) draft {
	warned := 0
	for column := range d.tallies {
		warning := d.columnWarning(column)
		if warning == "" {
			continue
		}
		if warned == maxColumnWarnings {
			return d.withWarning("more columns are ambiguous; list the text columns in `label_columns`")
		}
		d = d.withWarning("%s %s", d.column(column), warning)
		warned++
	}
	return d
}

// columnWarning gives the rest of a sentence that begins with the column's name, or "".
func (d draft) columnWarning(column int) string {
	example := func(test func([]byte) bool) []byte {
		if s, found := d.firstWith(column, test); found {
			return s.cells[column].text
		}
		return nil
	}
	switch n := d.tallies[column]; {
	case n.numbers == n.filled || d.fixed[column] || !d.IsText(column):
	case n.ranges > 0:
		return fmt.Sprintf("was read as text, but %s may be a number whose exponent has no letter; "+
			"if so, write an E before it, and if not, %s",
			fault.Quote(example(hasBareExponent)), d.asText(column))
	case n.numbers > 0 && n.numbers+n.placeholders == n.filled:
		word := example(func(s []byte) bool { return !d.IsMissing(s) && placeholder().Match(s) })
		return fmt.Sprintf("was read as text, but has only numbers and marks such as %s; "+
			"if those are missing values, add %s", fault.Quote(word), d.missingOption(word))
	case n.numbers > 0 && 4*n.numbers >= n.filled && (column > 0 || n.numbers >= n.texts) &&
		n.texts > 0 && n.codesWithE < n.numbers:
		word := example(func(s []byte) bool { return !d.IsMissing(s) && !isNumeric(s) })
		return fmt.Sprintf("was read as text, as it has cells such as %s among its numbers; "+
			"list those in `missing` if it is numeric, and if not, %s", fault.Quote(word), d.asText(column))
	default:
		// The first column often has labels such as 10mg, and percentages are text as dates are.
		text := example(func(s []byte) bool { return !d.IsMissing(s) && !isNumeric(s) })
		if slices.ContainsFunc(text, isDigit) && !dateTimeOrPercent().Match(text) &&
			(IsMoneyOrShare(text) || column > 0 && IsMeasure(text)) {
			return fmt.Sprintf("was read as text, as it has cells such as %s; to have the numbers, "+
				"take their signs and units out of the file, or else %s", fault.Quote(text), d.asText(column))
		}
	}
	return ""
}

func warnOfComma(d draft) draft {
	if d.Sep == "," && d.options.Sep == "" && d.options.Decimal == 0 && !d.hinted && !d.Header &&
		countIf(d.rows, func(s sample) bool { return wholePair().Match(s.Text) }) == len(d.rows) {
		return d.withWarning("%s was read as two columns, but may be one with a decimal comma; "+
			"set `sep` or `decimal` to a comma", fault.Quote(d.rows[0].Text))
	}
	return d
}

// warnOfProse adds a warning for a space-separated table that is mostly words, or that has more title lines than rows.
func warnOfProse(d draft) draft {
	if d.options.Skip != nil || d.options.Sep != "" || d.Sep != Spaces || d.QuotedWords {
		return d
	}
	plainWords := countIf(d.rows[0].cells, func(c cell) bool {
		return !slices.ContainsFunc(c.text, isDigit) && !d.IsMissing(c.text) && !isNumeric(c.text)
	})
	if len(d.above) > max(len(d.rows), 2) || plainWords > d.Width() && (len(d.above) > 0 || !d.Header) {
		return d.withWarning("the lines from %d on were cut at spaces, but may be sentences rather than a table; "+
			"set `sep` to \" \" if they are a table", d.rows[0].Number)
	}
	return d
}

// warnOfFooter adds the warning about a footer at once if the head is the whole file. Otherwise the reader adds it on
// reaching the footer.
func warnOfFooter(d draft) draft {
	if !d.ended {
		return d
	}
	start := len(d.head)
	for start > d.first && (d.Ignores(d.head[start-1].Text) || d.continuesFooter(d.head[start-1].Text)) {
		start--
	}
	afterGap := false
	for _, s := range d.head[start:] {
		switch {
		case d.Ignores(s.Text):
			afterGap = afterGap || !d.HasCommentMark(s.Text)
		case d.Fits(s.Text) && (!afterGap || !OpensNote(s.Text)):
			afterGap = false
		case d.RepeatsTitle(s.Text):
		case d.beginsFooter(s.Text, afterGap):
			return d.withWarning("%s", FooterWarning(s.Line))
		default:
			return d
		}
	}
	return d
}
