package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/sys/textutil"
)

func isNumber(s []byte, decimal byte) bool {
	_, n := floats.Token64(s, decimal)
	return n > 0 && n == len(s)
}

var (
	groupedWithPoint = textutil.LazyRegexp(
		`^[-+]?[1-9]\d{0,2}((,\d\d)*,\d{3}|(,\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(\.\d+)?$`)
	groupedWithComma = textutil.LazyRegexp(
		`^[-+]?[1-9]\d{0,2}((\.\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(,\d+)?$`)
)

// isGrouped reports whether s is a number with thousands separators.
func isGrouped(s []byte, decimal byte) bool {
	whole, _, _ := bytes.Cut(s, []byte{decimal})
	if last := len(whole) - len("000"); last < len("1,") || isDigit(whole[last-1]) || !isDigits(whole[last:]) {
		return false
	}
	if decimal == ',' {
		return groupedWithComma().Match(s)
	}
	return groupedWithPoint().Match(s)
}

func ungroup(s []byte, decimal byte) []byte {
	var plain []byte
	for _, b := range s {
		if isDigit(b) || b == decimal || b == '-' {
			plain = append(plain, b)
		}
	}
	return plain
}

// isNumeric reports whether s is a number in any locale.
func isNumeric(s []byte) bool {
	s = withExponentLetter(withPlainMinus(trimBlanks(s)))
	return isNumber(s, '.') || isNumber(s, ',') && s[len(s)-1] != ',' && s[0] != ',' ||
		isGrouped(s, '.') || isGrouped(s, ',')
}

// resemblesNumber reports whether s is a number, or a damaged one.
func resemblesNumber(s []byte) bool {
	digits := 0
	for _, b := range s {
		if isDigit(b) {
			digits++
		}
	}
	_, n := floats.Token64(s, '.')
	return isNumeric(s) || numberErrorText().Match(s) ||
		digits > 0 && (n > 0 && 3*digits >= len(s) && len(s)-digits < 6 || 2*digits > len(s) && !isName(s))
}

// isPlaceholder recognises what people write for a missing number. A longer run of dashes is a ruled line
// instead.
func isPlaceholder(s []byte) bool {
	return placeholder().Match(s) && !bytes.HasPrefix(s, []byte("---"))
}

// isName picks out column names such as x10 and V123.
func isName(s []byte) bool {
	return len(s) > 0 && (s[0]|0x20)-'a' < 26 && !bytes.ContainsAny(s, ".,")
}

// isNumberRun reports whether s is several numbers with spaces between, which
// shows that the line was cut at the wrong separator.
func isNumberRun(s []byte) bool {
	if !slices.ContainsFunc(s, isBlank) {
		return false
	}
	parts := words(s)
	return len(parts) > 1 && countNumeric(parts) == len(parts) && !isNumeric(s)
}

func countNumeric(cells []cell) int {
	return countIf(cells, func(c cell) bool { return isNumeric(c.text) })
}

// dashes are what word processors and typesetters put in place of a minus sign.
const dashes = "\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d"

func withPlainMinus(s []byte) []byte {
	const dashBytes = 3
	if len(s) > dashBytes && s[0] >= 0xe0 && strings.Contains(dashes, string(s[:dashBytes])) {
		return append([]byte{'-'}, s[dashBytes:]...)
	}
	return s
}

// Fortran drops the E to make room for an exponent of three digits.
var bareExponent = textutil.LazyRegexp(`^([-+]?\d?\.\d+)([-+][1-3]\d\d)$`)

func hasBareExponent(s []byte) bool {
	sign := len(s) - len("+100")
	return sign > 0 && (s[sign] == '+' || s[sign] == '-') && bareExponent().Match(s)
}

func withExponentLetter(s []byte) []byte {
	if hasBareExponent(s) {
		return bareExponent().ReplaceAll(s, []byte("${1}e$2"))
	}
	return s
}

func isDigits(s []byte) bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(b byte) bool { return !isDigit(b) })
}

// codeLetter gives the D or E, in upper case, of a code such as 1D2 or 881E5 that also reads as a number; else 0.
func codeLetter(s []byte) byte {
	at := slices.IndexFunc(s, func(b byte) bool { return !isDigit(b) })
	if at < 1 || s[at]|0x20 != 'd' && s[at]|0x20 != 'e' || !isDigits(s[at+1:]) {
		return 0
	}
	return s[at] &^ 0x20
}

// isCodeWithE recognises 12E3. A number's exponent follows one digit, or a point, or has a sign.
func isCodeWithE(s []byte) bool { return codeLetter(s) == 'E' && isDigit(s[1]) }

// isID reports whether s has both a letter and a digit, as a ticket or a part number does.
func isID(s []byte) bool {
	return slices.ContainsFunc(s, isDigit) && slices.ContainsFunc(s, func(b byte) bool { return (b|0x20)-'a' < 26 })
}

var (
	// numberErrorText is what programs print in a column of numbers that is no number:
	// Fortran's overflow, repeats and fields run together, a spreadsheet's errors,
	// and an accountant's negatives.
	numberErrorText = textutil.LazyRegexp(`^(\*{3,}|#{3,}|#[A-Z/0]+[!?]|\d+\*[-+.\dEeDd]+|` +
		`(-?\d*\.\d+([EeDd][-+]\d+)?)(-\d*\.\d+([EeDd][-+]\d+)?)+|\(\d[\d.,]*\)|\d[\d.,]*-)$`)
	placeholder = textutil.LazyRegexp(`^(?i:n/?a|none|null|[-.?` + dashes + `]+)$`)
	// heading is a rank or a band, which often names a column.
	heading = textutil.LazyRegexp(`^\d+(st|nd|rd|th|[-–]\d+|\+)$`)
	// dateTimeOrPercent matches a date, a time or a percentage: text that is made of digits but is not a damaged number.
	dateTimeOrPercent = textutil.LazyRegexp(
		`^(\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}([ T].*)?|\d{4}-(\d\d|[QW]\d+)|\d+:\d\d.*|[-+]?[\d.,]+\pZ?%)$`)
	// signedExponent is an exponent as Fortran prints it.
	signedExponent = textutil.LazyRegexp(`\d\.?[DdE][-+]\d\d?\b`)
	// doublePrecision is a D that can only be an exponent.
	doublePrecision = textutil.LazyRegexp(`^[-+]?(\d*\.\d*[Dd][-+]?\d+|\d+[Dd]([-+]\d+|0))$`)
)

const (
	digitsPattern = `[-+−]?\.?\p{Nd}([\p{Nd}.,'’\pZ]*\p{Nd})?([eE][-+]?\d+)?`
	moneyPattern  = `([A-Z]{0,3}\p{Sc}|USD|EUR|GBP|JPY|CHF|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|Rs\.?|kr\.?|zł|Kč|円|元)`
	scalePattern  = `([kKmMB]|bn|mn|\pZ?(thousand|[mb]illion|trillion))`
	unitPattern   = `([kmµμn]?[gmsLlWVJ]|cm|km/h|m/s|mph|lbs?|oz|ft|mi|min|sec|h|hrs?|[kKMGT]i?[Bb]|[kMG]?Hz|[kMG]?Wh|` +
		`[khM]?Pa|kcal|ppm|dB|px|°[CF]?|℃|℉|m[²³23]|[x×]|[*†‡]{1,3}|\[\w{1,3}\]|` +
		`(±|\+/-)\pZ?[\d.,]+)`
)

var (
	// moneyOrShare matches $1.50, (€3), 12 USD, $2.5M and 10%.
	moneyOrShare = textutil.LazyRegexp(`^[-+−(<>≤≥~]?\pZ?(` + moneyPattern + `\pZ*\(?` + digitsPattern +
		scalePattern + `?|` + digitsPattern + `\pZ*(` + scalePattern + `?\pZ?` + moneyPattern + `|[%‰％]))\)?$`)
	// measure matches 5 kg, 1.2M, 0.03**, 4 ± 1, <0.01, a fraction with any short unit, and digits that are not ASCII.
	measure = textutil.LazyRegexp(`^(` + digitsPattern + `\pZ*(` + scalePattern + `|` + unitPattern + `)|` +
		`([<>≤≥~≈]|[<>]=)\pZ?` + digitsPattern + `\pZ*` + unitPattern + `?|` +
		`[-+−]?\d*[.,]\d+\pZ?\pL[\pL/²³]{0,7}|[-+−－]?[^\P{Nd}0-9][\p{Nd}.,．，٫٬]*)$`)
)

// IsMoneyOrShare reports whether a cell is a number with a currency or a percent sign.
func IsMoneyOrShare(s []byte) bool { return moneyOrShare().Match(s) }

// IsMeasure reports whether a cell is a number with a unit, a bound or a mark.
func IsMeasure(s []byte) bool { return measure().Match(s) }
