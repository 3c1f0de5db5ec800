package node

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// This file reads the options of Intl.DateTimeFormat and of Date's toLocale methods, as
// https://tc39.es/ecma402/#sec-createdatetimeformat does. intl_date_skeleton.go then chooses a pattern, and
// intl_date_format.go fills it in.

const dateService = "Intl.DateTimeFormat"

var dateKeywords = map[string][]string{"ca": {"gregory"}, "nu": {"latn"}, "hc": slices.Sorted(maps.Keys(hourLetters))}

// dateRequest holds all that decides a format, so it is also the key of the VM's cache.
type dateRequest struct {
	tag *localeTag
	// cycle is a key of hourLetters, or empty if no hour is shown.
	cycle string
	// overridesCycle is true if an option contradicts the cycle in the tag.
	overridesCycle       bool
	namedZone            *timeZone
	components           skeleton
	dateStyle, timeStyle string
}

func init() { natives["intl_date"] = dateNatives }

func dateNatives(l *library) goja.Value {
	formatOf := func(c nativeCall) *dateFormat { return c.Argument(0).Export().(*dateFormat) }
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"has":    func(c nativeCall) any { return hasCLDR("dates", c.text(0)) },
		"phrase": func(c nativeCall) any { return cldrTable("dates", c.text(0))[c.text(1)] },
		"create": func(c nativeCall) any {
			return l.dateFormat(l.dateRequest(c.Argument(0), c.Argument(1), dateConstructor))
		},
		"format": func(c nativeCall) any {
			f := formatOf(c)
			return f.format(l.moment(c.Argument(1)).In(f.location))
		},
		"formatToParts":   func(c nativeCall) any { return l.dateParts(formatOf(c), l.moment(c.Argument(1))) },
		"resolvedOptions": func(c nativeCall) any { return l.resolvedDateOptions(formatOf(c)) },
	})
}

func (l *library) FormatDate(date goja.Value, which string, locales, options goja.Value) goja.Value {
	moment, _ := date.Export().(time.Time) // before a getter among the options can change it
	f := l.dateFormat(l.dateRequest(locales, options, dateMethods[which]))
	return l.VM.ToValue(f.format(moment.In(f.location)))
}

func (l *library) moment(value goja.Value) time.Time {
	const limit = 8.64e15 // https://tc39.es/ecma262/#sec-timeclip
	milliseconds := value.ToFloat()
	if math.IsNaN(milliseconds) || math.Abs(milliseconds) > limit {
		panic(l.newError("RangeError", "Invalid time value"))
	}
	return time.UnixMilli(int64(milliseconds))
}

const (
	plainDate fieldSet = 1<<yearField | 1<<monthField | 1<<dayField
	plainTime fieldSet = 1<<hourField | 1<<minuteField | 1<<secondField
	anyDate            = plainDate | 1<<weekdayField
	anyTime            = plainTime | 1<<dayPeriodField | 1<<fractionField
)

// dateCaller is the constructor or a toLocale method. It shows its defaults unless one of its required fields is asked for.
type dateCaller struct {
	name               string
	required, defaults fieldSet
}

var (
	dateConstructor = dateCaller{dateService, anyDate | anyTime, plainDate}
	dateMethods     = map[string]dateCaller{
		"any":  {"Date.prototype.toLocaleString", anyDate | anyTime, plainDate | plainTime},
		"date": {"Date.prototype.toLocaleDateString", anyDate, plainDate},
		"time": {"Date.prototype.toLocaleTimeString", anyTime, plainTime},
	}
)

func (l *library) dateRequest(locales, options goja.Value, caller dateCaller) (r dateRequest) {
	r.tag = l.resolveLocale(caller.name, locales, func(tag *localeTag) bool { return hasCLDR("dates", tag.base) }, dateKeywords)
	o := l.options(caller.name, options)
	o.checkMatcher()
	o.requireOnly("calendar", "gregory")
	o.requireOnly("numberingSystem", "latn")
	cycle, isChosen := o.hourCycle(cmp.Or(r.tag.keywords["hc"], dateLocaleFor(r.tag.base).table["hourCycle"]))
	if text, given := o.text("timeZone"); given {
		if r.namedZone = zoneNamed(text); r.namedZone == nil {
			panic(l.newError("RangeError", "Invalid time zone specified: %s", text))
		}
	}
	r.components = o.components()
	o.choice("formatMatcher", "", "basic", "best fit") // V8 also treats the two alike
	r.dateStyle, r.timeStyle = o.choice("dateStyle", "", dateStyles...), o.choice("timeStyle", "", dateStyles...)
	if r.dateStyle != "" || r.timeStyle != "" {
		l.checkStyles(&r, caller.required)
	} else if r.components.fields()&caller.required == 0 {
		for field := range dateFieldCount {
			if caller.defaults.has(field) {
				r.components[field] = dateFields[field].symbols["numeric"]
			}
		}
	}
	if r.timeStyle != "" || r.components[hourField].letter != 0 {
		r.cycle = cycle
	}
	r.overridesCycle = isChosen && r.cycle != r.tag.keywords["hc"]
	return r
}

// hourCycle applies the options to the locale's usual cycle. As in Node 20, hour12 keeps whether that counts from 0,
// so that midnight is 24:00 in en-US, and noon is 0:00 pm in en-GB: https://github.com/tc39/ecma402/issues/402
func (o intlOptions) hourCycle(usual string) (cycle string, isChosen bool) {
	hour12 := o.get("hour12")
	cycle = o.choice("hourCycle", "", dateKeywords["hc"]...)
	if hour12 == nil {
		return cmp.Or(cycle, usual), cycle != ""
	}
	twelve, twentyFour := "h12", "h24"
	if usual == "h11" || usual == "h23" {
		twelve, twentyFour = "h11", "h23"
	}
	if hour12.ToBoolean() {
		return twelve, true
	}
	return twentyFour, true
}

// optionOrder is the order in which ECMA-402 reads and lists the fields.
var optionOrder = []dateField{
	weekdayField, eraField, yearField, monthField, dayField, dayPeriodField, hourField, minuteField, secondField,
	fractionField, zoneField,
}

var fieldValues = func() (values [dateFieldCount][]string) {
	for field := range dateFieldCount {
		values[field] = slices.Sorted(maps.Keys(dateFields[field].symbols))
	}
	return values
}()

func (o intlOptions) components() (s skeleton) {
	for _, field := range optionOrder {
		if name := dateFields[field].option; field != fractionField {
			s[field] = dateFields[field].symbols[o.choice(name, "", fieldValues[field]...)]
		} else if digits := o.integer(name, 1, 3, 0); digits > 0 {
			s[field] = dateSymbol{'S', digits}
		}
	}
	return s
}

func (l *library) checkStyles(r *dateRequest, required fieldSet) {
	style := "dateStyle"
	if r.dateStyle == "" {
		style = "timeStyle"
	}
	switch {
	case required == anyDate && r.timeStyle != "":
		panic(l.VM.NewTypeError("Invalid option : timeStyle"))
	case required == anyTime && r.dateStyle != "":
		panic(l.VM.NewTypeError("Invalid option : dateStyle"))
	}
	for _, field := range optionOrder {
		if r.components[field].letter != 0 {
			panic(l.VM.NewTypeError("Can't set option %s when %s is used", dateFields[field].option, style))
		}
	}
}

func (l *library) dateFormat(r dateRequest) *dateFormat {
	return remembered(&l.intl.dateFormats, r, func() *dateFormat { return l.newDateFormat(r) })
}

func (l *library) newDateFormat(r dateRequest) *dateFormat {
	f := &dateFormat{dateRequest: r, locale: dateLocaleFor(r.tag.base), zone: r.namedZone, location: time.Local}
	if f.zone != nil {
		var err error
		if f.location, err = f.zone.location(); err != nil {
			panic(l.lacks(dateService, "time zone", f.zone.id, "build it with a newer Go"))
		}
	}
	if r.dateStyle != "" || r.timeStyle != "" {
		f.setPattern(f.locale.styled(r.dateStyle, r.timeStyle, r.cycle, r.tag.keywords["hc"]))
	} else {
		components := r.components
		components[hourField].letter = hourLetters[r.cycle]
		f.setPattern(f.locale.patternFor(components))
	}
	// One of CLDR's patterns for de-CH has the year of the week by mistake.
	if f.fields[yearField].letter == 'Y' {
		panic(l.lacks(dateService, "era with a weekday and a numeric month in", r.tag.base, "leave one of them out"))
	}
	return f
}

func (l *library) dateParts(f *dateFormat, moment time.Time) *goja.Object {
	moment = moment.In(f.location)
	parts := make([]any, len(f.pattern))
	for i, token := range f.pattern {
		kind := "literal"
		if token.letter != 0 {
			kind = strings.TrimSuffix(dateFields[token.field()].option, "Digits")
		}
		parts[i] = l.record("type", kind, "value", string(f.appendToken(nil, i, moment)))
	}
	return l.VM.NewArray(parts...)
}

func (l *library) resolvedDateOptions(f *dateFormat) *goja.Object {
	locale := f.tag.with("ca", "hc", "nu")
	if f.overridesCycle {
		locale = f.tag.with("ca", "nu")
	}
	var zone any = f.timeZone().id
	switch zone {
	case "":
		zone = goja.Undefined()
	case "Etc/UTC", "Etc/GMT":
		zone = "UTC"
	}
	members := []any{"locale", locale, "calendar", "gregory", "numberingSystem", "latn", "timeZone", zone}
	if f.cycle != "" {
		members = append(members, "hourCycle", f.cycle, "hour12", f.cycle == "h11" || f.cycle == "h12")
	}
	if f.dateStyle != "" {
		members = append(members, "dateStyle", f.dateStyle)
	}
	if f.timeStyle != "" {
		members = append(members, "timeStyle", f.timeStyle)
	}
	for _, field := range optionOrder {
		if value := f.fields[field].option(); value != nil && f.dateStyle == "" && f.timeStyle == "" {
			members = append(members, dateFields[field].option, value)
		}
	}
	return l.record(members...)
}

// option returns the value of the option that asks for a symbol, or nil if none does.
func (s dateSymbol) option() any {
	switch {
	case s.letter == 0 || s.letter == 'a':
		return nil
	case s.letter == 'S':
		return s.width
	case s.isNumeric():
		return widthNames[s.width]
	}
	return widthNames[max(s.width, shortWidth)] + map[byte]string{'O': "Offset", 'v': "Generic"}[s.letter]
}
