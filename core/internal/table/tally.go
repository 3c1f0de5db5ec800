package table

import "bytes"

// tally counts the kinds of cell that the head has in one column.
type tally struct {
	filled       int32 // cells that are not missing values
	numbers      int32
	wholes       int32 // the numbers that are only digits
	texts        int32
	ids          int32 // the texts that have a letter and a digit, and differ from the one before
	signs        int32 // a lone "-", "." or "?", which is likely a mark for a missing value
	placeholders int32 // the signs, and texts such as "--" or "n/a"
	ranges       int32 // the texts such as 0.25-100
	codesWithD   int32 // the texts such as 1D2
	codesWithE   int32 // the numbers such as 12E3
}

// tallyOf counts a column. fortran says that the head has a D which can only be an exponent.
func (t *Table) tallyOf(samples []sample, column int, fortran bool) tally {
	var n tally
	var lastID []byte
	for _, s := range samples {
		if column >= len(s.cells) || t.IsMissing(s.cells[column].text) {
			continue
		}
		n.filled++
		switch text := s.cells[column].text; {
		case isDigits(text):
			n.numbers++
			n.wholes++
		case !t.bareExponents && hasBareExponent(text):
			n.texts++
			n.ranges++
		case !fortran && codeLetter(text) == 'D':
			n.texts++
			n.ids++
			n.codesWithD++
		case isNumeric(text):
			if column > 0 || bytes.ContainsAny(text, "0123456789") { // "nan" and "inf" are also words
				n.numbers++
			}
			if codeLetter(text) == 'E' {
				n.codesWithE++
			}
		case numberErrorText().Match(text) && (column > 0 || len(samples) > 2):
			n.numbers++
		case column > 0 && len(text) == 1 && bytes.ContainsAny(text, "-.?"):
			n.signs++
			n.placeholders++
		default:
			n.texts++
			if placeholder().Match(text) {
				n.placeholders++
			} else if isID(text) && !bytes.Equal(text, lastID) {
				lastID = text
				n.ids++
			}
		}
	}
	return n
}

func (n tally) isText() bool {
	return n.texts > n.numbers || n.numbers == 0 && n.signs > 0 || n.isMixedIDs() ||
		n.ids > 0 && n.codesWithE > 0 && n.codesWithE == n.numbers
}

// isMixedIDs reports whether whole numbers stand among several ids, as ticket numbers do. A single id does not count,
// since it may be a damaged number.
func (n tally) isMixedIDs() bool {
	return n.ids > 1 && n.numbers > 0 && n.wholes+n.codesWithE == n.numbers && 100*n.ids >= n.filled
}
