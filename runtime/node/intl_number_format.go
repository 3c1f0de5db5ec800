package node

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file writes a number by the patterns of https://unicode.org/reports/tr35/tr35-numbers.html, as ICU does. The keys
// of the table are those that cldr/numbers.cjs writes.

// numberFormat is ready to write numbers. The layers are, from the inside: the digits, an exponent, the prefix and
// suffix of a pattern, and the name of a unit or currency.
type numberFormat struct {
	numberOptions
	table map[string]string
	// counts is nil unless some text depends on the number.
	counts                       pluralRules
	pattern, point, comma        string
	symbol                       string
	firstGroup, group, minGroups int
	// named is the unit whose name surrounds the number, if any. compact begins the keys of the compact patterns.
	named, compact string
}

// numberPart is an item of formatToParts.
type numberPart struct{ kind, text string }

func (l *library) prepareFormat(n numberOptions) *numberFormat {
	table := cldrTable("numbers", n.tag.base)
	f := &numberFormat{
		numberOptions: n, table: table, pattern: table["pattern/decimal"], point: table["decimal"], comma: table["group"],
		named: n.unit, compact: "compact/" + n.compactDisplay + "/",
	}
	switch isPercent := n.style == "percent" || n.unit == "percent" && n.unitDisplay != "long"; {
	case isPercent && n.notation == "compact":
		f.named = "percent"
	case isPercent:
		f.pattern, f.named = table["pattern/percent"], ""
	case n.style == "currency":
		f.prepareCurrency()
	}
	if f.named != "" || n.currencyDisplay == "name" || n.notation == "compact" {
		f.counts = l.pluralsOf(n.tag).Cardinal
	}
	positive, _, _ := strings.Cut(f.pattern, ";")
	groups := strings.Split(positive[:strings.IndexByte(positive, '0')+1], ",")
	f.firstGroup = len(groups[len(groups)-1])
	f.group = f.firstGroup
	if len(groups) > 2 {
		f.group = len(groups[1])
	}
	f.minGroups, _ = strconv.Atoi(table["minimumGroupingDigits"])
	switch n.grouping {
	case "always":
		f.minGroups = 1
	case "min2":
		f.minGroups = 2
	}
	return f
}

func (f *numberFormat) prepareCurrency() {
	table, code := f.table, f.currency
	f.point = cmp.Or(table["decimal/"+code], table["currencyDecimal"], f.point)
	f.comma = cmp.Or(table["group/"+code], table["currencyGroup"], f.comma)
	if f.currencyDisplay == "name" {
		return
	}
	f.pattern, f.compact = cmp.Or(table["pattern/"+code], table["pattern/"+f.currencySign]), "compact/currency/"
	f.symbol = code
	if f.currencyDisplay != "code" {
		f.symbol = cmp.Or(table[f.currencyDisplay+"/"+code], table["symbol/"+code], code)
	}
}

func (f *numberFormat) text(number decimal) string {
	var text strings.Builder
	for _, part := range f.parts(number) {
		text.WriteString(part.text)
	}
	return text.String()
}

func (f *numberFormat) parts(number decimal) []numberPart {
	if f.style == "percent" {
		number = number.scaled(2)
	}
	shown, pattern := f.show(number), f.pattern
	if f.notation == "compact" && shown.exponent != 0 {
		pattern = f.compactPattern(shown)
	}
	before, after := f.name(shown)
	prefix, suffix, hasDigits := f.affixes(pattern, shown.decimal)
	parts := append(append(make([]numberPart, 0, 12), before...), prefix...)
	if hasDigits {
		parts = f.appendNumber(parts, shown, len(prefix) > 0, suffix)
	}
	return append(append(parts, suffix...), after...)
}

// show rounds a number, after it has taken out the power of ten that the notation calls for.
func (f *numberFormat) show(number decimal) shownNumber {
	if !number.isFinite() {
		return shownNumber{decimal: number}
	}
	exponent := f.exponent(number.magnitude())
	rounded := f.round(number.scaled(-exponent))
	if !rounded.isZero() && rounded.magnitude()+exponent > number.magnitude() { // as when 999,999 becomes 1M
		if next := f.exponent(number.magnitude() + 1); next != exponent {
			rounded = f.round(rounded.scaled(exponent - next))
			exponent = next
		}
	}
	rounded.exponent = exponent
	return rounded
}

func (f *numberFormat) exponent(magnitude int) int {
	switch f.notation {
	case "scientific":
		return magnitude
	case "engineering":
		return magnitude - (magnitude%3+3)%3
	case "compact":
		if key, power := f.compactKey(magnitude); key != "" && f.table[key+"/other"] != "0" {
			positive, _, _ := strings.Cut(f.table[key+"/other"], ";")
			return power + 1 - strings.Count(positive, "0")
		}
	}
	return 0
}

// compactKey finds the patterns for the greatest power of ten that has any, up to a magnitude.
func (f *numberFormat) compactKey(magnitude int) (key string, power int) {
	for power = min(magnitude, 19); power >= 3; power-- {
		if key = f.compact + strconv.Itoa(power); f.table[key+"/other"] != "" {
			return key, power
		}
	}
	return "", 0
}

func (f *numberFormat) compactPattern(shown shownNumber) string {
	key, _ := f.compactKey(shown.magnitude() + shown.exponent)
	shown.exponent = 0
	if exact := f.table[key+"/1"]; exact != "" && shown.decimal == (decimal{digits: "1", point: 1}) {
		return exact
	}
	if pattern := f.counted(key, f.counts.category(shown)); pattern != "" && pattern != "0" {
		return pattern
	}
	return f.pattern
}

func (f *numberFormat) counted(key, category string) string {
	if text := f.table[key+"/"+category]; text != "" {
		return text
	}
	return f.table[key+"/other"]
}

// affixes gives what a pattern puts before and after a number.
func (f *numberFormat) affixes(pattern string, number decimal) (prefix, suffix []numberPart, hasDigits bool) {
	sign := f.sign(number)
	pattern, negative, _ := strings.Cut(pattern, ";")
	if sign.kind == "minusSign" && negative != "" || sign.kind == "plusSign" && strings.Contains(negative, "-") {
		pattern = negative
	} else if sign.kind != "" {
		pattern = "-" + pattern
	}
	start, end := strings.IndexAny(pattern, "#0"), strings.LastIndexAny(pattern, "#0")
	if start < 0 {
		return f.affix(pattern, sign), nil, false
	}
	return f.affix(pattern[:start], sign), f.affix(pattern[end+1:], sign), true
}

func (f *numberFormat) sign(number decimal) numberPart {
	switch display := f.signDisplay; {
	case display == "never", (display == "exceptZero" || display == "negative") && (number.isZero() || number.isNaN):
	case number.negative:
		return numberPart{"minusSign", f.table["minusSign"]}
	case display == "always" || display == "exceptZero":
		return numberPart{"plusSign", f.table["plusSign"]}
	}
	return numberPart{}
}

func (f *numberFormat) affix(pattern string, sign numberPart) (parts []numberPart) {
	words := "literal"
	if f.notation == "compact" && !strings.ContainsAny(pattern, "()") {
		words = "compact"
	}
	for quoted := false; pattern != ""; {
		r, size := utf8.DecodeRuneInString(pattern)
		part := numberPart{words, pattern[:size]}
		switch pattern = pattern[size:]; {
		case r == '\'':
			quoted = !quoted
			continue
		case quoted:
		case r == '-':
			part = sign
		case r == '¤':
			part = numberPart{"currency", f.symbol}
		case r == '%' && f.style == "unit":
			part = numberPart{"unit", f.table["percentSign"]}
		case r == '%':
			part = numberPart{"percentSign", f.table["percentSign"]}
		}
		parts = append(parts, part)
	}
	return parts
}

// appendNumber adds the digits, with a space where a currency's letters would touch them.
func (f *numberFormat) appendNumber(parts []numberPart, shown shownNumber, hasPrefix bool, suffix []numberPart) []numberPart {
	switch {
	case shown.isNaN:
		return append(parts, numberPart{"nan", f.table["nan"]})
	case shown.infinite:
		return append(parts, numberPart{"infinity", "∞"})
	}
	space := numberPart{"literal", "\u00a0"}
	needsSpace := func(r rune, _ int) bool { return !unicode.In(r, unicode.S, unicode.Z) }
	if hasPrefix && parts[len(parts)-1].kind == "currency" && needsSpace(utf8.DecodeLastRuneInString(f.symbol)) {
		parts = append(parts, space)
	}
	parts = f.appendWhole(parts, shown.span(max(shown.point, f.minInteger), 0))
	if places := shown.places(); places > 0 {
		parts = append(parts, numberPart{"decimal", f.point}, numberPart{"fraction", shown.span(0, -places)})
	}
	if f.notation == "scientific" || f.notation == "engineering" {
		parts = append(parts, numberPart{"exponentSeparator", f.table["exponential"]})
		if shown.exponent < 0 {
			parts = append(parts, numberPart{"exponentMinusSign", f.table["minusSign"]})
		}
		parts = append(parts, numberPart{"exponentInteger", strconv.Itoa(max(shown.exponent, -shown.exponent))})
	}
	if len(suffix) > 0 && suffix[0].kind == "currency" && needsSpace(utf8.DecodeRuneInString(f.symbol)) {
		parts = append(parts, space)
	}
	return parts
}

func (f *numberFormat) appendWhole(parts []numberPart, digits string) []numberPart {
	if f.grouping != "" && len(digits) >= f.firstGroup+f.minGroups {
		for len(digits) > f.firstGroup {
			size := (len(digits)-f.firstGroup-1)%f.group + 1
			parts = append(parts, numberPart{"integer", digits[:size]}, numberPart{"group", f.comma})
			digits = digits[size:]
		}
	}
	return append(parts, numberPart{"integer", digits})
}

// name gives the words of a unit or a currency that come before and after a number.
func (f *numberFormat) name(shown shownNumber) (before, after []numberPart) {
	var kind, pattern string
	switch {
	case f.named != "":
		kind, pattern = "unit", f.unitPattern(f.counts.category(shown))
	case f.currencyDisplay == "name":
		category := f.counts.category(shown)
		name := cmp.Or(f.counted("name/"+f.currency, category), f.currency)
		kind, pattern = "currency", strings.Replace(f.counted("pattern/name", category), "{1}", name, 1)
	default:
		return nil, nil
	}
	start, end, _ := strings.Cut(pattern, "{0}")
	return []numberPart{{kind, start}}, []numberPart{{kind, end}}
}

func (f *numberFormat) unitPattern(category string) string {
	width := cmp.Or(f.unitDisplay, "short")
	if pattern := f.counted("unit/"+width+"/"+f.named, category); pattern != "" {
		return pattern
	}
	over, under, _ := strings.Cut(f.named, "-per-")
	per := f.table["per/"+width+"/"+under]
	if per == "" {
		name := strings.TrimSpace(strings.Replace(f.counted("unit/"+width+"/"+under, "one"), "{0}", "", 1))
		per = strings.Replace(f.table["per/"+width], "{1}", name, 1)
	}
	return strings.Replace(per, "{0}", f.counted("unit/"+width+"/"+over, category), 1)
}

// tidyParts joins neighbours of one kind, and makes a literal of the space around a name.
func tidyParts(parts []numberPart) []numberPart {
	var trimmed []numberPart
	for _, part := range joinParts(parts) {
		if part.kind != "unit" && part.kind != "compact" && part.kind != "currency" {
			trimmed = append(trimmed, part)
			continue
		}
		words := strings.TrimSpace(part.text)
		before, after, _ := strings.Cut(part.text, words)
		trimmed = append(trimmed, numberPart{"literal", before}, numberPart{part.kind, words}, numberPart{"literal", after})
	}
	return joinParts(trimmed)
}

func joinParts(parts []numberPart) (joined []numberPart) {
	for _, part := range parts {
		if last := len(joined) - 1; last >= 0 && joined[last].kind == part.kind {
			joined[last].text += part.text
		} else if part.text != "" {
			joined = append(joined, part)
		}
	}
	return joined
}
