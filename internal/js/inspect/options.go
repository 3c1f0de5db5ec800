package inspect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

// options are those of util.inspect.
type options struct {
	depth, maxItems, maxString, lineWidth int
	inlineLevels                          int  // of nesting on one line
	dense                                 bool // compact is true: brackets share lines with the entries
	hidden                                bool // show properties that are not enumerable
	colors, skipCustom, showProxy         bool
	groupDigits                           bool
	// sorted is true or a comparison, and getters is true, "get" or "set". Each is nil or falsy when off.
	sorted, getters goja.Value
	// given is the script's own object, which a custom method gets to see.
	given *goja.Object
}

// defaultsKey holds util.inspect.defaultOptions on the global object, once a script has asked for them.
var defaultsKey = goja.NewSymbol("inspect.defaultOptions")

func newInspector(vm *goja.Runtime) *inspector {
	in := &inspector{Realm: realm.Realm{VM: vm}, options: options{
		depth: defaultDepth, maxItems: maxItems, maxString: maxString, lineWidth: lineWidth, inlineLevels: inlineLevels,
	}}
	in.applyOptions(vm.GlobalObject().GetSymbol(defaultsKey))
	return in
}

// Defaults returns the object whose properties set the options of all later output.
func Defaults(vm *goja.Runtime) goja.Value {
	global := vm.GlobalObject()
	if global.GetSymbol(defaultsKey) == nil {
		defaults := newInspector(vm).optionsObject()
		realm.Must(global.DefineDataPropertySymbol(defaultsKey, defaults, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	return global.GetSymbol(defaultsKey)
}

// stylizeKey holds the function that SetStylize was given, on the global object.
var stylizeKey = goja.NewSymbol("inspect.stylize")

// SetStylize sets the script function that colours text, given the text and the name of a style. It is needed because a
// script may change util.inspect.styles.
func SetStylize(vm *goja.Runtime, stylize goja.Value) {
	// If the global object is frozen, the standard colours stay.
	_ = vm.GlobalObject().DefineDataPropertySymbol(stylizeKey, stylize, goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_FALSE)
}

// WithOptions shows a value under a script's options for util.inspect.
func WithOptions(vm *goja.Runtime, value, options goja.Value) string {
	return WithSummaries(vm, value, options, nil)
}

// WithSummaries is WithOptions with the Summary of a [Style].
func WithSummaries(vm *goja.Runtime, value, options goja.Value, summary func(goja.Value) string) string {
	in := newInspector(vm)
	in.summary = summary
	in.applyOptions(options)
	return in.value(value, 0)
}

func (o *options) applyOptions(value goja.Value) {
	given, ok := value.(*goja.Object)
	if !ok {
		return
	}
	o.given = given
	for _, name := range given.Keys() {
		if setting := realm.OrUndefined(given.Get(name)); !goja.IsUndefined(setting) {
			o.set(name, setting)
		}
	}
}

func (o *options) set(name string, setting goja.Value) {
	limit := func(least, most int64) int {
		if goja.IsNull(setting) {
			return int(most)
		}
		return int(max(least, min(setting.ToInteger(), most)))
	}
	switch name {
	case "depth":
		o.depth = limit(-1, maxDepth)
	case "maxArrayLength":
		o.maxItems = limit(0, maxValues)
	case "maxStringLength":
		o.maxString = limit(0, math.MaxInt32)
	case "breakLength":
		o.lineWidth = limit(0, math.MaxInt32)
	case "compact":
		o.dense, o.inlineLevels = !goja.IsNumber(setting) && setting.ToBoolean(), 0
		if goja.IsNumber(setting) {
			o.inlineLevels = limit(0, maxDepth)
		}
	case "showHidden":
		o.hidden = setting.ToBoolean()
	case "colors":
		o.colors = setting.ToBoolean()
	case "customInspect":
		o.skipCustom = !setting.ToBoolean()
	case "showProxy":
		o.showProxy = setting.ToBoolean()
	case "numericSeparator":
		o.groupDigits = setting.ToBoolean()
	case "sorted":
		o.sorted = setting
	case "getters":
		o.getters = setting
	}
}

// optionsObject returns the options as a script sees them.
func (in *inspector) optionsObject() *goja.Object {
	object := in.VM.NewObject()
	set := func(name string, value any) { realm.Must(object.Set(name, value)) }
	orFalse := func(setting goja.Value) any {
		if setting == nil {
			return false
		}
		return setting
	}
	set("showHidden", in.hidden)
	set("depth", in.depth)
	set("colors", in.colors)
	set("customInspect", !in.skipCustom)
	set("showProxy", in.showProxy)
	set("maxArrayLength", in.maxItems)
	set("maxStringLength", in.maxString)
	set("breakLength", in.lineWidth)
	set("compact", in.inlineLevels)
	set("sorted", orFalse(in.sorted))
	set("getters", orFalse(in.getters))
	set("numericSeparator", in.groupDigits)
	if in.dense {
		set("compact", true)
	}
	if in.given != nil {
		for _, name := range in.given.Keys() {
			if setting := realm.OrUndefined(in.given.Get(name)); !goja.IsUndefined(setting) {
				set(name, setting)
			}
		}
	}
	return object
}

// paint colours text as one of the styles of util.inspect.styles.
func (in *inspector) paint(style, text string) string {
	if !in.colors {
		return text
	}
	if stylize := in.VM.GlobalObject().GetSymbol(stylizeKey); stylize != nil {
		return in.Call(stylize, goja.Undefined(), in.VM.ToValue(text), in.VM.ToValue(style)).String()
	}
	on, off := 0, 39
	switch style {
	case "null":
		on, off = 1, 22
	case "module":
		on, off = 4, 24
	case "regexp":
		on = 31
	case "string", "symbol":
		on = 32
	case "number", "bigint", "boolean":
		on = 33
	case "date":
		on = 35
	case "special":
		on = 36
	case "undefined":
		on = 90
	default:
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[%dm", on, text, off)
}

// unpainted removes the colours, which take no room on a line.
func (in *inspector) unpainted(text string) string {
	if !in.colors {
		return text
	}
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789"), "m")
	}
	return strings.Join(parts, "")
}

func (in *inspector) sort(entries []string) {
	if !realm.OrUndefined(in.sorted).ToBoolean() {
		return
	}
	if _, ok := goja.AssertFunction(in.sorted); !ok {
		slices.Sort(entries)
		return
	}
	slices.SortStableFunc(entries, func(a, b string) int {
		order := in.Call(in.sorted, goja.Undefined(), in.VM.ToValue(a), in.VM.ToValue(b)).ToFloat()
		return int(max(-1, min(1, math.Floor(order)+math.Ceil(order))))
	})
}

// numberText puts an underscore between each three digits, if that is asked for.
func (in *inspector) numberText(value goja.Value) string {
	text := scalarText(value)
	if !in.groupDigits || strings.ContainsAny(text, "eIN") {
		return text
	}
	start, end := len(text)-len(strings.TrimPrefix(text, "-")), len(strings.TrimSuffix(text, "n"))
	point := strings.IndexByte(text[:end]+".", '.')
	var out strings.Builder
	for i := range len(text) {
		if i > start && i < point && (point-i)%3 == 0 || i > point+1 && i < end && (i-point)%3 == 1 {
			out.WriteByte('_')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
