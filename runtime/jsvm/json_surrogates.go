package jsvm

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/jslayout"
	"github.com/sennit/sennit/runtime/internal/realm"
)

// goja gives JSON.parse to Go's decoder, which turns a lone surrogate into U+FFFD. So in a text that may have one,
// each surrogate and each U+FFFD is spelled as U+FFFD and four hexadecimal digits, and read back after parsing.

const escapeLength = len(`\u0000`)

func repairJSONParse(vm *goja.Runtime, parse *goja.Object) {
	body := jslayout.BodyOf(parse)
	stock := *body
	*body = func(call goja.FunctionCall) goja.Value {
		source := realm.Text(vm, call.Argument(0))
		if !mayHaveLoneSurrogate(source.String()) {
			return stock(goja.FunctionCall{Arguments: []goja.Value{source, call.Argument(1)}})
		}
		value := restoreSurrogates(vm, stock(goja.FunctionCall{Arguments: []goja.Value{spellSurrogates(source)}}))
		if reviver := realm.AsNative(call.Argument(1)); reviver != nil {
			return revive(vm, stock, value, reviver)
		}
		return value
	}
}

// escapedUnit reads the \u escape that begins a text.
func escapedUnit(text string) (unit rune, ok bool) {
	if len(text) < escapeLength || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	number, err := strconv.ParseUint(text[len(`\u`):escapeLength], 16, 16)
	return rune(number), err == nil
}

// mayHaveLoneSurrogate takes a text in which the raw ones have become U+FFFD.
func mayHaveLoneSurrogate(text string) bool {
	if strings.Contains(text, string(utf8.RuneError)) {
		return true
	}
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		text = text[at:]
		length := min(len(`\\`), len(text))
		if unit, _ := escapedUnit(text); utf16.IsSurrogate(unit) {
			if next, _ := escapedUnit(text[escapeLength:]); utf16.DecodeRune(unit, next) == utf8.RuneError {
				return true
			}
			length = 2 * escapeLength
		}
		text = text[length:]
	}
}

func spellSurrogates(source goja.String) goja.String {
	var out goja.StringBuilder
	for i, end := 0, source.Length(); i < end; {
		unit, length := rune(source.CharAt(i)), 1
		if unit == '\\' && i+1 < end && source.CharAt(i+1) == '\\' {
			length = len(`\\`)
		} else if unit == '\\' {
			if escaped, ok := escapedUnit(source.Substring(i, min(i+escapeLength, end)).String()); ok {
				unit, length = escaped, escapeLength
			}
		}
		if utf16.IsSurrogate(unit) || unit == utf8.RuneError {
			out.WriteUTF8String(fmt.Sprintf("%c%04x", utf8.RuneError, unit))
		} else {
			out.WriteSubstring(source, i, i+length)
		}
		i += length
	}
	return out.String()
}

// restoreText undoes spellSurrogates.
func restoreText(text string) goja.String {
	parts := strings.Split(text, string(utf8.RuneError))
	units := utf16.Encode([]rune(parts[0]))
	for _, part := range parts[1:] {
		unit, _ := escapedUnit(`\u` + part)
		units = append(append(units, uint16(unit)), utf16.Encode([]rune(part[len("0000"):]))...)
	}
	return goja.StringFromUTF16(units)
}

// fillObject is a function that gives an object keys with lone surrogates, which goja's API cannot.
var fillObject = goja.MustCompile("", "(function (keys, values, object) {"+
	"for (let i = 0; i < keys.length; i++) object[keys[i]] = values[i] })", true)

func restoreSurrogates(vm *goja.Runtime, parsed goja.Value) goja.Value {
	function, err := vm.RunProgram(fillObject)
	realm.Must(err)
	fill, prototype := realm.AsNative(function), vm.NewObject().Prototype()
	var restore func(value goja.Value) goja.Value
	restore = func(value goja.Value) goja.Value {
		object, ok := value.(*goja.Object)
		if text, isText := value.(goja.String); isText {
			return restoreText(text.String())
		} else if !ok {
			return value
		}
		var keys, values []any
		for _, key := range object.Keys() {
			keys, values = append(keys, restoreText(key)), append(values, restore(object.Get(key)))
		}
		if object.ClassName() == "Array" {
			return vm.NewArray(values...)
		}
		restored := vm.CreateObject(nil) // so that no key, such as __proto__, finds a setter
		fill(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{
			vm.NewArray(keys...), vm.NewArray(values...), restored,
		}})
		realm.Must(restored.SetPrototype(prototype))
		return restored
	}
	return restore(parsed)
}

// revive has the stock parse walk a value with a reviver. It parses a holder of two members, and at the first it
// puts the value in the place of the second.
func revive(vm *goja.Runtime, parse func(goja.FunctionCall) goja.Value, value goja.Value,
	reviver func(goja.FunctionCall) goja.Value) goja.Value {
	var holder *goja.Object
	revived := false
	return parse(goja.FunctionCall{Arguments: []goja.Value{
		vm.ToValue(`{"first": 0, "": 0}`),
		vm.ToValue(func(entry goja.FunctionCall) goja.Value {
			switch {
			case holder == nil:
				holder = entry.This.(*goja.Object)
				realm.Must(holder.Set("", value))
				return goja.Undefined()
			case revived:
				return value
			}
			result := reviver(entry)
			if entry.This == goja.Value(holder) {
				value, revived = result, true
			}
			return result
		}),
	}})
}
