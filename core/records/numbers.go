package records

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

const digits = "0123456789"

var defaultMissing = []string{"NA", "N/A", "#N/A", "null"}

// grouped matches a number with thousands separators, for each decimal mark.
var grouped = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d\d)*(,\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(\.\d+)?$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|([ '’\x{a0}\x{202f}\x{2009}]\d{3})+)(,\d+)?$`),
}

// numberFormat is how a file spells its numbers.
type numberFormat struct {
	decimal byte
	certain bool // the decimal mark was given or shown, so the other mark separates thousands
	missing []string
}

func tidyNumber(text string) string {
	text = strings.Trim(text, blanks)
	if rest, found := strings.CutPrefix(text, "\u2212"); found {
		return "-" + rest
	}
	return text
}

func wholeToken(text string, decimal byte) (number float64, ok bool) {
	number, n := floats.Token64([]byte(text), decimal)
	return number, n > 0 && n == len(text)
}

func isNumber(text string, decimal byte) bool {
	text = tidyNumber(text)
	_, ok := wholeToken(text, decimal)
	return ok || grouped[decimal].MatchString(text)
}

// findDecimal picks the decimal mark that more cells require.
func findDecimal(rows []sample, numeric map[int]bool) (decimal byte, certain bool) {
	var points, commas int
	for _, row := range rows {
		for i, c := range row.cells {
			if !numeric[i] {
				continue
			}
			asPoint, asComma := isNumber(c.text, '.'), isNumber(c.text, ',')
			if asPoint && !asComma {
				points++
			} else if asComma && !asPoint {
				commas++
			}
		}
	}
	if commas > points {
		return ',', points == 0
	}
	return '.', points > 0 && commas == 0
}

func (f *numberFormat) parse(text string) (float64, *fault.Error) {
	text = tidyNumber(text)
	if text == "" || slices.Contains(f.missing, text) {
		return math.NaN(), nil
	}
	number, ok := wholeToken(text, f.decimal)
	if !ok && grouped[f.decimal].MatchString(text) {
		if !f.certain && isNumber(text, '.') && isNumber(text, ',') && strings.ContainsAny(text, ".,") {
			return 0, fault.New(fault.Number, "the mark in %s may be a decimal mark or separate thousands; "+
				`set `+"`decimal`"+` to "," or "."`, fault.Quote(text))
		}
		text = strings.Map(func(r rune) rune {
			if r == rune(f.decimal) || strings.ContainsRune(digits+"-", r) {
				return r
			}
			return -1
		}, text)
		number, ok = wholeToken(text, f.decimal)
	}
	switch {
	case !ok && (isNumber(text, '.') || isNumber(text, ',')):
		return 0, fault.New(fault.Number, "%s is not a number with the decimal mark \"%c\"; set `decimal`",
			fault.Quote(text), f.decimal)
	case !ok:
		return 0, fault.New(fault.Number,
			"%s is not a number; list it in `missing`, or take the column out of `numbers`",
			fault.Quote(text))
	case math.IsInf(number, 0) && strings.ContainsAny(text, digits):
		return 0, fault.New(fault.Number, "%s is too large for a double; take the column out of `numbers`",
			fault.Quote(text))
	case math.Abs(number) >= 1<<53 && isRounded(text):
		return 0, fault.New(fault.Number, "a double would round %s; take the column out of `numbers`",
			fault.Quote(text))
	}
	return number, nil
}

// isRounded reports whether text is a whole number that no double holds.
func isRounded(text string) bool {
	whole, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return false
	}
	_, accuracy := whole.Float64()
	return accuracy != big.Exact
}
