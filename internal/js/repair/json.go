package repair

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file replaces JSON.parse (https://tc39.es/ecma262/#sec-json.parse). goja's goes through Go's decoder, which
// turns a lone surrogate into U+FFFD, as its README says: https://github.com/dop251/goja#json. It also cannot be
// stopped while a text of tens of megabytes becomes gigabytes of objects.

// JSONLimits are those of the VM. Each method throws if its limit has been passed.
type JSONLimits interface {
	Check(bytes float64)
	CheckDepth(depth int)
	Poll()
	// ParsePlainJSON returns nil unless the text is valid, usual and well within the limits.
	ParsePlainJSON(goja.String) goja.Value
}

// maxRereadLength is the longest invalid text that is passed on to the stock parse, for the sake of its error message.
const maxRereadLength = 1 << 16

// JSONParse replaces JSON.parse in vm. It must be called before any script runs.
func JSONParse(vm *goja.Runtime, limits JSONLimits) {
	body := private.BodyOf(vm.GlobalObject().Get("JSON").(*goja.Object).Get("parse").(*goja.Object))
	stock, maker := *body, private.NewMaker(vm)
	parseAny := func(source goja.String) (value goja.Value) {
		var end int
		if ascii, units := private.Contents(source); units == nil {
			value, end = parse(vm, &maker, limits, []byte(ascii))
		} else {
			value, end = parse(vm, &maker, limits, units)
		}
		if value == nil {
			if source.Length() <= maxRereadLength {
				stock(goja.FunctionCall{Arguments: []goja.Value{source}})
			}
			panic(syntaxError(vm, source, end))
		}
		return value
	}
	*body = func(call goja.FunctionCall) goja.Value {
		source := realm.Text(vm, call.Argument(0))
		value := limits.ParsePlainJSON(source)
		if value == nil {
			value = parseAny(private.Flatten(source))
		}
		if reviver := realm.AsNative(call.Argument(1)); reviver != nil {
			return revive(vm, stock, value, reviver)
		}
		return value
	}
}

func syntaxError(vm *goja.Runtime, source goja.String, position int) goja.Value {
	message := "Unexpected end of JSON input"
	if position < source.Length() {
		message = fmt.Sprintf("Unexpected %q in JSON at position %d", rune(source.CharAt(position)), position)
	}
	thrown, err := vm.New(realm.Realm{VM: vm}.Builtin("SyntaxError"), vm.ToValue(message))
	realm.Must(err)
	return thrown
}

// revive applies a reviver to a parsed value. goja offers that walk only as part of its own parse, so revive has it
// parse a dummy object of two members. While goja visits the first member, revive stores the value as the second, which
// goja then walks.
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
			if entry.This != goja.Value(holder) {
				return reviver(entry)
			}
			root := vm.NewObject() // the reviver may keep it, and the engine is yet to change the holder
			private.PutProperty(root, goja.StringFromUTF16(nil), value)
			value, revived = reviver(goja.FunctionCall{This: root, Arguments: entry.Arguments}), true
			return value
		}),
	}})
}
