package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

var delimiters = []string{"\t", ";", "|", ","}

// SeparatorHint reads Excel's "sep=;" line, and gives "" for any other.
func SeparatorHint(line []byte) string {
	hint, found := bytes.CutPrefix(bytes.Trim(line, `"`), []byte("sep="))
	if found && len(hint) > 0 && hint[0] != '"' && len(bytes.Trim(hint, string(hint[:1]))) == 0 {
		return string(hint[:1])
	}
	return ""
}

func (d draft) withHint() draft {
	if len(d.source) > 0 && SeparatorHint(d.source[0].Text) != "" {
		d.Sep, d.hinted = cmp.Or(d.Sep, SeparatorHint(d.source[0].Text)), true
		d.skipped, d.source = append(slices.Clip(d.skipped), d.source[0].Number), d.source[1:]
	}
	return d
}

func findSeparator(d draft) draft {
	if d = d.withHint(); d.Sep != "" {
		return d.cutAt(d.Sep)
	}
	// A line with an odd number of quotes may begin a cell of several lines, and the text in those would distort the
	// vote.
	if slices.ContainsFunc(d.source, func(l Line) bool { return bytes.Count(l.Text, []byte(`"`))%2 == 1 }) {
		for _, sep := range delimiters {
			if rival := d.cutAt(sep); rival.withJoinedLines().isWellFormed(2) {
				return rival
			}
		}
	}
	return chooseSeparator(d)
}

// isWellFormed reports whether the head is as RFC 4180 has it, with at least so many cells in each line.
func (d draft) isWellFormed(cells int) bool {
	if !d.ended {
		d.unfinished = nil
	}
	width := 0
	for _, s := range d.head {
		if len(s.Text) == 0 || d.strictComment && d.HasCommentMark(s.Text) {
			continue
		}
		if width = cmp.Or(width, len(s.cells)); len(s.cells) != width || width < cells {
			return false
		}
	}
	return width > 0 && d.flaws() == 0
}

func (d draft) mentions(text string) bool {
	return slices.ContainsFunc(d.source, func(l Line) bool { return bytes.Contains(l.Text, []byte(text)) })
}

// chooseSeparator picks the delimiter that yields numeric cells on the most lines, or spaces if they do so on at
// least twice as many.
func chooseSeparator(d draft) draft {
	winner := d.cutAt(Spaces)
	best := len(winner.rows) / 2
	for _, sep := range delimiters {
		if !d.mentions(sep) {
			continue
		}
		rival := d.cutAt(sep)
		if sep == "\t" && d.Ragged && slices.ContainsFunc(rival.rows, rival.holdsNumberRun) {
			continue // a checkpoint: a key, a tab, and numbers with spaces between
		}
		votes := countIf(rival.rows, func(s sample) bool {
			return bytes.Contains(s.Text, []byte(sep)) && !rival.holdsNumberRun(s) &&
				(sep[0] != d.options.Decimal || bytes.ContainsRune(s.Text, '"'))
		})
		if votes > best ||
			sep == "," && winner.Sep == Spaces && (rival.hasCommaHeader() || rival.beginsWithPair(votes)) {
			winner, best = rival, votes
		}
	}
	return winner
}

// preferDelimitedText replaces spaces with a delimiter that cuts nearly all lines into equally many cells, if
// spaces do not.
func preferDelimitedText(d draft) draft {
	rival, width, found := d.delimitedRival()
	if !found {
		return d
	}
	for i, s := range rival.head {
		if len(s.cells) == width && !rival.Ignores(s.Text) {
			lines := countIf(rival.head, func(s sample) bool { return len(s.cells) == width })
			if (!d.head[i].numeric || 2*len(d.aligned(d.usualWidth())) <= lines) && !d.endsInNumbers() {
				return rival
			}
			break
		}
	}
	return d.withWarning("the lines were cut at spaces, but %s cuts them alike too; set `sep` to say which",
		fault.Quote(rival.Sep))
}

// endsInNumbers reports whether the rows are equally wide and end in two numbers, as text seldom does.
func (d draft) endsInNumbers() bool {
	width := len(d.rows[0].cells)
	return width > 2 && !slices.ContainsFunc(d.head, func(s sample) bool {
		return s.Number >= d.rows[0].Number && !d.Ignores(s.Text) &&
			(len(s.cells) != width || countNumeric(s.cells[width-2:]) < 2)
	})
}

// delimitedRival finds a delimiter that could replace spaces as the separator: it is on nearly every line equally
// often, and is seldom inside or between numbers.
func (d draft) delimitedRival() (rival draft, width int, found bool) {
	if d.Sep != Spaces || d.options.Sep != "" || d.hinted || d.Ragged || len(d.rows) == 0 {
		return d, 0, false
	}
	for _, sep := range delimiters {
		splitsNumber := func(s sample) bool {
			return slices.ContainsFunc(s.cells, func(c cell) bool {
				return bytes.Contains(c.text, []byte(sep)) && isNumeric(c.text)
			})
		}
		if !d.mentions(sep) || 2*countIf(d.rows, splitsNumber) >= len(d.rows) {
			continue
		}
		rival = d.cutAt(sep).withJoinedLines()
		width, alike, lines := rival.commonWidth()
		if alike > 1 && 4*alike >= 3*lines && 2*countIf(rival.head, rival.holdsNumberRun) < alike {
			return d.cutAt(sep), width, true
		}
	}
	return d, 0, false
}

// commonWidth gives the commonest count of cells above one, how many lines have it, and how many have any text.
func (d draft) commonWidth() (width, alike, lines int) {
	votes := map[int]int{}
	for _, s := range d.head[d.first:] {
		if !slices.ContainsFunc(s.cells, isFilled) || d.HasCommentMark(s.Text) {
			continue
		}
		lines++
		votes[len(s.cells)]++
		if len(s.cells) > 1 && votes[len(s.cells)] > alike {
			width, alike = len(s.cells), votes[len(s.cells)]
		}
	}
	return width, alike, lines
}

func (d draft) holdsNumberRun(s sample) bool {
	if d.Sep == "," {
		// In "1,5 234,5" and "1,5 a 2,5" every comma is inside a number.
		withComma := slices.DeleteFunc(words(s.Text), func(c cell) bool { return bytes.IndexByte(c.text, ',') < 0 })
		if len(withComma) > 1 && countNumeric(withComma) == len(withComma) {
			return true
		}
	}
	return slices.ContainsFunc(s.cells, func(c cell) bool { return !c.quoted && isNumberRun(c.text) })
}

// findTabComments takes a last cell such as "# note" for a comment, if that makes more lines alike.
func findTabComments(d draft) draft {
	if d.Sep != "\t" || d.Comment == "" || !d.mentions("\t"+d.Comment) {
		return d
	}
	rival := d
	rival.tabComments = true
	rival = rival.cutAt(d.Sep)
	_, alike, _ := d.commonWidth()
	if _, more, _ := rival.commonWidth(); more > alike {
		return rival
	}
	return d
}

func findQuotedWords(d draft) draft {
	if d.Sep != Spaces || d.quoting == literal || !d.strictQuotes && !d.showsQuotedWords() {
		return d
	}
	d.QuotedWords = true
	return d.cutAt(Spaces)
}

// showsQuotedWords recognises R's write.table, which quotes every name and label.
func (d draft) showsQuotedWords() bool {
	if !d.mentions(`"`) {
		return false
	}
	withQuotes := Table{Sep: Spaces, QuotedWords: true}
	var filled, quoted int
	for _, rec := range d.head[d.first:] {
		cells, bad := withQuotes.split(rec.Text)
		n := countIf(cells, isQuoted)
		if bad == nil && n > 0 && n == len(cells) {
			return true
		}
		if countNumeric(cells) > 0 || bad != nil {
			filled++
			quoted += min(n, 1)
		}
	}
	return 2*quoted > filled
}

// hasCommaHeader reports whether the file begins with a comma-separated name for each cell
// of at least half its rows.
func (d draft) hasCommaHeader() bool {
	if len(d.rows) == 0 || d.options.Decimal == ',' {
		return false
	}
	top := d.head[d.first].Text
	names := d.head[d.first].cells
	return len(names) > 1 && !bytes.ContainsAny(top, " \t0123456789") &&
		2*countIf(d.rows, func(s sample) bool { return len(s.cells) == len(names) }) >= len(d.rows)
}

// beginsWithPair reports whether the file begins with two whole numbers and a comma between them, and shorter
// rows are either allowed or rare.
func (d draft) beginsWithPair(votes int) bool {
	return len(d.rows) > 0 && d.options.Decimal != ',' && wholePair().Match(d.head[d.first].Text) &&
		!isGrouped(d.head[d.first].Text, '.') && (d.Ragged || 2*votes >= len(d.rows))
}
