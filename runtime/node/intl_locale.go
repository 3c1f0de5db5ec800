package node

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file chooses a locale and reads options, for all of Intl's classes.

// defaultLocale does not follow the environment, so that a script prints the same everywhere.
var defaultLocale = &localeTag{full: "en-US", base: "en-US", language: "en", region: "US", isLanguage: true}

// maxLocales bounds a list of locales.
const maxLocales = 1000

func init() { natives["intl_locale"] = localeNatives }

func localeNatives(l *library) goja.Value {
	has := func(c nativeCall, index int) func(*localeTag) bool {
		test := realm.AsNative(c.Argument(index))
		return func(tag *localeTag) bool {
			return test(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{l.VM.ToValue(tag.base)}}).ToBoolean()
		}
	}
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"canonicalLocales": func(c nativeCall) any {
			return l.supportedLocales(c.Argument(0), goja.Undefined(), func(*localeTag) bool { return true })
		},
		"supportedLocales": func(c nativeCall) any { return l.supportedLocales(c.Argument(0), c.Argument(1), has(c, 2)) },
		"resolveLocale": func(c nativeCall) any {
			var keys map[string][]string
			realm.Must(l.VM.ExportTo(c.Argument(3), &keys))
			tag := l.resolveLocale(c.text(0), c.Argument(1), has(c, 2), keys)
			return l.record("base", tag.base, "locale", tag.with(slices.Collect(maps.Keys(keys))...))
		},
		"lacks": func(c nativeCall) any { return l.lacks(c.text(0), c.text(1), c.text(2), realm.TextOf(c.Argument(3))) },
		"stringOption": func(c nativeCall) any {
			var allowed []string
			realm.Must(l.VM.ExportTo(c.Argument(3), &allowed))
			if value := l.options(c.text(0), c.Argument(1)).choice(c.text(2), "", allowed...); value != "" {
				return value
			}
			return goja.Undefined()
		},
	})
}

// localeParts takes a tag, for Intl.Locale.
func localeParts(c nativeCall) any {
	tag, keywords := c.tag(c.text(0)), c.VM.CreateObject(nil)
	for key, value := range tag.keywords {
		realm.Must(keywords.Set(key, value))
	}
	return c.record("full", tag.full, "base", tag.base, "language", tag.language, "script", tag.script,
		"region", tag.region, "keywords", keywords)
}

func (l *library) newError(class, format string, args ...any) *goja.Object {
	thrown, err := l.VM.New(realm.Realm{VM: l.VM}.Builtin(class), l.VM.ToValue(fmt.Sprintf(format, args...)))
	realm.Must(err)
	return thrown
}

// lacks makes the error for a locale, an option or the like that Node has and we do not.
func (l *library) lacks(service, kind, name, fix string) *goja.Object {
	if fix == "" {
		fix = "docs/locales.md lists what it has"
	}
	return l.newError("RangeError", "%s lacks the %s %s in Sennit; %s", service, kind, fault.Quote(name), fix)
}

// tag parses a language tag, or throws.
func (l *library) tag(text string) *localeTag {
	return remembered(&l.intl.tags, text, func() *localeTag {
		tag := parseTag(text)
		if tag == nil {
			panic(l.newError("RangeError", "Incorrect locale information provided: %s is not a language tag such as \"en-US\"",
				fault.Quote(text)))
		}
		return tag
	})
}

// localeList follows https://tc39.es/ecma402/#sec-canonicalizelocalelist.
func (l *library) localeList(locales goja.Value) (tags []*localeTag) {
	if goja.IsUndefined(locales) {
		return nil
	}
	if goja.IsString(locales) {
		return []*localeTag{l.tag(locales.String())}
	}
	list := locales.ToObject(l.VM)
	if realm.TextOf(list.GetSymbol(goja.SymToStringTag)) == "Intl.Locale" {
		return []*localeTag{l.tag(list.String())}
	}
	length := realm.OrUndefined(list.Get("length")).ToInteger()
	if length > maxLocales {
		panic(l.newError("RangeError", "a list of %d locales is past the limit of %d", length, maxLocales))
	}
	for i := range length {
		item := list.GetIdx(i)
		if item == nil {
			continue
		}
		if _, isObject := item.(*goja.Object); !isObject && !goja.IsString(item) {
			panic(l.VM.NewTypeError("Language ID should be string or object."))
		}
		tag := l.tag(item.String())
		if !slices.ContainsFunc(tags, func(earlier *localeTag) bool { return earlier.full == tag.full }) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (l *library) supportedLocales(locales, options goja.Value, has func(*localeTag) bool) *goja.Object {
	var supported []string
	for _, tag := range l.localeList(locales) {
		if has(tag) {
			supported = append(supported, tag.full)
		}
	}
	l.options("supportedLocalesOf", options).checkMatcher()
	return l.array(supported)
}

// resolveLocale gives the first locale that names a language, and throws if the service lacks it. Node has nearly all
// of them, so to pass over one, or to use its parent, would give another answer than Node's. keys has the values that the
// service has for each key of the extension -u- that bears on it.
func (l *library) resolveLocale(service string, locales goja.Value, has func(*localeTag) bool, keys map[string][]string) *localeTag {
	tags := l.localeList(locales)
	index := slices.IndexFunc(tags, func(tag *localeTag) bool { return tag.isLanguage })
	if index < 0 && (len(tags) == 0 || tags[0].language == "default" || tags[0].language == "und") {
		return defaultLocale
	}
	tag := tags[max(index, 0)]
	if !remembered(&l.intl.supported, [2]string{service, tag.base}, func() bool { return has(tag) }) {
		panic(l.lacks(service, "locale", tag.base, ""))
	}
	if tag.keywords != nil {
		for _, key := range append(slices.Sorted(maps.Keys(keys)), "va") { // a variant is another locale, for every service
			if value := tag.keywords[key]; value != "" && !slices.Contains(keys[key], value) {
				panic(l.lacks(service, "locale extension", "u-"+key+"-"+value, ""))
			}
		}
	}
	return tag
}

// with gives the tag with only the named keys of its extension.
func (t *localeTag) with(keys ...string) string {
	var extension strings.Builder
	for _, key := range slices.Sorted(slices.Values(keys)) {
		if value := t.keywords[key]; value != "" {
			extension.WriteString(keywordText(key, value))
		}
	}
	if extension.Len() == 0 {
		return t.base
	}
	return t.base + "-u" + extension.String()
}

// intlOptions reads an object of options as https://tc39.es/ecma402/#sec-getoption does, with V8's messages.
type intlOptions struct {
	*library
	service string
	// given is nil if there are no options.
	given *goja.Object
}

func (l *library) options(service string, options goja.Value) intlOptions {
	if goja.IsUndefined(options) {
		return intlOptions{l, service, nil}
	}
	return intlOptions{l, service, options.ToObject(l.VM)}
}

// get returns nil for an option that is undefined.
func (o intlOptions) get(name string) goja.Value {
	if o.given == nil {
		return nil
	}
	if value := o.given.Get(name); value != nil && !goja.IsUndefined(value) {
		return value
	}
	return nil
}

func (o intlOptions) choice(name, fallback string, allowed ...string) string {
	if text, given := o.text(name); given {
		return o.among(name, text, allowed...)
	}
	return fallback
}

func (o intlOptions) text(name string) (text string, given bool) {
	if value := o.get(name); value != nil {
		return realm.Text(o.VM, value).String(), true
	}
	return "", false
}

func (o intlOptions) flag(name string, fallback bool) bool {
	if value := o.get(name); value != nil {
		return value.ToBoolean()
	}
	return fallback
}

func (o intlOptions) among(name, text string, allowed ...string) string {
	if !slices.Contains(allowed, text) {
		panic(o.newError("RangeError", "Value %s out of range for %s options property %s", text, o.service, name))
	}
	return text
}

// requireOnly refuses all values of an option but one.
func (o intlOptions) requireOnly(name, only string) {
	if text, given := o.text(name); given && !strings.EqualFold(text, only) {
		panic(o.lacks(o.service, name, text, `it has only "`+only+`"`))
	}
}

func (o intlOptions) checkMatcher() { o.choice("localeMatcher", "", "lookup", "best fit") }

func (o intlOptions) integer(name string, least, most, fallback int) int {
	value := o.get(name)
	if value == nil {
		return fallback
	}
	number := value.ToNumber().ToFloat()
	if math.IsNaN(number) || number < float64(least) || number > float64(most) {
		panic(o.newError("RangeError", "%s value is out of range.", name))
	}
	return int(number)
}
