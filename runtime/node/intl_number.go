package node

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file reads the options of Intl.NumberFormat, by https://tc39.es/ecma402/#sec-intl.numberformat.

const numberService = "Intl.NumberFormat"

// numberOptions is the key under which a VM remembers a format.
type numberOptions struct {
	digitOptions
	tag                                             *localeTag
	style, currency, currencyDisplay, currencySign  string
	unit, unitDisplay                               string
	notation, compactDisplay, grouping, signDisplay string
}

var (
	numberKeys   = map[string][]string{"nu": {"latn"}}
	currencyCode = textutil.LazyRegexp(`^[A-Za-z]{3}$`)
)

func hasNumbers(tag *localeTag) bool { return hasCLDR("numbers", tag.base) }

func (l *library) numberFormat(locales, options goja.Value) *numberFormat {
	n := numberOptions{tag: l.resolveLocale(numberService, locales, hasNumbers, numberKeys)}
	o := l.options(numberService, options)
	o.checkMatcher()
	o.requireOnly("numberingSystem", "latn")
	n.readStyle(o)
	n.notation = o.choice("notation", "standard", "standard", "scientific", "engineering", "compact")
	minFraction, maxFraction := 0, 3
	switch n.style {
	case "currency":
		digits := cldrTable("numbers", "currency_digits")
		minFraction, _ = strconv.Atoi(cmp.Or(digits[n.currency], digits["DEFAULT"]))
		maxFraction = minFraction
	case "percent":
		maxFraction = 0
	}
	n.digitOptions = o.readDigits(minFraction, maxFraction, n.notation == "compact")
	n.compactDisplay = o.choice("compactDisplay", "short", "short", "long")
	n.readGrouping(o)
	n.signDisplay = o.choice("signDisplay", "auto", "auto", "never", "always", "exceptZero", "negative")
	if n.signDisplay == "never" && n.style == "currency" { // ICU has one setting for the two
		n.currencySign = "standard"
	}
	return remembered(&l.intl.numberFormats, n, func() *numberFormat { return l.prepareFormat(n) })
}

func (n *numberOptions) readStyle(o intlOptions) {
	n.style = o.choice("style", "decimal", "decimal", "percent", "currency", "unit")
	currency, given := o.text("currency")
	if given && !currencyCode().MatchString(currency) {
		panic(o.newError("RangeError", "Invalid currency code : %s", currency))
	} else if !given && n.style == "currency" {
		panic(o.VM.NewTypeError("Currency code is required with currency style."))
	}
	display := o.choice("currencyDisplay", "symbol", "code", "symbol", "narrowSymbol", "name")
	sign := o.choice("currencySign", "standard", "standard", "accounting")
	if n.style == "currency" {
		n.currency, n.currencyDisplay, n.currencySign = strings.ToUpper(currency), display, sign
	}
	unit, given := o.text("unit")
	if given && !isUnit(unit) {
		panic(o.newError("RangeError", "Invalid unit argument for Intl.NumberFormat() '%s'", unit))
	} else if !given && n.style == "unit" {
		panic(o.VM.NewTypeError("Invalid unit argument for Intl.NumberFormat() ''"))
	}
	if display := o.choice("unitDisplay", "short", "short", "narrow", "long"); n.style == "unit" {
		n.unit, n.unitDisplay = unit, display
	}
}

func isUnit(unit string) bool {
	parts, table := strings.Split(unit, "-per-"), cldrTable("numbers", "en")
	return len(parts) <= 2 && !slices.ContainsFunc(parts, func(part string) bool { return table["unit/long/"+part+"/other"] == "" })
}

// readGrouping leaves it empty for no grouping.
func (n *numberOptions) readGrouping(o intlOptions) {
	n.grouping = "auto"
	if n.notation == "compact" {
		n.grouping = "min2"
	}
	switch value := o.get("useGrouping"); {
	case value == nil:
	case !value.ToBoolean():
		n.grouping = ""
	case value.StrictEquals(o.VM.ToValue(true)):
		n.grouping = "always"
	default:
		if text := realm.Text(o.VM, value).String(); text != "true" && text != "false" {
			n.grouping = o.among("useGrouping", text, "min2", "auto", "always")
		}
	}
}

func (n *numberOptions) resolvedOptions() []any {
	members := []any{"locale", n.tag.with("nu"), "numberingSystem", "latn", "style", n.style}
	switch n.style {
	case "currency":
		members = append(members, "currency", n.currency, "currencyDisplay", n.currencyDisplay, "currencySign", n.currencySign)
	case "unit":
		members = append(members, "unit", n.unit, "unitDisplay", n.unitDisplay)
	}
	var grouping any = n.grouping
	if n.grouping == "" {
		grouping = false
	}
	members = append(append(members, n.resolved()...), "useGrouping", grouping, "notation", n.notation)
	if n.notation == "compact" {
		members = append(members, "compactDisplay", n.compactDisplay)
	}
	return append(members, "signDisplay", n.signDisplay, "roundingMode", n.mode, "roundingIncrement", n.increment,
		"trailingZeroDisplay", n.trailingZeros, "roundingPriority", n.priority)
}

func (l *library) FormatNumber(number, locales, options goja.Value) goja.Value {
	return l.VM.ToValue(l.numberFormat(locales, options).text(l.decimalOf(number)))
}

// decimalOf also checks that there is room to show the number, which a BigInt or a string can make long.
func (l *library) decimalOf(value goja.Value) decimal {
	if object, ok := value.(*goja.Object); ok {
		value = l.primitive(object)
	}
	if goja.IsBigInt(value) {
		l.checkLength(numberService, int(float64(private.BigIntOf(value).BitLen())*math.Log10(2)), "digits")
	} else if text, ok := value.(goja.String); ok {
		l.checkLength(numberService, text.Length(), "digits")
	}
	number := decimalOf(value)
	nativeCall{library: l}.reserve(2 * max(number.point, 0))
	return number
}

// primitive follows https://tc39.es/ecma262/#sec-toprimitive for a number, which goja does not export. The exact value
// of an object such as a decimal.js number is a string.
func (l *library) primitive(object *goja.Object) goja.Value {
	methods, args := []goja.Value{object.GetSymbol(goja.SymToPrimitive)}, []goja.Value{l.VM.ToValue("number")}
	if realm.AsNative(realm.OrUndefined(methods[0])) == nil {
		methods, args = []goja.Value{object.Get("valueOf"), object.Get("toString")}, nil
	}
	for _, method := range methods {
		if call := realm.AsNative(realm.OrUndefined(method)); call != nil {
			value := call(goja.FunctionCall{This: object, Arguments: args})
			if _, isObject := value.(*goja.Object); !isObject {
				return value
			}
		}
	}
	panic(l.VM.NewTypeError("Cannot convert object to primitive value"))
}

func newNumberFormat(c nativeCall) any {
	format := c.numberFormat(c.Argument(0), c.Argument(1))
	return c.nativeFunctions(map[string]func(nativeCall) any{
		"format": func(c nativeCall) any { return format.text(c.decimalOf(c.Argument(0))) },
		"formatToParts": func(c nativeCall) any {
			number := c.decimalOf(c.Argument(0))
			const bytesPerDigit = 200 // each three digits make two objects
			c.reserve(min(max(number.point, 0), math.MaxInt/bytesPerDigit) * bytesPerDigit)
			var parts []any
			for _, part := range tidyParts(format.parts(number)) {
				parts = append(parts, c.record("type", part.kind, "value", part.text))
			}
			return c.VM.NewArray(parts...)
		},
		"resolvedOptions": func(c nativeCall) any { return c.record(format.resolvedOptions()...) },
	})
}
