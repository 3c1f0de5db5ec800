package node

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"github.com/sennit/sennit/internal/js/realm"
)

// This file compares texts for Intl.Collator and localeCompare. The options are applied here, since x/text has no
// caseFirst, counts leading zeros wrongly (https://go.dev/issue/25554), and cannot ignore punctuation but keep symbols.

const collatorService = "Intl.Collator"

type collatorOptions struct {
	tag                           *localeTag
	usage, sensitivity, caseFirst string
	numeric, ignorePunctuation    bool
}

type collator struct {
	collatorOptions
	*alphabet
}

var collatorKeys = map[string][]string{"co": nil, "kf": {"upper", "lower", "false"}, "kn": {"true", "false"}}

func hasCollation(tag *localeTag) bool { return hasCLDR("collation", tag.base) }

// collator follows https://tc39.es/ecma402/#sec-intl.collator.
func (l *library) collator(locales, options goja.Value) *collator {
	tag, o := l.resolveLocale(collatorService, locales, hasCollation, collatorKeys), l.options(collatorService, options)
	c := collatorOptions{tag: tag, usage: o.choice("usage", "sort", "sort", "search")}
	if c.usage == "search" && slices.Contains([]string{"de", "ja", "pl", "sv", "zh", "ru"}, tag.language) {
		panic(l.lacks(collatorService, "usage", "search", "leave it out for the language "+tag.language))
	}
	o.checkMatcher()
	if collation, given := o.text("collation"); given && collation != "default" {
		panic(l.lacks(collatorService, "collation", collation, ""))
	}
	c.numeric = o.flag("numeric", tag.keywords["kn"] == "true")
	c.caseFirst = o.choice("caseFirst", cmp.Or(tag.keywords["kf"], "false"), "upper", "lower", "false")
	c.sensitivity = o.choice("sensitivity", "variant", "base", "accent", "case", "variant")
	c.ignorePunctuation = o.flag("ignorePunctuation", false)
	return remembered(&l.intl.collators, c, func() *collator {
		return &collator{c, remembered(&l.intl.alphabets, tag.language, func() *alphabet { return newAlphabet(tag.language) })}
	})
}

func (l *library) Compare(a, b goja.String, locales, options goja.Value) goja.Value {
	if !goja.IsUndefined(locales) || !goja.IsUndefined(options) {
		return l.compareWith(l.collator(locales, options), a, b)
	}
	if l.intl.defaultCollator == nil {
		l.intl.defaultCollator = l.collator(locales, options)
	}
	return l.compareWith(l.intl.defaultCollator, a, b)
}

func (l *library) compareWith(c *collator, a, b goja.String) goja.Value {
	order := c.compareStarts(a, b)
	if order == 0 && !a.SameAs(b) {
		l.checkLength(collatorService, max(a.Length(), b.Length()), "characters")
		const bytesPerCharacter = 8
		if err := l.Binding.Instance().Reserve(max(a.Length(), b.Length()), bytesPerCharacter); err != nil {
			l.Binding.Throw(err)
		}
		var unplaced rune
		if order, unplaced = c.compareWhole(a.String(), b.String()); unplaced != 0 {
			panic(l.lacks(collatorService, "order of the character", fmt.Sprintf("%#U", unplaced),
				"remove it, or compare the texts with < and >"))
		}
	}
	return l.VM.ToValue(order)
}

func newCollator(call nativeCall) any {
	c := call.collator(call.Argument(0), call.Argument(1))
	return call.nativeFunctions(map[string]func(nativeCall) any{
		"compare": func(call nativeCall) any {
			return call.compareWith(c, realm.Text(call.VM, call.Argument(0)), realm.Text(call.VM, call.Argument(1)))
		},
		"resolvedOptions": func(call nativeCall) any {
			locale := cldrTable("collation", c.tag.base)["locale"] + strings.TrimPrefix(c.tag.with("kf", "kn"), c.tag.base)
			return call.record("locale", locale, "usage", c.usage, "sensitivity", c.sensitivity,
				"ignorePunctuation", c.ignorePunctuation, "collation", "default", "numeric", c.numeric, "caseFirst", c.caseFirst)
		},
	})
}

// compareStarts settles most comparisons without making keys. It returns 0 if it cannot tell.
func (c *collator) compareStarts(a, b goja.String) int {
	same := 0
	for length := min(a.Length(), b.Length()); same < length && a.CharAt(same) == b.CharAt(same); {
		same++
	}
	for ; same > 0; same-- { // back to where neither a number nor a sequence of characters is cut
		if weight := c.simpleWeight(a.CharAt(same - 1)); weight != notSimple && c.digit(weight) < 0 {
			break
		}
	}
	x, y := cursor{c, a, same}, cursor{c, b, same}
	for {
		first, second := x.next(), y.next()
		if first != second || first == 0 || first == notSimple {
			if max(first, second, x.peek(), y.peek()) == notSimple {
				return 0
			}
			if !c.numeric || c.digit(first) < 0 || c.digit(second) < 0 {
				return cmp.Compare(first, second)
			}
		}
		if c.numeric && c.digit(first) >= 0 {
			m, isPlain := x.number()
			n, isAlsoPlain := y.number()
			if !isPlain || !isAlsoPlain {
				return 0
			} else if m != n {
				return cmp.Compare(m, n)
			}
		}
	}
}

// cursor reads the simple weights of a text. Its end has the weight 0.
type cursor struct {
	*collator
	text goja.String
	at   int
}

func (r *cursor) peek() uint32 {
	if r.at >= r.text.Length() {
		return 0
	}
	return r.simpleWeight(r.text.CharAt(r.at))
}

func (r *cursor) next() uint32 {
	for {
		weight := r.peek()
		r.at++
		if !r.ignorePunctuation || weight == 0 || weight > r.lastPunctuation {
			return weight
		}
	}
}

// number reads the number whose first digit has just been read. It fails unless that is short, and all in ASCII.
func (r *cursor) number() (value int64, ok bool) {
	for r.at--; r.digit(r.peek()) >= 0; r.at++ {
		if r.text.CharAt(r.at) > '9' || value > 1e17 {
			return 0, false
		}
		value = value*10 + int64(r.digit(r.peek()))
	}
	return value, r.peek() != notSimple
}

// compareWhole also returns the character on which the order depends, if the tables lack it.
func (c *collator) compareWhole(a, b string) (order int, unplaced rune) {
	a, b = c.prepared(a), c.prepared(b)
	c.buffer.Reset()
	x, y := c.weigh(a), c.weigh(b)
	if c.ignorePunctuation { // a character such as "⑴" holds some
		isPunctuation := func(weight uint32) bool { return weight <= c.lastPunctuation }
		x.primary, y.primary = slices.DeleteFunc(x.primary, isPunctuation), slices.DeleteFunc(y.primary, isPunctuation)
	}
	x.primary, y.primary = append(x.primary, 0), append(y.primary, 0)
	for i, first := range x.primary {
		if second := y.primary[i]; first != second {
			return cmp.Compare(first, second), cmp.Or(c.unplaced(a, first, second), c.unplaced(b, second, first))
		}
	}
	if c.sensitivity == "accent" || c.sensitivity == "variant" {
		order = bytes.Compare(x.secondary, y.secondary)
	}
	if order == 0 && (c.sensitivity == "case" || c.sensitivity == "variant") {
		order = bytes.Compare(c.lastLevel(x, a), c.lastLevel(y, b))
	}
	return order, 0
}

// unplaced finds the character of a text that has a weight, unless it is known how that sorts against the other weight.
func (c *collator) unplaced(text string, weight, other uint32) rune {
	if !isUnplaced(weight) {
		return 0
	}
	for _, r := range text {
		if c.weightOf(r) != weight {
			continue
		}
		// ICU too puts these last, by code point. The ideographs of the second plane are in the right script.
		if unicode.In(r, unicode.Co, unicode.Noncharacter_Code_Point) || r>>16 == 2 && untiered(other) < firstIdeograph {
			return 0
		}
		return r
	}
	return 0
}

// prepared removes what the options ignore. For numeric order, it puts numberStart and each number's length before it,
// in digits that sort as lengths do: a 9 for each digit after the first, and then a 0.
func (c *collator) prepared(text string) string {
	text = norm.NFD.String(c.replacer.Replace(norm.NFC.String(text)))
	if !c.numeric && !c.ignorePunctuation {
		return text
	}
	var out, number []byte
	endNumber := func() {
		if len(number) > 0 {
			digits := number[len(number)-max(len(bytes.TrimLeft(number, "0")), 1):]
			out = append(append(append(out, numberStart+strings.Repeat("9", len(digits)-1)...), '0'), digits...)
			number = number[:0]
		}
	}
	skipping := false
	for _, r := range text {
		weight := c.weightOf(r)
		if c.numeric && c.digit(weight) >= 0 && unicode.IsDigit(r) {
			number, skipping = append(number, byte('0'+c.digit(weight))), false
			continue
		}
		endNumber()
		if skipping = c.ignorePunctuation && (weight <= c.lastPunctuation || skipping && unicode.IsMark(r)); !skipping {
			out = utf8.AppendRune(out, r)
		}
	}
	endNumber()
	return string(out)
}

// weightOf gives the greatest primary weight of a character.
func (c *collator) weightOf(r rune) uint32 {
	if r <= 0xffff && c.simpleWeight(uint16(r)) != notSimple {
		return c.simpleWeight(uint16(r))
	}
	if primary := c.weigh(string(r)).primary; len(primary) > 0 {
		return slices.Max(primary)
	}
	return notSimple
}

func (c *collator) weigh(text string) weights {
	w := c.split(text, make([]uint32, 0, len(text)))
	for i, weight := range w.primary {
		w.primary[i] = c.corrected(weight)
	}
	return w
}

// lastLevel gives the weights that tell case. See https://unicode.org/reports/tr35/tr35-collation.html#Case_Parameters.
func (c *collator) lastLevel(w weights, text string) []byte {
	if c.sensitivity == "variant" && c.caseFirst == "false" {
		return w.tertiary
	}
	if c.sensitivity == "case" { // the weights do not always tell an accent from a letter
		w = c.weigh(runes.Remove(runes.In(unicode.Mn)).String(text))
	}
	var level []byte
	hasWide := strings.ContainsFunc(text, func(r rune) bool { return r == 0x3000 || r>>8 == 0xff })
	for i, weight := range w.tertiary {
		const plain, comesLater = 0x20, 0x80
		isAccent := 2*i+1 >= len(w.secondary) || w.secondary[2*i] != 0 || w.secondary[2*i+1] > plain+1
		letterCase := byte(0)
		if isUpper(weight, hasWide) != (c.caseFirst == "upper") {
			letterCase = comesLater
		}
		if c.sensitivity == "variant" {
			level = append(level, letterCase|weight)
		} else if !isAccent {
			level = append(level, letterCase)
		}
	}
	return level
}

// isUpper takes a tertiary weight. Full-size kana count as capitals, and x/text gives 3 both to wide forms and to
// capitals that a language moves.
func isUpper(weight byte, hasWide bool) bool {
	return slices.Contains([]byte{0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0e, 0x11, 0x12, 0x1d}, weight) || weight == 3 && !hasWide
}
