package table

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

// TextOptions are for a table whose cells are text. Of Options it has no use for those about text columns, and Header
// must be set.
type TextOptions struct {
	Options
	// Numbers is given the names and the count of columns, and tells which hold numbers. It may be nil.
	Numbers  func(names []string, columns int) (isNumber func(column int) bool, err error)
	Raw      bool              // leave the apostrophes that keep a formula from running
	MaxCells int               // in a row
	OnError  func(error) error // may be nil
}

// inferText works out the layout of a table that need hold no number. If it does hold some, it has the separator,
// titles, header and units that Infer would find.
func inferText(head []Line, ended bool, o TextOptions) (Result, error) {
	strict := o.Options
	strict.Comment = cmp.Or(o.Comment, new(""))
	d := newDraft(head, ended, &strict)
	if err := d.checkWidths(); err != nil {
		return Result{}, err
	}
	d, wellFormed := d.withCertainSeparator()
	guess := o.Options
	guess.Sep = d.Sep
	if *o.Header {
		guess.Header = nil // a header that is forced on the rules could be a row
	}
	if o.Skip != nil || wellFormed && !d.head[d.first].isRemark() {
		guess.Comment = strict.Comment
	}
	// Most files show their header plainly, and then only a bad line needs the rules for numbers.
	plain := wellFormed && d.isPlainHeader(d.firstFilled(d.first))
	asNumbers := lazyNumericDraft(head, ended, guess, *o.Header)
	var numeric draft
	if !plain || len(d.head[0].cells) == 1 || d.head[0].numeric || len(d.head) > 2 && !d.head[1].numeric && d.head[2].numeric {
		numeric = asNumbers()
	}
	found := numeric.Text != nil
	if d.Sep == "" {
		d.Sep = numeric.Sep
		if !found {
			d.Sep = d.mostConsistentSeparator()
		}
		d = d.cutAsText()
	}
	if d.Sep == Spaces && o.Sep == "" {
		d = d.withDoubt("spaces are taken to separate the cells; if each line is one cell, set `sep` to \",\"")
	}
	top := d.firstFilled(d.first)
	if o.Skip == nil && !plain {
		if top = d.findTextTop(); found && (!numeric.namesAreComment || d.head[d.indexOf(numeric.topLine)].isRemark()) {
			top = d.indexOf(numeric.topLine)
		}
		if top > d.firstFilled(d.first) && top < len(d.head) {
			d = d.withDoubt("the text above line %d is taken for a title; if the table begins higher, set `skip`",
				d.head[top].Number)
		}
	}
	if d = d.skipTo(top); !found || top == len(d.head) || d.head[top].Number != numeric.topLine {
		numeric = draft{}
	}
	d.asNumbers = func() *Table {
		numeric := asNumbers()
		if o.Comment == nil {
			numeric.Comment, numeric.strictComment = "#", false
		}
		if numeric.Text == nil {
			return nil
		}
		return &numeric.Table
	}
	for _, s := range d.head[:d.first] {
		if s.Err != nil && *o.Header { // it may be the header
			return Result{}, s.Err
		} else if s.Err != nil {
			d = d.from(min(d.first, d.indexOf(s.Number)))
		}
	}
	d, err := d.takeTextHeader(numeric, &o)
	if err == nil {
		d, err = d.findTextColumns(o.Numbers)
	}
	return d.textResult(o.Numbers != nil), err
}

// lazyNumericDraft applies the rules for numbers when first asked. Its draft is empty if they do not suit the table.
func lazyNumericDraft(head []Line, ended bool, o Options, header bool) func() draft {
	head = slices.Clone(head)
	for i := range head {
		head[i].Text = bytes.Clone(head[i].Text) // the memory of its block is used again
	}
	return sync.OnceValue(func() draft {
		d, err := apply(topRules, newDraft(head, ended, &o))
		// Between spaces only the numbers tell a label of several words from several cells.
		isWider := func(s sample) bool { return len(s.cells) != len(d.Text) }
		if err != nil || d.Header != header || len(d.rows) == 0 || d.Width() == 0 || o.Ragged || o.Sep == "" &&
			(len(d.Text) == 1 || d.Sep == Spaces && (!header || slices.ContainsFunc(d.rows, isWider))) {
			return draft{}
		}
		return d
	})
}

// withCertainSeparator takes a separator that is given, or under which the head is as RFC 4180 has it. So what a
// careful program writes is never left to a vote. It leaves Sep empty if there is none.
func (d draft) withCertainSeparator() (_ draft, wellFormed bool) {
	if d = d.withHint(); d.Sep != "" {
		d = d.cutAsText()
		return d, d.isWellFormed(1)
	}
	for _, sep := range slices.Concat(delimiters, []string{Spaces}) {
		rival := d
		if rival.Sep = sep; sep != "," && !d.mentions(sep) || sep == Spaces && !d.mentions(`"`) {
			continue
		}
		rival = rival.cutAsText()
		top := rival.firstFilled(0)
		switch beginsQuoted := func(s sample) bool { return len(s.cells) > 0 && s.cells[0].quoted }; {
		case top == len(rival.head):
		case sep == Spaces: // R quotes every name
			if names := rival.head[top].cells; len(names) > 1 && countIf(names, isQuoted) == len(names) {
				return rival, false
			}
		case rival.isWellFormed(2), sep == "," && rival.isWellFormed(1) && slices.ContainsFunc(rival.head, beginsQuoted):
			return rival, true
		}
	}
	return d, false
}

// cutAsText cuts the head at Sep. Quotes count between spaces too, unless they are words there.
func (d draft) cutAsText() draft {
	d.QuotedWords = d.Sep == Spaces
	cut := findBackslashes(d.cutAt(d.Sep)).joinQuoted()
	if d.QuotedWords && !d.strictQuotes && cut.flaws() > 0 && !d.cutAt(d.Sep).showsQuotedWords() {
		d.QuotedWords = false
		return d.cutAt(d.Sep)
	}
	return cut
}

// mostConsistentSeparator returns the delimiter that cuts the most lines into equally many cells. Spaces count only if
// they line up numbers. A table of one column gets a comma.
func (d draft) mostConsistentSeparator() string {
	winner, best, bestShare := ",", 0, 0.0
	d.Comment = cmp.Or(d.Comment, "#")
	for _, sep := range delimiters {
		if !d.mentions(sep) {
			continue
		}
		rival := d.cutAt(sep).withJoinedLines()
		_, alike, lines := rival.commonWidth()
		topIsCut := len(rival.head) > 0 && len(rival.head[0].cells) > 1
		// Shares are compared, as a wrong separator fails to join the lines of a quoted cell and so has more.
		if share := float64(alike) / float64(max(lines, 1)); share > bestShare && (share > 0.5 || topIsCut) {
			winner, best, bestShare = sep, alike, share
		}
	}
	spaced := findQuotedWords(d.cutAt(Spaces))
	width, alike, lines := spaced.commonWidth()
	topFits := slices.ContainsFunc(spaced.head, func(s sample) bool { return !s.numeric && len(s.cells) == width }) ||
		alike == lines
	if alike > best && topFits && 4*alike >= 3*lines && 2*len(spaced.rows) >= lines && winner == "," &&
		(best == 0 || chooseSeparator(d).Sep == Spaces) {
		return Spaces
	}
	return winner
}

// takeTextHeader takes the first line for the names, and the units if they were found as in a table of numbers.
func (d draft) takeTextHeader(numeric draft, o *TextOptions) (draft, error) {
	if !*d.options.Header || d.first == len(d.head) {
		return d, nil
	}
	s := d.head[d.first]
	_, bad := d.split(s.Text)
	if at := slices.IndexFunc(s.cells, func(c cell) bool { return !c.quoted && bytes.IndexByte(c.text, 0) >= 0 }); at >= 0 {
		bad = ErrorAt(s.cells[at].at, fault.Format, "the header has a NUL byte, so it is not text")
	}
	if bad != nil {
		return d, s.Place(bad)
	}
	d = d.takeHeader()
	if numeric.namesAreComment {
		d.header, s.cells = numeric.header, nil
	}
	for i := 0; i < len(d.header) && !o.Raw; i++ {
		d.header[i] = UnescapeFormula(d.header[i])
	}
	rows := d.textRows()
	namesRow := func(row sample) bool {
		return len(row.cells) == len(d.header)+1 &&
			(len(numeric.Text) == len(row.cells) || row.cells[0].quoted && countIf(s.cells, isQuoted) == len(d.header))
	}
	if len(rows) > 0 && 2*countIf(rows, namesRow) > len(rows) { // R gives the column of row names no name
		d.header = slices.Concat([]string{""}, d.header)
	}
	if len(d.header) == 1 && numeric.Text == nil {
		d.headerLine = "" // a list of words may hold its own name
	}
	// The last columns may come only from separators that end the lines.
	for width := len(s.cells); width > 1 && !isUsed(s.cells[width-1]) &&
		!slices.ContainsFunc(rows, func(s sample) bool { return len(s.cells) >= width && isUsed(s.cells[width-1]) }); {
		width, d.header, d.padding = width-1, d.header[:width-1], d.padding+1
	}
	if s.numeric && numeric.Text == nil {
		d = d.withDoubt("line %d is taken for the header, but holds a number; if it is a row, set `header` to false",
			s.Number)
	}
	// A size or a grade looks like a unit too, but then it is seldom the only one in its column.
	if next := d.first; numeric.Units != nil && d.head[next].Number == numeric.unitsLine &&
		!slices.ContainsFunc(rows, func(s sample) bool {
			return len(s.cells) == len(d.header) && !numeric.isFullRow(s) && !numeric.RepeatsTitle(s.Text)
		}) &&
		(o.Numbers != nil || o.Skip == nil && !d.isAllQuoted(d.head[next+1].Text)) {
		d = d.skipTo(next+1).withDoubt("line %d is taken for units; if it is a row, set `skip` to %d",
			d.head[next].Number, s.Number-1)
	}
	return d, nil
}

// textRows gives the lines of the head that are rows.
func (d draft) textRows() []sample {
	return slices.DeleteFunc(slices.Clone(d.head[d.first:]), func(s sample) bool {
		return d.isOtherLine(s.Text) || d.isGap(s)
	})
}

// findTextColumns counts the columns, and finds the decimal mark of those that hold numbers.
func (d draft) findTextColumns(numbers func([]string, int) (func(int) bool, error)) (draft, error) {
	d.rows = d.textRows()
	columns := len(d.header)
	if !d.Header && len(d.rows) > 0 {
		columns = len(d.rows[0].cells)
	}
	d.Text, d.exact = slices.Repeat([]bool{true}, columns), true
	if numbers == nil || columns == 0 {
		return d, nil
	}
	isNumber, err := numbers(d.header, columns)
	if err != nil {
		return d, err
	}
	for i := range d.rows {
		d.rows[i].cells = slices.Clone(d.rows[i].cells)
		for column := range d.rows[i].cells {
			if !isNumber(column) {
				d.rows[i].cells[column].text = nil
			}
		}
	}
	for column := range d.Text {
		d.Text[column] = !isNumber(column)
	}
	d.isNumber = isNumber
	if d, err = findDecimal(d); err == nil {
		err = checkPoints(d)
	}
	return d, err
}

func (d draft) textResult(hasNumbers bool) Result {
	// A pipe need not fill the head if the options leave nothing to work out.
	r, o := d.result(), d.options
	r.newline, r.Spanning = "", nil
	r.Settled = len(d.Text) > 0 && o.Sep != "" && o.Skip != nil && (o.Decimal != 0 || !hasNumbers)
	return r
}
