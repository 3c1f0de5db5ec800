package table

import (
	"slices"
	"strconv"

	"github.com/sennit/sennit/internal/sys/textutil"
)

var countLine = textutil.LazyRegexp(`^[ \t]*(\d{1,15})[ \t]+([1-9]\d{0,8})[ \t]*$`)

// findCountLine accepts word2vec's "count width" line only if the rows agree with it.
func findCountLine(d draft) draft {
	o := d.options
	if d.first == len(d.head) || o.Header != nil && !*o.Header || o.Label != nil && !*o.Label ||
		o.LabelColumns != nil && !slices.Equal(o.LabelColumns, []int{0}) {
		return d
	}
	top := d.head[d.first]
	match := countLine().FindSubmatch(top.Text)
	if match == nil || top.hadComment || len(top.cells) > 2 && top.Text[0] == '\t' {
		return d
	}
	count, _ := strconv.Atoi(string(match[1]))
	width, _ := strconv.Atoi(string(match[2]))
	counted := d.from(d.first + 1)
	rows := counted.rows
	fits := slices.ContainsFunc(rows[:min(len(rows), 2)], func(s sample) bool { return len(s.cells) == width+1 })
	if fits && (width == 1 || d.Ragged) {
		fits = d.tallyOf(rows, 0, true).isText() // otherwise the line is an ordinary row
	}
	if !fits && (width == 1 || d.Ragged || counted.usualWidth() != width+1 && !counted.hasTokensBefore(width)) {
		return d
	}
	counted.Count, counted.Text = count, make([]bool, width+1)
	if !d.strictComment {
		counted.Comment = ""
	}
	return counted.from(counted.first)
}

// hasTokensBefore reports whether every row is a token followed by the given count of numbers, and some tokens
// are one word.
func (d draft) hasTokensBefore(width int) bool {
	if !slices.ContainsFunc(d.rows, func(s sample) bool { return len(s.cells) == width+1 }) {
		return false
	}
	d.Text, d.tokens = slices.Concat([]bool{true}, make([]bool, width)), true
	return !slices.ContainsFunc(d.rows, func(s sample) bool { return !d.Fits(s.Text) }) &&
		d.tallyOf(d.rows, 0, true).isText()
}

// minEmbeddingWidth is how many fractions must follow a word for a file without a count line to be taken for
// embeddings.
const minEmbeddingWidth = 8

func findTokens(d draft) draft {
	hasFractions := func(n tally) bool { return 2*n.wholes < n.numbers }
	d.tokens = d.Count >= 0 || !d.Header && d.Width() >= minEmbeddingWidth &&
		slices.Equal(d.LabelColumns(), []int{0}) && countIf(d.tallies[1:], hasFractions) == d.Width()
	return d
}

func findTags(d draft) draft {
	d.tagged = slices.ContainsFunc(d.head[d.first:], func(s sample) bool {
		return d.beginsWithTag(s.Text) && d.Fits(s.Text)
	})
	return d
}
