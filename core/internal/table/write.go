package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// AppendCell appends text as it is, or in quotes as RFC 4180 has them.
func AppendCell(line []byte, text string, quoted bool) []byte {
	if !quoted {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// AppendNumbers spells numbers with the fewest digits that read back exactly. Those past 2^53 get an exponent, since
// a reader refuses a whole number that a double would round.
func AppendNumbers(line []byte, numbers floats.Vector, sep string) []byte {
	isHuge := func(x float64) bool { return math.Abs(x) > exactLimit && !math.IsInf(x, 0) }
	if !slices.ContainsFunc(numbers.F64, isHuge) &&
		!slices.ContainsFunc(numbers.F32, func(x float32) bool { return isHuge(float64(x)) }) {
		return floats.Format(line, numbers, sep, 0)
	}
	for i := range numbers.Len() {
		if i > 0 {
			line = append(line, sep...)
		}
		if x := numbers.At(i); isHuge(x) {
			line = strconv.AppendFloat(line, x, 'e', -1, numbers.Bits())
		} else {
			line = floats.Format(line, numbers.Slice(i, i+1), "", 0)
		}
	}
	return line
}

// EscapeFormula puts an apostrophe wherever a spreadsheet could take text for the start of a formula, as a defence
// against https://owasp.org/www-community/attacks/CSV_Injection. That is at the beginning of the text, and after each
// separator and line end in it: a spreadsheet that expects another separator than the file has does not see the cell's
// quotes, and splits it there. Apostrophes that stand in such a position already get one more, so that
// [UnescapeFormula] can tell them apart.
func EscapeFormula(text string) string {
	return replaceAtFormulas(text, "", "'")
}

// UnescapeFormula takes off the apostrophes that [EscapeFormula] adds, and no others.
func UnescapeFormula(text string) string {
	if strings.IndexByte(text, '\'') < 0 {
		return text
	}
	return replaceAtFormulas(text, "'", "")
}

// replaceAtFormulas replaces a prefix of each formula. It can be undone because no apostrophe that it adds or removes
// changes where the formulas are.
func replaceAtFormulas(text, old, replacement string) string {
	var out []byte
	copied := -1
	if strings.HasPrefix(text, old) && isFormula(text) {
		out, copied = append(out, replacement...), len(old)
	}
	for i := range len(text) {
		if isCut(text[i]) && strings.HasPrefix(text[i+1:], old) && isFormulaAt(text, i) {
			out = append(append(out, text[max(copied, 0):i+1]...), replacement...)
			copied = i + 1 + len(old)
		}
	}
	if copied < 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}

// OpenFormula tracks whether a formula may have begun in the earlier cells of a line. A spreadsheet that expects
// another separator runs the cells together, so a number that needs no apostrophe can begin a formula after all: where
// the comma is the decimal mark, the cells -5 and 1+SUM(A1) make one. The zero value is at the start of a line.
type OpenFormula struct{ begun, cut, signed bool }

// Add takes the next cell, and reports whether it needs quotes, inside which it can call no function or program.
func (f *OpenFormula) Add(cell string) (needsQuotes bool) {
	mayCall, afterSign := false, f.signed
	for i := range len(cell) {
		switch c := cell[i]; {
		case 'A' <= c && c <= 'z':
		case c == '(' || c == '|':
			mayCall = true
		case c == '+' || c == '-' || c == '@':
			f.signed = f.signed || f.cut || i == 0 && !f.begun
		case isCut(c):
			f.cut = true
		}
	}
	f.begun = true
	return mayCall && afterSign
}

// isCut reports whether some spreadsheet ends a cell at c.
func isCut(c byte) bool { return c <= ';' && (c == ',' || c == ';' || c == '\t' || isLineEnd(c)) }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// isPlainlyText is a quick test for text that is empty, or begins with a letter or a digit.
func isPlainlyText(text string) bool {
	return text == "" || '0' <= text[0] && text[0] <= '9' || 'A' <= text[0] && text[0] <= 'z'
}

// isFormula reports whether a whole cell would be run, were it not for its apostrophes.
func isFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	if isPlainlyText(cell) {
		return false
	}
	if cell[0] == '\t' || cell[0] == '\r' {
		return true
	}
	sign, operand := cutSign(strings.TrimLeftFunc(cell, func(r rune) bool { return r == '\'' || isInvisible(r) }))
	return sign != 0 && !isSignedNumber(sign, operand)
}

// isFormulaAt reports whether a formula follows the cut at text[i]. A spreadsheet that splits at a comma may take a tab
// after it for space, so the cell that follows such a tab can end at either.
func isFormulaAt(text string, i int) bool {
	rest := text[i+1:]
	if isPlainlyText(strings.TrimPrefix(rest, " ")) {
		return false
	} else if isFormulaAfter(text[i], rest) {
		return true
	}
	if text[i] != '\t' || strings.HasPrefix(strings.TrimLeftFunc(rest, isPadding), "\t") {
		return false
	}
	before := strings.TrimRightFunc(text[:i], func(r rune) bool { return r == '\t' || isPadding(r) })
	return before != "" && isCut(before[len(before)-1]) && isFormulaAfter(before[len(before)-1], rest)
}

// isPadding tells what can stand between a cut and a formula. Quotes can because they are doubled in the file, and a
// pair of them is read as nothing.
func isPadding(r rune) bool {
	return r == '\'' || r == '"' || isInvisible(r) && (r >= utf8.RuneSelf || !isCut(byte(r)))
}

// isFormulaAfter reports whether rest would compute something if a spreadsheet split the text before it, at the byte
// cut. It needs more evidence than isFormula does, because lists and prose are full of signs, and every needless
// apostrophe is visible to other programs that read the file.
func isFormulaAfter(cut byte, rest string) bool {
	sign, operand := cutSign(strings.TrimLeftFunc(rest, isPadding))
	if sign == 0 || sign == '=' {
		return sign == '='
	}
	end := 0
	for end < len(operand) && operand[end] != cut && !isLineEnd(operand[end]) {
		end++
	}
	endsCell := end == len(operand)
	if operand = strings.Map(asTyped, operand[:end]); endsCell && lacksOperand(operand) {
		return true // the quotes between this cell and the next would supply it, and the next could go on
	}
	if isSignedNumber(sign, operand) {
		return false
	}
	if strings.ContainsAny(operand, "(|!") && callOrLink().MatchString(operand) {
		return true
	}
	// With a space next to the sign, text such as "+ 1-555-0100" or "- A1" is taken for a telephone number or an item of
	// a list, unless it has another operator.
	spaced := strings.HasPrefix(strings.TrimLeft(rest, "'"), " ") || strings.HasPrefix(operand, " ")
	return (!spaced || strings.ContainsAny(operand, "+*/^&")) && arithmetic().MatchString(operand)
}

// These match what follows a sign. A space may stand between a function's name and its bracket, but several words
// before a space and a bracket are prose. A term is a number or the address of cells.
var (
	callOrLink = textutil.LazyRegexp(`\pL[\d._]*\(|(^|[^\pL\d\s.])\s*\pL[\pL\d._]*\s+\(|\||![\w$']|'!`)
	arithmetic = textutil.LazyRegexp(`^[-+ ]*(` + address + `|\([-+( ]*` + term + `|` + term + operation + `)(` +
		operation + `)*[ )]*([,;\t"]|$)`)
)

const (
	address   = `\$?[A-Za-z]{1,3}\$?\d+(:[$\w]+)?`
	term      = `([\d.,]*\d([eE][-+]?\d+)?%?|` + address + `)`
	operation = `[ )]*[-+*/^&<=>][-+=>( ]*` + term
)

// lacksOperand reports whether a sign and then text end in an operator. An arrow is none.
func lacksOperand(text string) bool {
	text = strings.TrimRight(text, "\" \t")
	return text == "" || strings.IndexByte("-+*/^&<=>(", text[len(text)-1]) >= 0 && !strings.HasSuffix(text, "->")
}

// asTyped gives a full-width character in its ASCII form, and drops an invisible one but for a space or tab.
func asTyped(r rune) rune {
	switch {
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case r != ' ' && r != '\t' && isInvisible(r):
		return -1
	}
	return r
}

// cutSign takes off a first character that begins a formula, and gives it in its ASCII form, or else 0. East Asian
// spreadsheets take the full-width and small forms too.
func cutSign(text string) (sign byte, operand string) {
	r, size := utf8.DecodeRuneInString(text)
	switch r {
	case '=', '＝', '﹦':
		sign = '='
	case '+', '＋', '﹢':
		sign = '+'
	case '-', '－', '﹣':
		sign = '-'
	case '@', '＠', '﹫':
		sign = '@'
	}
	return sign, text[size:]
}

// isSignedNumber reports whether what begins as a formula does is only a dash, or a number such as -1.5e3 or +5%.
func isSignedNumber(sign byte, operand string) bool {
	const digits = "0123456789"
	if sign != '-' && sign != '+' || operand == "" {
		return sign == '-'
	}
	number := strings.TrimSuffix(operand, "%")
	if number != "" && (number[0] == '.' || number[0] == ',' && sign == '-') { // Cut at its comma, +,5 is no number.
		number = number[1:]
	}
	if number == "" || number[0] < '0' || number[0] > '9' {
		return false
	}
	exponent := strings.TrimLeft(number, digits+".,")
	if len(exponent) < 2 || exponent[0] != 'e' && exponent[0] != 'E' {
		return exponent == ""
	}
	if exponent = exponent[1:]; exponent[0] == '-' || exponent[0] == '+' {
		exponent = exponent[1:]
	}
	return exponent != "" && strings.TrimLeft(exponent, digits) == ""
}

// isInvisible reports whether r shows nothing by itself, so that a program may drop it from the start of a cell.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	const blankBraille = '\u2800'
	return r == blankBraille ||
		unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point)
}
