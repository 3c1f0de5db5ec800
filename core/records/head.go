package records

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/internal/table"
)

// The head is the part of a file that its layout is worked out from.
const (
	headLines = 100
	headBytes = 256 << 10
)

// separators are those that need no option, with the least likely to be part of a cell first.
var separators = []string{"\t", ";", "|", ","}

// sample is a row of the head.
type sample struct {
	cells        []cell
	index, after int // of its first line, and of the line after its last
	hash         bool
	badQuotes    bool // its quotes are not as RFC 4180 has them
}

// samples cuts the held lines at sep. A row that cannot be cut has no cells.
func (s scanner) samples(sep string) (all []sample) {
	s.sep, s.source, s.cells = sep, nil, nil
	for {
		err := s.next()
		if errors.Is(err, io.EOF) || errors.Is(err, errUnclosed) {
			return all
		}
		row := sample{index: s.index, after: s.taken, hash: strings.HasPrefix(s.first.text, "#")}
		row.badQuotes = s.stray || err != nil
		if err == nil {
			row.cells = slices.Clone(s.cells)
		}
		all = append(all, row)
	}
}

// separatorHint reads Excel's "sep=;" line, which a spreadsheet may have quoted or padded with separators.
func separatorHint(text string) (sep string, found bool) {
	hint, found := strings.CutPrefix(strings.Trim(text, `"`), "sep=")
	if !found || hint == "" || strings.Trim(hint, hint[:1]) != "" || checkSeparator(hint[:1]) != nil {
		return "", false
	}
	return hint[:1], true
}

// findSeparator first looks for a separator under which the head is strict RFC 4180, so that an Encoder's output
// always reads back the same way. Any other file is judged as a table of numbers would be.
func findSeparator(head scanner) string {
	for _, sep := range separators {
		if rows := head.samples(sep); len(rows) > 0 && len(rows[0].cells) > 1 && isWellFormed(rows) {
			return sep
		}
	}
	if rows := head.samples(","); isWellFormed(rows) && slices.ContainsFunc(rows, beginsWithQuotes) {
		return "," // one column, from a program that quotes what could mislead
	}
	// R's header is one name short.
	rows := head.samples(spaces)
	if len(rows) > 0 && len(rows[0].cells) > 1 && lacksNameForRows(rows[0].cells, rows[1:]) {
		return spaces
	}
	texts := make([][]byte, len(head.held))
	for i, held := range head.held {
		texts[i] = []byte(held.text)
	}
	var options table.Options
	if head.comment != "" {
		options.Comment = &head.comment
	}
	return table.FindSeparator(texts, options)
}

// isWellFormed reports whether the rows all have one width and valid quotes.
func isWellFormed(rows []sample) bool {
	return !slices.ContainsFunc(rows, func(row sample) bool {
		return row.badQuotes || len(row.cells) != len(rows[0].cells)
	})
}

func beginsWithQuotes(row sample) bool { return row.cells[0].quoted }

// usualWidth returns the most common number of cells, and the greater one in a tie. Rows that may be comments
// are not counted.
func usualWidth(rows []sample) (width int) {
	votes := map[int]int{}
	onlyHashes := !slices.ContainsFunc(rows, func(row sample) bool { return !row.hash })
	for _, row := range rows {
		if row.hash && !onlyHashes {
			continue
		}
		n := len(row.cells)
		votes[n]++
		if votes[n] > votes[width] || votes[n] == votes[width] && n > width {
			width = n
		}
	}
	return width
}

// countTitles gives how many rows stand above the table. A row that could as well be the header or data is not
// counted, so that a doubtful file is refused for the width of its rows.
func countTitles(rows []sample, o *Options) int {
	width := usualWidth(rows)
	if o.Ragged {
		if o.NoHeader {
			return 0
		}
		width = min(width, 2)
	}
	// The table begins at the first row that is as wide as the others, or below the titles that are too.
	top := slices.IndexFunc(rows, func(row sample) bool { return len(row.cells) >= width && !isCaption(row) })
	if top < 0 {
		return 0
	}
	for !o.NoHeader && top+1 < len(rows) && (isComment(rows[top]) && (rows[top+1].hash || !hasNumber(rows[top+1])) ||
		top == 0 && isSetApart(rows, 1) && !isSetApart(rows, 2) && namesNumbers(rows[1:])) {
		top++
	}
	for top > 0 && !areTitles(rows, top, width, !o.NoHeader) {
		top--
	}
	return top
}

// areTitles reports whether all the rows above top are titles.
func areTitles(rows []sample, top, width int, header bool) bool {
	if isSetApart(rows, top) && (header || !slices.ContainsFunc(rows[:top], hasNumber)) {
		return true
	}
	namesAtTop := header && !hasNumber(rows[top])
	for _, row := range rows[:top] {
		switch cells := len(row.cells); {
		case row.hash && (cells < width || header):
		case header && cells == 1 && (namesAtTop || width > 2):
		case namesAtTop && isCaption(row):
		case header && cells > 0 && cells < width && namesNumbers(rows[top:]):
		default:
			return false
		}
	}
	return true
}

// isSetApart reports whether an empty line stands between a row and the one above it.
func isSetApart(rows []sample, i int) bool { return i < len(rows) && rows[i-1].after < rows[i].index }

// namesNumbers reports whether the first row is all words and all the others hold numbers, as under a header.
func namesNumbers(rows []sample) bool {
	hasGap := slices.ContainsFunc(rows[0].cells, func(c cell) bool {
		return c.isBlank() || slices.Contains(defaultMissing, c.text)
	})
	return len(rows) > 1 && !hasGap && !hasNumber(rows[0]) && countIf(rows, hasNumber) == len(rows)-1
}

// isCaption recognises a title as a spreadsheet saves it, with a separator for each further column.
func isCaption(row sample) bool {
	return len(row.cells) > 1 && !slices.ContainsFunc(row.cells[1:], func(c cell) bool { return !c.isBlank() })
}

func isComment(row sample) bool {
	return row.hash && len(row.cells) > 0 && strings.HasPrefix(row.cells[0].text, "# ")
}

func hasNumber(row sample) bool {
	return slices.ContainsFunc(row.cells, func(c cell) bool {
		return strings.ContainsAny(c.text, digits) && (isNumber(c.text, '.') || isNumber(c.text, ','))
	})
}

func countIf(rows []sample, test func(sample) bool) (n int) {
	for _, row := range rows {
		if test(row) {
			n++
		}
	}
	return n
}
