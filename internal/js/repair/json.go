package repair

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file replaces JSON.parse. goja's goes through Go's decoder, which turns a lone surrogate into U+FFFD, and
// cannot be stopped while a text of tens of megabytes becomes gigabytes of objects.

// JSONLimits are those of the VM. Each method throws if its limit has been passed.
type JSONLimits interface {
	Check(bytes float64)
	CheckDepth(depth int)
	Poll()
}

// maxRereadLength is the longest text that goja reads again, to say what is wrong with it.
const maxRereadLength = 1 << 16

// JSONParse must come before any script runs.
func JSONParse(vm *goja.Runtime, limits JSONLimits) {
	body := private.BodyOf(vm.GlobalObject().Get("JSON").(*goja.Object).Get("parse").(*goja.Object))
	stock, maker := *body, private.NewMaker(vm)
	*body = func(call goja.FunctionCall) goja.Value {
		source := private.Flatten(realm.Text(vm, call.Argument(0)))
		var value goja.Value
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
