package table

import (
	"slices"
	"strconv"
)

// Table is all that reading a row depends on. Its methods never change it, so any goroutine may call them.
type Table struct {
	Sep         string
	Decimal     byte
	Comment     string
	Count       int // rows promised by word2vec's first line, else -1
	Header      bool
	Text        []bool   // by column
	Units       []string // by column; nil without a line of them
	Missing     []string
	Ragged      bool
	QuotedWords bool // quotes count between spaces, where embeddings have them as words
	Grouping    bool // numbers may have thousands separators
	TrailingSep bool // rows end with a separator

	quoting      quoting
	strictQuotes bool   // `quote` was set, so no quote is taken for a stray one
	usualCells   int    // the commonest count of cells in a line of the head
	newline      string // the line end between rows, if it is read as LF inside a cell too

	// These are set only by inferText.
	padding   int  // how many more cells a row may have, since the header ends in as many separators
	exact     bool // a cell keeps its blanks
	isNumber  func(column int) bool
	asNumbers func() draft // how the table would be read as one of numbers; empty if it could not be

	header        []string // the cells of the header
	headerLine    string   // as it is written, unless it is only numbers
	above         []string // the titles and the line of units
	missingSeen   []string // the words in the head that stand for a number, known or not
	unseen        []bool   // by column: the head has nothing in it
	integers      []bool   // by column: the head has only whole numbers in it, so 1D2 is a code
	decimalUnsure bool     // so a comma cannot be taken for a thousands separator
	bareExponents bool     // 0.25-100 is a number
	bareNumbers   bool     // the ordinary rows of the head have their numbers without quotes
	tabComments   bool     // a cell after a tab may be a comment
	tokens        bool     // the rows are embeddings, whose label may be anything
	tagged        bool     // the head has rows whose label begins with the comment mark
	strictComment bool     // the comment mark was given, so it never begins a row
}

// IsText reports whether a column, counted from 0, is text.
func (t *Table) IsText(column int) bool {
	if column < len(t.Text) {
		return t.Text[column]
	}
	return t.exact && (t.isNumber == nil || !t.isNumber(column))
}

// IsMissing reports whether a cell stands for a missing value.
func (t *Table) IsMissing(s []byte) bool {
	return len(s) == 0 || slices.Contains(t.Missing, string(s))
}

// LabelColumns lists the text columns.
func (t *Table) LabelColumns() []int {
	var columns []int
	for i, text := range t.Text {
		if text {
			columns = append(columns, i)
		}
	}
	return columns
}

// Width counts the numeric columns.
func (t *Table) Width() int { return countIf(t.Text, func(text bool) bool { return !text }) }

// Names gives the header's name for each column, or nil. The caller must not change them.
func (t *Table) Names() []string {
	switch {
	case t.Header && len(t.header) == len(t.Text)-1:
		return slices.Concat([]string{""}, t.header) // R leaves the column of row names unnamed
	case t.Ragged:
		return t.header
	}
	return t.header[:min(len(t.header), len(t.Text))]
}

// columnsNamed finds the columns of a name, or if there are none, the one at that position from 1.
func (t *Table) columnsNamed(name string) []int {
	var columns []int
	for i, other := range t.Names() {
		if other == name && i < len(t.Text) {
			columns = append(columns, i)
		}
	}
	if position, err := strconv.Atoi(name); columns == nil && err == nil && 1 <= position && position <= len(t.Text) {
		return []int{position - 1}
	}
	return columns
}
