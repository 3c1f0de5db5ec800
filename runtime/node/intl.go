package node

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file joins Intl to the VM. The classes are in lib/internal/intl*.js, and the other intl_*.go files do their work.

func init() {
	natives["intl"] = intlNatives
	globals["Intl"] = func(l *library) goja.Value { return l.load("internal/intl") }
}

func intlNatives(l *library) goja.Value {
	supported := func(has func(*localeTag) bool) func(nativeCall) any {
		return func(c nativeCall) any { return l.supportedLocales(c.Argument(0), c.Argument(1), has) }
	}
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"numberFormat": newNumberFormat, "numberLocales": supported(hasNumbers),
		"pluralRules": newPluralRules, "pluralLocales": supported(hasPlurals),
		"collator": newCollator, "collatorLocales": supported(hasCollation),
		"segments": newSegments, "localeParts": localeParts,
		"isLanguage": func(c nativeCall) any { return hasPlurals(l.tag(c.text(0))) },
		"numberData": func(c nativeCall) any { return cldrTable("numbers", c.text(0))[c.text(1)] },
		"hasNumbers": func(c nativeCall) any { return hasCLDR("numbers", c.text(0)) },
	})
}

// intlCache holds what one VM reuses between calls, so that a toLocale method costs little more than a kept formatter.
type intlCache struct {
	tags            map[string]*localeTag
	supported       map[[2]string]bool
	plurals         map[string]*plurals
	numberFormats   map[numberOptions]*numberFormat
	dateFormats     map[dateRequest]*dateFormat
	collators       map[collatorOptions]*collator
	defaultCollator *collator
	alphabets       map[string]*alphabet
	localZone       *timeZone
}

// remembered returns a cache's value for a key, and makes it if there is none. A full cache starts again.
func remembered[K comparable, V any](cache *map[K]V, key K, build func() V) V {
	const most = 256
	value, ok := (*cache)[key]
	if !ok {
		value = build()
		if *cache == nil || len(*cache) >= most {
			*cache = map[K]V{}
		}
		(*cache)[key] = value
	}
	return value
}

// checkLength bounds the work that cannot be stopped at a deadline, since a library does it in one call. The key
// for one character can take hundreds of bytes.
func (l *library) checkLength(service string, length int, what string) {
	const most = 100_000
	if length > most {
		panic(l.Binding.ErrorOfClass("RangeError", fault.New(fault.Limit,
			"%s takes at most %d %s; shorten the value first", service, most, what)))
	}
}

// record makes an object of names and values, in that order.
func (l *library) record(members ...any) *goja.Object {
	object := l.VM.NewObject()
	for pair := range slices.Chunk(members, 2) {
		realm.Must(object.DefineDataProperty(pair[0].(string), l.VM.ToValue(pair[1]), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
	return object
}

// ChangeCase knows all locales, since only these four languages have rules of their own.
func (l *library) ChangeCase(text goja.String, upper bool, locales goja.Value) goja.Value {
	tags := l.localeList(locales)
	if len(tags) == 0 {
		return nil
	}
	switch name := tags[0].language; {
	case name != "az" && name != "el" && name != "lt" && name != "tr":
		return nil
	case upper && name == "el": // x/text lacks ICU's rules for a lone ή and for adding a diaeresis
		panic(l.lacks("toLocaleUpperCase", "locale", tags[0].base, "use toUpperCase, which keeps the accents"))
	case upper:
		return l.VM.ToValue(cases.Upper(language.Make(name)).String(text.String()))
	case name == "lt": // x/text gives İ a second dot
		return l.VM.ToValue(cases.Lower(language.Lithuanian).String(strings.ReplaceAll(text.String(), "İ", "i\u0307")))
	default:
		return l.VM.ToValue(cases.Lower(language.Make(name)).String(text.String()))
	}
}
