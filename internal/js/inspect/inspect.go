// Package inspect shows JavaScript values as text, as Node 20's util.inspect and console do.
//
// The files are:
//
//   - inspect.go walks a value, under the settings in options.go.
//   - identity.go finds an object's class name, and inherited.go finds the properties that it inherits.
//   - shapes.go and collections.go give each kind of object its parts, and quote.go writes strings and keys.
//   - lines.go arranges the parts in lines and columns.
//   - console.go is the console object. It uses format.go for specifiers such as %s, and table.go for console.table.
package inspect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

const (
	defaultDepth = 2
	maxItems     = 100
	// maxDepth and maxValues bound the work when a script asks for every level.
	maxDepth  = 500
	maxValues = 1 << 21
)

// Style adjusts Value.
type Style struct {
	// Quote quotes a top-level string.
	Quote bool
	// Cut suits a prompt: it cuts long strings, shows Uint8Array and ArrayBuffer
	// in hex, and escapes invisible characters.
	Cut bool
	// Summary, if set, gives the text to show in place of an object, or "" for none.
	Summary func(goja.Value) string
}

// Value shows a value as Node's util.inspect does. Script code may run, such
// as a getter of Symbol.toStringTag, so call it where an exception may panic.
func Value(vm *goja.Runtime, value goja.Value, style Style) string {
	in := newInspector(vm)
	in.cut, in.summary = style.Cut, style.Summary
	if text, ok := value.(goja.String); ok && !style.Quote {
		if !style.Cut {
			return text.String()
		}
		text, rest := in.shorten(text)
		return in.visible(text.String()) + rest
	}
	return in.value(value, 0)
}

// inspector is the state of showing one value.
type inspector struct {
	realm.Realm
	options
	cut     bool
	summary func(goja.Value) string

	indent    int
	lastLevel int // of the object opened last
	shown     int
	// open holds the objects that are being shown, outermost first. circular holds those that were met again inside
	// themselves.
	open      []*goja.Object
	circular  []*goja.Object
	customKey *goja.Symbol
	// replacements counts the open objects whose custom method returned another object to show instead.
	replacements int
}

func (in *inspector) value(value goja.Value, level int) string {
	in.shown++
	if in.shown > maxValues {
		in.depth = -1
	}
	object, ok := value.(*goja.Object)
	if !ok {
		return in.primitive(realm.OrUndefined(value))
	}
	if in.summary != nil {
		if text := in.summary(object); text != "" {
			return in.indented(text)
		}
	}
	receiver, kind := object, private.KindOf(object)
	if kind == private.Proxy && in.showProxy && private.UnwrapGoProxy(object) == object {
		return in.proxy(object, level)
	}
	for ; kind == private.Proxy; kind = private.KindOf(object) {
		object = object.Export().(goja.Proxy).Target()
		if object == nil {
			return in.paint("special", "<Revoked Proxy>")
		}
	}
	identity := in.identify(object, kind)
	if text, ok := in.custom(object, receiver, identity, level); ok {
		return text
	}
	if slices.Contains(in.open, object) {
		if !slices.Contains(in.circular, object) {
			in.circular = append(in.circular, object)
		}
		return in.paint("special", fmt.Sprintf("[Circular *%d]", slices.Index(in.circular, object)+1))
	}
	return in.object(object, identity, level)
}

func (in *inspector) proxy(object *goja.Object, level int) string {
	proxy := object.Export().(goja.Proxy)
	if proxy.Target() == nil {
		return in.paint("special", "<Revoked Proxy>")
	}
	if level > in.depth {
		return in.paint("special", "Proxy [Array]")
	}
	entries := []string{in.nested(proxy.Target(), level+1), in.nested(realm.HandlerOf(proxy), level+1)}
	return in.arrange(object, shape{opening: "Proxy [", closing: "]"}, entries, level+1)
}

// nested shows a value that lies within another.
func (in *inspector) nested(value goja.Value, level int) string {
	in.indent += 2
	text := in.value(value, level)
	in.indent -= 2
	return text
}

func (in *inspector) primitive(value goja.Value) string {
	switch value := value.(type) {
	case goja.String:
		return in.stringLiteral(value)
	case *goja.Symbol:
		return in.paint("symbol", in.visible(symbolText(value)))
	}
	switch {
	case goja.IsBigInt(value):
		return in.paint("bigint", in.numberText(value))
	case goja.IsNumber(value):
		return in.paint("number", in.numberText(value))
	case goja.IsNull(value) || goja.IsUndefined(value):
		return in.paint(value.String(), value.String())
	}
	return in.paint("boolean", value.String())
}

func symbolText(symbol *goja.Symbol) string { return "Symbol(" + symbol.String() + ")" }

// scalarText shows a primitive other than a string or symbol.
func scalarText(value goja.Value) string {
	switch {
	case goja.IsBigInt(value):
		return value.String() + "n"
	case goja.IsNumber(value) && value.ToFloat() == 0 && math.Signbit(value.ToFloat()):
		return "-0"
	}
	return value.String()
}

// custom calls an object's method Symbol.for("nodejs.util.inspect.custom"), and returns false if it has none.
func (in *inspector) custom(object, receiver *goja.Object, id identity, level int) (string, bool) {
	if id.endless || in.skipCustom {
		return "", false
	}
	if in.customKey == nil {
		key := in.Call(in.Builtin("Symbol", "for"), goja.Undefined(), in.VM.ToValue("nodejs.util.inspect.custom"))
		in.customKey, _ = key.(*goja.Symbol)
		if in.customKey == nil {
			return "", false
		}
	}
	method := object.GetSymbol(in.customKey)
	if _, ok := goja.AssertFunction(method); !ok {
		return "", false
	}
	class, ok := object.Get("constructor").(*goja.Object)
	if ok && object.SameAs(realm.OrUndefined(class.Get("prototype"))) {
		return "", false
	}
	depth := in.VM.ToValue(in.depth - level)
	options := in.optionsObject()
	realm.Must(options.Set("stylize", func(call goja.FunctionCall) goja.Value {
		return in.VM.ToValue(in.paint(call.Argument(1).String(), call.Argument(0).String()))
	}))
	inspect := in.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		return in.VM.ToValue(WithOptions(in.VM, call.Argument(0), call.Argument(1)))
	})
	result := in.Call(method, receiver, depth, options, inspect)
	if _, ok := result.(*goja.Object); !ok {
		return in.indented(in.visible(result.String())), true
	}
	if result.SameAs(receiver) || in.replacements > maxDepth {
		return "", false
	}
	in.replacements++
	defer func() { in.replacements-- }()
	return in.value(result, level), true
}

func (in *inspector) object(object *goja.Object, id identity, level int) string {
	shape := in.shapeOf(object, id)
	inherited := in.inherited(object, id)
	if len(shape.keys) == 0 && shape.items == nil && inherited == nil {
		if shape.base != "" {
			return in.paint(shape.style, shape.base)
		}
		return shape.opening + shape.closing
	}
	if level > in.depth {
		if id.kind == private.RegExp {
			return in.paint(shape.style, shape.base)
		}
		name := strings.TrimSuffix(id.prefix(""), " ")
		if id.orphan {
			return in.paint("special", name)
		}
		return in.paint("special", "["+name+"]")
	}
	in.open = append(in.open, object)
	in.lastLevel = level
	var entries []string
	if shape.items != nil {
		entries = shape.items(level + 1)
	}
	unsorted := 0
	if shape.isList {
		unsorted = len(entries)
	}
	for _, key := range shape.keys {
		if descriptor := in.Descriptor(object, key); descriptor != nil {
			entries = append(entries, in.field(object, descriptor, key, level+1, shape.isList))
		}
	}
	for _, each := range inherited {
		entry := in.field(object, each.descriptor, each.key, level+1, shape.isList)
		if in.colors {
			entry = "\x1b[2m" + entry + "\x1b[22m"
		}
		entries = append(entries, entry)
	}
	in.sort(entries[unsorted:])
	in.open = in.open[:len(in.open)-1]
	if index := slices.Index(in.circular, object); index >= 0 {
		reference := in.paint("special", fmt.Sprintf("<ref *%d>", index+1))
		if in.dense {
			shape.opening = reference + " " + shape.opening
		} else {
			shape.base = strings.TrimSuffix(reference+" "+shape.base, " ")
		}
	}
	return in.arrange(object, shape, entries, level)
}

// field shows a property with its key.
func (in *inspector) field(object, descriptor *goja.Object, key goja.Value, level int, ofList bool) string {
	name := in.keyText(key, descriptor)
	if !in.dense || ofList {
		return name + ": " + in.property(object, descriptor, level)
	}
	in.indent++
	text, gap := in.property(object, descriptor, level), " "
	if displayWidth(in.unpainted(text)) > in.lineWidth {
		gap = in.indented("\n  ")
	}
	in.indent--
	return name + ":" + gap + text
}

// property shows what a descriptor holds, and runs a getter only if that is asked for.
func (in *inspector) property(object, descriptor *goja.Object, level int) string {
	getter := realm.OrUndefined(descriptor.Get("get"))
	gets, sets := getter.ToBoolean(), realm.OrUndefined(descriptor.Get("set")).ToBoolean()
	label, unwanted := "[Getter", "set"
	switch {
	case gets && sets:
		label, unwanted = "[Getter/Setter", "get"
	case sets:
		return in.paint("special", "[Setter]")
	case !gets:
		return in.nested(descriptor.Get("value"), level)
	case isNamespace(object):
		var value goja.Value
		if in.VM.Try(func() { value = in.Call(getter, object) }) != nil {
			return in.paint("special", "<uninitialized>")
		}
		return in.nested(value, level)
	}
	if !realm.OrUndefined(in.getters).ToBoolean() || realm.TextOf(in.getters) == unwanted {
		return in.paint("special", label+"]")
	}
	var value goja.Value
	if thrown := in.VM.Try(func() { value = in.Call(getter, object) }); thrown != nil {
		message := realm.TextOf(thrown.Value().ToObject(in.VM).Get("message"))
		return label + ": <Inspection threw (" + message + ")>]"
	}
	if _, ok := value.(*goja.Object); ok {
		return in.paint("special", label+"]") + " " + in.nested(value, level)
	}
	return in.paint("special", label+":") + " " + in.primitive(value) + in.paint("special", "]")
}

// keysOf returns the keys of the properties to show, other than a list's indexes.
func (in *inspector) keysOf(object *goja.Object, isList bool) (keys []goja.Value) {
	var names []string
	switch {
	case isList:
		if in.hidden && in.Descriptor(object, in.VM.ToValue("length")) != nil {
			names = []string{"length"}
		}
		for _, name := range private.NamedKeys(object) {
			if name != "length" && (in.hidden || in.IsEnumerable(object, in.VM.ToValue(name))) {
				names = append(names, name)
			}
		}
	case in.hidden:
		names = object.GetOwnPropertyNames()
	default:
		names = object.Keys()
	}
	for _, name := range names {
		keys = append(keys, in.VM.ToValue(name))
	}
	for _, symbol := range object.Symbols() {
		keys = append(keys, symbol)
	}
	return keys
}

func (in *inspector) indented(text string) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", in.indent))
}
