package repair

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// Locales replaces the methods that take a locale. goja's ignore it and their options, and a number's takes it for a
// radix. See https://tc39.es/ecma402/#locale-sensitive-functions.
//
// Each method checks its receiver, and hands it to the library. Without one, it answers for American English with no
// options, which needs no data, and refuses the rest.
type Locales struct {
	Binding *adapter.Binding
	VM      *goja.Runtime
	// Library is nil if the VM has none.
	Library realm.Library
}

// Numbers replaces toLocaleString in the prototype of Number or of BigInt.
func (l *Locales) Numbers(prototype *goja.Object) {
	valueOf := *bodyIn(prototype, "valueOf")
	*bodyIn(prototype, "toLocaleString") = func(call goja.FunctionCall) goja.Value {
		number := valueOf(call) // which refuses other types
		if l.Library != nil {
			return l.Library.FormatNumber(number, call.Argument(0), call.Argument(1))
		}
		l.requireEnglish(call.Argument(0), call.Argument(1))
		return l.VM.ToValue(englishNumber(number))
	}
}

// Dates replaces the three toLocale methods of Date. With a library, toString and toTimeString also end in the zone's full
// name, as V8's do, and not in its abbreviation.
func (l *Locales) Dates(prototype *goja.Object) {
	getTime := *bodyIn(prototype, "getTime")
	for _, name := range []string{"toString", "toTimeString"} {
		method := bodyIn(prototype, name)
		stock := *method
		*method = func(call goja.FunctionCall) goja.Value {
			text := stock(call)
			start, _, hasZone := strings.Cut(text.String(), "(")
			if l.Library == nil || !hasZone {
				return text
			}
			return l.VM.ToValue(start + "(" + l.Library.ZoneName(time.UnixMilli(getTime(call).ToInteger())) + ")")
		}
	}
	for name, which := range map[string]string{
		"toLocaleString": "any", "toLocaleDateString": "date", "toLocaleTimeString": "time",
	} {
		method := bodyIn(prototype, name)
		stock := *method
		*method = func(call goja.FunctionCall) goja.Value {
			if date, ok := call.This.(*goja.Object); !ok || date.ClassName() != "Date" || goja.IsNaN(getTime(call)) {
				return stock(call) // which refuses it, or says "Invalid Date"
			}
			if l.Library != nil {
				return l.Library.FormatDate(call.This, which, call.Argument(0), call.Argument(1))
			}
			l.requireEnglish(call.Argument(0), call.Argument(1))
			return l.VM.ToValue(englishDate(time.UnixMilli(getTime(call).ToInteger()), which))
		}
	}
}

// Strings replaces localeCompare, toLocaleLowerCase and toLocaleUpperCase.
func (l *Locales) Strings(prototype *goja.Object) {
	replace := func(name string, with func(stock native, call goja.FunctionCall) goja.Value) {
		method := bodyIn(prototype, name)
		stock := *method
		*method = func(call goja.FunctionCall) goja.Value {
			if call.This == nil || goja.IsUndefined(call.This) || goja.IsNull(call.This) {
				return stock(call) // which refuses it
			}
			call.This = realm.Text(l.VM, call.This)
			return with(stock, call)
		}
	}
	replace("localeCompare", func(stock native, call goja.FunctionCall) goja.Value {
		if l.Library != nil {
			other := realm.Text(l.VM, call.Argument(0))
			return l.Library.Compare(call.This.(goja.String), other, call.Argument(1), call.Argument(2))
		}
		l.requireEnglish(call.Argument(1), call.Argument(2))
		return stock(call)
	})
	for name, upper := range map[string]bool{"toLocaleLowerCase": false, "toLocaleUpperCase": true} {
		replace(name, func(stock native, call goja.FunctionCall) goja.Value {
			if l.Library == nil {
				l.requireEnglish(call.Argument(0), goja.Undefined())
			} else if changed := l.Library.ChangeCase(call.This.(goja.String), upper, call.Argument(0)); changed != nil {
				return changed
			}
			return stock(call)
		})
	}
}

func bodyIn(owner *goja.Object, name string) *native {
	return private.BodyOf(owner.Get(name).(*goja.Object))
}

// requireEnglish refuses a first locale other than American English, and any option.
func (l *Locales) requireEnglish(locales, options goja.Value) {
	refuse := func(kind, name string) {
		panic(l.Binding.ErrorOfClass("RangeError", fault.New(fault.Argument,
			`the %s %s needs Intl, and this VM has only "en-US" with no options; the host can add Intl with node.Builtins()`,
			kind, fault.Quote(name))))
	}
	if list, ok := locales.(*goja.Object); ok {
		locales = realm.OrUndefined(list.GetIdx(0))
	}
	if tag := locales.String(); !goja.IsUndefined(locales) && !isEnglish(tag) {
		refuse("locale", tag)
	}
	if goja.IsUndefined(options) {
		return
	}
	for object := options.ToObject(l.VM); object != nil; object = object.Prototype() {
		for _, name := range object.Keys() {
			if !goja.IsUndefined(realm.OrUndefined(object.Get(name))) {
				refuse("option", name)
			}
		}
		if private.KindOf(object) == private.Proxy { // its chain of prototypes may never end
			break
		}
	}
}

// isEnglish includes "default", which is no language, and which scripts therefore use to ask for the default locale.
func isEnglish(tag string) bool {
	return strings.EqualFold(tag, "en-US") || strings.EqualFold(tag, "en") || tag == "default"
}

// englishNumber rounds the shortest decimal form of a number to three places, and groups its thousands.
func englishNumber(number goja.Value) string {
	text := number.String()
	if !goja.IsBigInt(number) {
		value := number.ToFloat()
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return strings.Replace(text, "Infinity", "∞", 1)
		}
		exact, _ := new(big.Rat).SetString(strconv.FormatFloat(math.Abs(value), 'e', -1, 64))
		text = strings.TrimSuffix(strings.TrimRight(exact.FloatString(3), "0"), ".")
		if math.Signbit(value) {
			text = "-" + text
		}
	}
	whole, _, _ := strings.Cut(text, ".")
	var grouped strings.Builder
	for i := range len(whole) {
		if i > 0 && whole[i-1] != '-' && (len(whole)-i)%3 == 0 {
			grouped.WriteByte(',')
		}
		grouped.WriteByte(whole[i])
	}
	return grouped.String() + text[len(whole):]
}

func englishDate(moment time.Time, which string) string {
	yearOfEra := max(moment.Year(), 1-moment.Year())
	date, clock := fmt.Sprintf("%d/%d/%d", moment.Month(), moment.Day(), yearOfEra), moment.Format("3:04:05 PM")
	switch which {
	case "date":
		return date
	case "time":
		return clock
	}
	return date + ", " + clock
}
