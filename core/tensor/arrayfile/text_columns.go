package arrayfile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// The only text that a tensor keeps is the labels of its rows. Leaving out the other text columns suits names, dates
// and codes, but a column that people would call numbers must not be left out unnoticed. This file tells the two apart.

var (
	grouped = textutil.LazyRegexp(`^[-+]?\d{1,3}([,.'’\pZ]\d{3})+([.,]\d+)?$`)
	// missingMark matches what people write in place of a number, and never as a name.
	missingMark = textutil.LazyRegexp(`^(?i:#?n[/.]?a\.?|nan|none|null|nil|(\p{Sc}\pZ*)?[.?*_\p{Pd}−…]{1,4})$`)
)

const (
	// judgedRows is how many rows show what a column with numbers or varied words is.
	judgedRows = 1000
	// fewWords is the most different words that can all stand for a missing number, as "unknown" and "refused" do.
	fewWords = 2
	// mostSamples is how many different cells of one kind are kept.
	mostSamples = 8
)

// textColumn counts the kinds of cell in a column that the reader took for text.
type textColumn struct {
	label               int // its position among the text columns
	numbers, fractions  int // the second counts some of the first
	money, measures     int
	marks, words, codes int // the last is not 0 if a word has a digit

	amountSamples, markSamples, wordSamples []string
}

func (c *textColumn) add(cell []byte) {
	isAmong := func(samples []string) bool {
		return slices.ContainsFunc(samples, func(sample string) bool { return sample == string(cell) })
	}
	switch {
	case len(cell) == 0:
	case isAmong(c.markSamples):
		c.marks++
	case isAmong(c.wordSamples):
		c.words++
	default:
		c.addUnknown(cell)
	}
}

func (c *textColumn) addUnknown(cell []byte) {
	switch hasDigit := bytes.ContainsFunc(cell, unicode.IsDigit); {
	case hasDigit && isPlainNumber(cell):
		c.numbers++
		if bytes.ContainsAny(cell, ".,") {
			c.fractions++
		}
	case hasDigit && table.IsMoneyOrShare(cell):
		c.money, c.amountSamples = c.money+1, sampled(c.amountSamples, cell)
	case hasDigit && table.IsMeasure(cell):
		c.measures, c.amountSamples = c.measures+1, sampled(c.amountSamples, cell)
	case missingMark().Match(cell):
		c.marks, c.markSamples = c.marks+1, sampled(c.markSamples, cell)
	default:
		c.words, c.wordSamples = c.words+1, sampled(c.wordSamples, cell)
		if hasDigit {
			c.codes++
		}
	}
}

func isPlainNumber(cell []byte) bool {
	_, withPoint := floats.Token64(cell, '.')
	_, withComma := floats.Token64(cell, ',')
	return max(withPoint, withComma) == len(cell) || grouped().Match(cell)
}

func sampled(samples []string, cell []byte) []string {
	if len(samples) == mostSamples || slices.Contains(samples, string(cell)) {
		return samples
	}
	return append(samples, string(cell))
}

// isOpen reports whether later rows could still show that the column is numbers with gaps.
func (c *textColumn) isOpen() bool {
	return c.codes+c.money+c.measures+c.numbers == 0 && len(c.wordSamples) <= fewWords
}

// hasAmounts reports whether most cells are numbers with a sign or a unit. A table's first column often has such
// labels as 10mg and 7B, so there only money and percentages under a name count.
func (c *textColumn) hasAmounts(layout rows.Layout) bool {
	if layout.LabelColumns[c.label] == 0 {
		return c.money > 0 && c.words+c.measures == 0 && layout.Header && layout.LabelNames[0] != ""
	}
	// A few values with units that come again and again, such as 1 min and 15 min, name the groups of an experiment.
	areLevels := c.money+c.numbers == 0 && len(c.amountSamples) < mostSamples && c.measures >= 4*len(c.amountSamples)
	arePrices := c.money > 0 && c.codes == 0 && len(c.wordSamples) <= fewWords // even if most are "free"
	return arePrices || c.amountSamples != nil && !areLevels && c.money+c.measures+c.numbers > c.words
}

// hasGaps reports whether the column is numbers, outvoted by what stands for the missing ones.
func (c *textColumn) hasGaps(layout rows.Layout) bool {
	switch {
	case c.numbers == 0 || c.marks+c.words == 0 || c.codes > 0 || c.amountSamples != nil:
		return false
	case layout.LabelColumns[c.label] == 0:
		return c.words == 0 && (!layout.Header || layout.LabelNames[0] != "")
	}
	return len(c.wordSamples) <= fewWords || 4*c.fractions >= c.numbers+c.words
}

// textColumns watches the text columns that no option has settled.
type textColumns struct {
	layout  rows.Layout
	watched []*textColumn
	rows    int
}

func watchTextColumns(layout rows.Layout, o rows.Options) textColumns {
	all := textColumns{layout: layout}
	for label, column := range layout.LabelColumns {
		settled := o.LabelColumns != nil || column == 0 && (o.Label != nil || layout.Count >= 0) ||
			label < len(layout.LabelNames) && slices.Contains(o.Text, layout.LabelNames[label]) ||
			slices.Contains(o.Text, strconv.Itoa(column+1)) && !isColumnName(layout, strconv.Itoa(column+1))
		if !settled {
			all.watched = append(all.watched, &textColumn{label: label})
		}
	}
	return all
}

func isColumnName(layout rows.Layout, name string) bool {
	return slices.Contains(layout.Names, name) || slices.Contains(layout.LabelNames, name)
}

// add judges the columns after every judgedRows rows, so that the verdict does not depend on the size of a batch.
func (t *textColumns) add(batch *rows.Batch) error {
	for row := 0; row < batch.Rows && len(t.watched) > 0; row++ {
		for _, c := range t.watched {
			c.add(batch.Label(row, c.label))
		}
		if t.rows++; t.rows%judgedRows == 0 {
			if err := t.judge(); err != nil {
				return err
			}
			t.watched = slices.DeleteFunc(t.watched, func(c *textColumn) bool { return !c.isOpen() })
		}
	}
	return nil
}

// judge refuses the table if numbers would be left out. It names every such column, so that one change settles all.
func (t *textColumns) judge() error {
	const mostDescribed = 5
	var causes, names, missing []string
	hasAmounts := false
	for _, c := range t.watched {
		name := textColumnName(t.layout, c.label)
		switch gaps := slices.Concat(c.markSamples, c.wordSamples); {
		case c.hasAmounts(t.layout):
			causes = append(causes, fmt.Sprintf("%s has cells such as %s", name, fault.Quote(c.amountSamples[0])))
			hasAmounts = true
		case c.hasGaps(t.layout):
			causes = append(causes, fmt.Sprintf("%s has numbers among cells such as %s", name, fault.Quote(gaps[0])))
			missing = append(missing, gaps...)
		default:
			continue
		}
		names = append(names, t.optionName(c.label))
	}
	if len(causes) == 0 {
		return nil
	}
	if more := len(causes) - mostDescribed; more > 0 {
		causes = append(causes[:mostDescribed], fmt.Sprintf("%d more are like them", more))
	}
	var fixes []string
	if slices.Sort(missing); len(missing) > 0 {
		fixes = append(fixes, "if those are missing values, add `missing` "+optionList(slices.Compact(missing)))
	}
	if hasAmounts {
		fixes = append(fixes, "to have the numbers, take their signs and units out of the file")
	}
	return fault.New(fault.Number, "%s, so the tensor would lack those numbers; %s; to do without them, add `text` %s",
		strings.Join(causes, ", and "), strings.Join(fixes, "; "), optionList(names))
}

// optionName gives what the option Text calls a text column: its name if a flag's list can hold that, or its position.
func (t *textColumns) optionName(label int) string {
	if names := t.layout.LabelNames; label < len(names) && pasteable().MatchString(names[label]) {
		return names[label]
	}
	return strconv.Itoa(t.layout.LabelColumns[label] + 1)
}

// pasteable matches text that means the same between double quotes in a shell and in a script, and has no comma.
var pasteable = textutil.LazyRegexp("^[^\"$`!\\\\,\\pC]{1,40}$")

func optionList(items []string) string {
	const most = 40
	return `"` + fault.Printable(fmt.Sprintf("%.2000s", strings.Join(items[:min(len(items), most)], ","))) + `"`
}

// textColumnName names a text column in a message.
func textColumnName(layout rows.Layout, label int) string {
	if label < len(layout.LabelNames) && layout.LabelNames[label] != "" {
		return "column " + fault.Quote(layout.LabelNames[label])
	}
	return "column " + strconv.Itoa(layout.LabelColumns[label]+1)
}
