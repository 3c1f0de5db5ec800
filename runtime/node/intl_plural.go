package node

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

// This file has the plural rules of https://unicode.org/reports/tr35/tr35-numbers.html#Language_Plural_Rules. Those of
// x/text are from 2017, and lack categories such as "many" in French and Spanish.

// plurals holds the rules of one language.
type plurals struct {
	Cardinal, Ordinal pluralRules
	// Ranges maps a pair of categories, such as "one-other", to that of the range, unless it is "other".
	Ranges map[string]string
}

// pluralRules has the condition for each category but "other". It holds if all the relations of any one list do.
type pluralRules []struct {
	Category string
	Any      [][]pluralRelation
}

type pluralRelation struct {
	Operand string
	Modulus int64
	Negated bool
	Ranges  [][2]int64
}

var allPlurals = sync.OnceValue(func() map[string]json.RawMessage {
	return readCLDR[map[string]json.RawMessage]("numbers", "plural_rules")
})

// pluralLocale gives the name under which a locale's rules are kept. Only Portugal's differ from their language's.
func pluralLocale(tag *localeTag) string {
	if tag.language == "pt" && tag.region == "PT" {
		return "pt-PT"
	}
	return tag.language
}

func hasPlurals(tag *localeTag) bool { return allPlurals()[pluralLocale(tag)] != nil }

func (l *library) pluralsOf(tag *localeTag) *plurals {
	return remembered(&l.intl.plurals, pluralLocale(tag), func() (rules *plurals) {
		realm.Must(json.Unmarshal(allPlurals()[pluralLocale(tag)], &rules))
		return rules
	})
}

// operand returns a negative value for an n that is not whole, which is in no range.
func (n shownNumber) operand(name string) int64 {
	full := shownNumber{decimal: n.scaled(n.exponent), minPlaces: n.minPlaces}
	places := full.places()
	fraction := full.span(0, -places)
	var digits string
	switch name {
	case "v":
		return int64(places)
	case "e":
		return int64(n.exponent)
	case "f":
		digits = fraction
	case "t":
		digits = strings.TrimRight(fraction, "0")
	default:
		if name == "n" && len(full.digits) > full.point {
			return -1
		}
		digits = full.span(max(full.point, 0), 0)
	}
	// An int64 holds 18 digits. No modulus or range is near that, so a 1 can stand for all those before them.
	if digits = strings.TrimLeft(digits, "0"); len(digits) > 18 {
		digits = "1" + digits[len(digits)-18:]
	}
	value, _ := strconv.ParseInt("0"+digits, 10, 64)
	return value
}

func (rules pluralRules) category(n shownNumber) string {
	fails := func(r pluralRelation) bool {
		value := n.operand(r.Operand)
		if r.Modulus > 0 {
			value %= r.Modulus
		}
		return r.Negated == slices.ContainsFunc(r.Ranges, func(span [2]int64) bool { return span[0] <= value && value <= span[1] })
	}
	for _, rule := range rules {
		if n.isFinite() && slices.ContainsFunc(rule.Any, func(all []pluralRelation) bool { return !slices.ContainsFunc(all, fails) }) {
			return rule.Category
		}
	}
	return "other"
}

func newPluralRules(c nativeCall) any {
	const service = "Intl.PluralRules"
	tag, o := c.resolveLocale(service, c.Argument(0), hasPlurals, nil), c.options(service, c.Argument(1))
	o.checkMatcher()
	kind, digits, all := o.choice("type", "cardinal", "cardinal", "ordinal"), o.readDigits(0, 3, false), c.pluralsOf(tag)
	rules := all.Cardinal
	if kind == "ordinal" {
		rules = all.Ordinal
	}
	category := func(value goja.Value) string {
		return rules.category(digits.round(decimalOfFloat(value.ToFloat())))
	}
	return c.nativeFunctions(map[string]func(nativeCall) any{
		"select": func(c nativeCall) any { return category(c.Argument(0)) },
		"selectRange": func(c nativeCall) any {
			return cmp.Or(all.Ranges[category(c.Argument(0))+"-"+category(c.Argument(1))], "other")
		},
		"resolvedOptions": func(c nativeCall) any {
			var categories []string
			for _, rule := range rules {
				categories = append(categories, rule.Category)
			}
			slices.Sort(categories)
			return c.record(slices.Concat([]any{"locale", pluralLocale(tag), "type", kind}, digits.resolved(),
				[]any{"pluralCategories", c.array(append(categories, "other"))})...)
		},
	})
}
