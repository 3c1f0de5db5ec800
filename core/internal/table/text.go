package table

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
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
	d.asNumbers = d.lazyNumericDraft(head, o.Comment, o.Skip == nil && (!wellFormed || d.head[0].isRemark()))
	// Most files show their header plainly, and then only a bad line needs the rules for numbers.
	var numeric draft
	plain := wellFormed && d.isPlainHeader(d.firstFilled(0))
	if !plain || d.head[0].numeric || len(d.head) > 2 && !d.head[1].numeric && d.head[2].numeric {
		numeric = d.asNumbers()
	}
	if d.Sep == "" {
		if d.Sep = numeric.Sep; len(numeric.Text) < 2 {
			d.Sep = d.mostConsistentSeparator()
		}
		d = d.cutAsText()
	}
	if d.Sep == Spaces && o.Sep == "" {
		d = d.withWarning("spaces are taken to separate the cells; if each line is one cell, set `sep` to \",\"")
	}
	d, err := d.skipTextTitles(numeric, o.Skip == nil && !plain)
	if err == nil && *o.Header && d.first < len(d.head) {
		if d.head[d.first].Number != numeric.topLine {
			numeric = draft{}
		}
		d, err = d.takeTextHeader(numeric, &o)
	}
	if err == nil {
		d, err = d.findTextColumns(o.Numbers)
	}
	r := d.result()
	// A pipe need not fill the head if the options leave nothing to work out.
	r.Settled = len(d.Text) > 0 && o.Sep != "" && o.Skip != nil && (o.Decimal != 0 || o.Numbers == nil)
	return r, err
}

// lazyNumericDraft applies the rules for numbers when first asked. Its draft is empty if they do not suit the table.
func (d draft) lazyNumericDraft(head []Line, comment *string, mayHaveComments bool) func() draft {
	o, header, ended := *d.options, *d.options.Header, d.ended
	if o.Sep = d.Sep; header {
		o.Header = nil // a header that is forced on the rules could be a row
	}
	if mayHaveComments {
		o.Comment = comment
	}
	head = slices.Clone(head)
	for i := range head {
		head[i].Text = bytes.Clone(head[i].Text) // the memory of its block is used again
	}
	return sync.OnceValue(func() draft {
		d, err := apply(topRules, newDraft(head, ended, &o))
		if err != nil || d.Header != header || !d.suitsText() {
			return draft{}
		}
		if comment == nil { // for the lines past the head
			d.Comment, d.strictComment = "#", false
		}
		return d
	})
}

// suitsText reports whether a layout for numbers can be trusted where any cell may be text.
func (d draft) suitsText() bool {
	if len(d.rows) == 0 || d.Width() == 0 || d.Ragged {
		return false
	}
	top := slices.IndexFunc(d.head, func(s sample) bool { return s.Number == d.topLine })
	// Any comment may have a word for each column, so the line below it must not be the header.
	if d.namesAreComment && (!d.isFullRow(d.head[d.first]) ||
		d.Width() < len(d.Text) && !bytes.Contains(d.head[top].Text, []byte(d.Sep))) {
		return false
	}
	// A title as wide as the table may be its header, with a row of words below it.
	for i, s := range d.head[:top] {
		isAsWide := d.Sep != Spaces && len(s.cells) >= len(d.Text) && !s.isProse() &&
			countIf(s.cells[1:], isFilled) == len(d.Text)-1
		if d.Header && !d.Ignores(s.Text) && (len(d.Text) == 1 || isAsWide && (i == top-1 || !d.namesNumbers(top))) {
			return false
		}
	}
	// Between spaces, only the numbers show whether several words are one label or several cells.
	return d.options.Sep != "" || d.Sep != Spaces ||
		d.Header && !slices.ContainsFunc(d.rows, func(s sample) bool { return len(s.cells) != len(d.Text) }) &&
			(len(d.rows) > 1 || d.first == len(d.head)-1 && d.above == nil)
}

// withCertainSeparator takes a separator that is given, or one under which the head is well formed by RFC 4180, so that
// a correct CSV file never depends on a vote. It leaves Sep empty if there is none.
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
		switch top := rival.firstFilled(0); {
		case top == len(rival.head):
		case sep == Spaces: // R quotes every name
			if names := rival.head[top].cells; len(names) > 1 && countIf(names, isQuoted) == len(names) {
				return rival, false
			}
		case rival.isWellFormed(2), sep == "," && d.mentions(`"`) && rival.isWellFormed(1):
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

// withTextRows makes a row of every line below the top that is not passed over.
func (d draft) withTextRows() draft {
	isOther := func(s sample) bool { return d.isOtherLine(s.Text) || d.isGap(s) }
	if d.rows = d.head[d.first:]; slices.ContainsFunc(d.rows, isOther) {
		d.rows = slices.DeleteFunc(slices.Clone(d.rows), isOther)
	}
	return d
}

// findTextColumns counts the columns, and finds the decimal mark of those that hold numbers.
func (d draft) findTextColumns(numbers func([]string, int) (func(int) bool, error)) (draft, error) {
	d = d.withTextRows()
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
	for column := range d.Text {
		d.Text[column] = !isNumber(column)
	}
	d.isNumber = isNumber
	found, err := findDecimal(d)
	if err = cmp.Or(err, checkPoints(found)); err == nil {
		return found, nil
	}
	// The numbers that were not asked for may show the mark.
	all := d
	all.Text = make([]bool, columns)
	for column := range all.Text {
		all.Text[column] = d.Text[column] && d.tallyOf(d.rows, column, false).isText()
	}
	if found, failed := findDecimal(all); failed == nil && !found.decimalUnsure {
		found.Text = d.Text
		return found, nil
	}
	return d, err
}
