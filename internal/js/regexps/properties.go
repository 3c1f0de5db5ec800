package regexps

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// flagProperties are in the order of flagOrder.
var flagProperties = [len(flagOrder)]string{
	"hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky",
}

// function makes a built-in function. goja would name it after its Go symbol.
func (e *Engine) function(name string, body native) *goja.Object {
	function := e.vm.ToValue(body).(*goja.Object)
	realm.Must(function.DefineDataProperty("name", e.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// defineFlag adds the getter of a flag that goja lacks.
func (e *Engine) defineFlag(prototype *goja.Object, name, flag string) {
	getter := e.function("get "+name, func(call goja.FunctionCall) goja.Value {
		if regExp := private.RegExpOf(call.This); regExp != nil {
			return e.vm.ToValue(hasNoted(regExp.Pattern, flag))
		}
		if call.This != goja.Value(prototype) {
			panic(e.vm.NewTypeError("RegExp.prototype.%s getter called on non-RegExp object", name))
		}
		return goja.Undefined()
	})
	realm.Must(prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// unicode wraps the getter of that name. goja has been given the flag u in place of v.
func (e *Engine) unicode(stock native, call goja.FunctionCall) goja.Value {
	if regExp := private.RegExpOf(call.This); regExp != nil && hasNoted(regExp.Pattern, "v") {
		return e.vm.ToValue(false)
	}
	return stock(call)
}

// flags replaces the getter of that name.
func (e *Engine) flags(stock native, call goja.FunctionCall) goja.Value {
	if regExp := private.RegExpOf(call.This); regExp != nil && regExp.IsStandard() {
		return e.vm.ToValue(flagsOf(regExp.Pattern))
	}
	object, ok := call.This.(*goja.Object)
	if !ok {
		return stock(call) // which refuses it
	}
	var flags []byte
	for i, name := range flagProperties {
		if realm.OrUndefined(object.Get(name)).ToBoolean() {
			flags = append(flags, flagOrder[i])
		}
	}
	return e.vm.ToValue(string(flags))
}

var lineBreakEscapes = map[uint16]string{'\n': "n", '\r': "r", '\u2028': "u2028", '\u2029': "u2029"}

// source replaces the getter of that name, which escapes what would end a literal. goja writes a slash as \u002f, even
// in a class, where the script's own literal may have it bare. This escapes it as V8 does.
func (e *Engine) source(stock native, call goja.FunctionCall) goja.Value {
	regExp := private.RegExpOf(call.This)
	if regExp == nil || regExp.Source.Length() == 0 {
		return stock(call)
	}
	var out goja.StringBuilder
	text, copied, escaped, inClass := regExp.Source, 0, false, false
	for i := range text.Length() {
		c, spelling := text.CharAt(i), ""
		switch {
		case c == '\n' || c == '\r' || c == '\u2028' || c == '\u2029':
			spelling = lineBreakEscapes[c]
		case escaped:
		case c == '/' && !inClass:
			spelling = "/"
		case c == '[' || c == ']':
			inClass = c == '['
		}
		if spelling != "" {
			if out.WriteSubstring(text, copied, i); !escaped {
				out.WriteRune('\\')
			}
			out.WriteUTF8String(spelling)
			copied = i + 1
		}
		escaped = !escaped && c == '\\'
	}
	if copied == 0 {
		return text
	}
	out.WriteSubstring(text, copied, text.Length())
	return out.String()
}

// toString replaces the method of that name, in which goja has a copy of those two getters for a standard RegExp.
func (e *Engine) toString(stock native, call goja.FunctionCall) goja.Value {
	if regExp := private.RegExpOf(call.This); regExp == nil || !regExp.IsStandard() {
		return stock(call)
	}
	var out goja.StringBuilder
	for _, name := range []string{"source", "flags"} {
		out.WriteRune('/')
		out.WriteString(e.text(realm.OrUndefined(call.This.(*goja.Object).Get(name))))
	}
	return out.String()
}

// forGeneralCode returns the receiver for goja's general match and replace, which step over a whole code point only if
// they see the flag u.
func (e *Engine) forGeneralCode(this goja.Value) goja.Value {
	if regExp := private.RegExpOf(this); regExp != nil && hasNoted(regExp.Pattern, "v") {
		return e.vm.NewDynamicObject(asUnicode{e, this.(*goja.Object)})
	}
	return this
}

// asUnicode stands for a RegExp with the flag v, and shows u in its place. No script sees it.
type asUnicode struct {
	engine *Engine
	regExp *goja.Object
}

func (a asUnicode) Get(name string) goja.Value {
	e := a.engine
	switch name {
	case "flags":
		return e.vm.ToValue(strings.ReplaceAll(e.text(realm.OrUndefined(a.regExp.Get(name))).String(), "v", "u"))
	case "exec":
		return e.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			if match := e.regExpExec(a.regExp, e.text(call.Argument(0))); match != nil {
				return match
			}
			return goja.Null()
		})
	}
	return a.regExp.Get(name)
}

func (a asUnicode) Set(name string, value goja.Value) bool {
	realm.Must(a.regExp.Set(name, value))
	return true
}

func (asUnicode) Has(string) bool    { return true }
func (asUnicode) Delete(string) bool { return false }
func (asUnicode) Keys() []string     { return nil }
