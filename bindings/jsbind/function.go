package jsbind

import (
	"encoding/binary"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

func (b *Binding) function(function *bridge.Function) *goja.Object {
	quick, slots := function.Quick, &b.instance.Slots
	return b.Native(function.Name.Camel, func(call goja.FunctionCall) goja.Value {
		if quick == nil || b.instance.Callbacks || !fillSlots(call.Arguments, quick.Params, slots) {
			return b.callThroughFrame(function, call)
		}
		returned := false
		defer func() {
			if !returned {
				b.throwRecovered(recover())
			}
		}()
		err := quick.Call(slots)
		switch returned = true; {
		case err != nil:
			b.Throw(err)
		case quick.Result == bridge.FormText && isShortASCII(slots[0].Text):
			return b.vm.ToValue(slots[0].Text)
		case quick.Result == bridge.FormFloat:
			return b.vm.ToValue(slots[0].Float)
		}
		return b.orThrow(function.QuickResult(&b.frame, &slots[0]))
	})
}

func (b *Binding) orThrow(result bridge.Value, err error) goja.Value {
	if err != nil {
		b.Throw(err)
	}
	return result.(goja.Value)
}

func (b *Binding) callThroughFrame(function *bridge.Function, call goja.FunctionCall) goja.Value {
	f := &b.frame
	defer b.leave(f.call)
	f.call = arguments{values: call.Arguments}
	if function.Method {
		f.call.receiver = call.This
	}
	if len(call.Arguments) == 3 && isArrayCallback(function, call.Arguments) {
		f.call.values = call.Arguments[:1]
	}
	return b.orThrow(function.Call(f))
}

// isArrayCallback knows the item, index and array that list.map(text.trim) passes.
func isArrayCallback(function *bridge.Function, args []goja.Value) bool {
	if function.Variadic || len(function.Params) > 2 || !goja.IsNumber(args[1]) {
		return false
	}
	array, ok := args[2].(*goja.Object)
	return ok && args[0].SameAs(orUndefined(array.GetIdx(args[1].ToInteger())))
}

func fillSlots(args []goja.Value, forms []bridge.Form, slots *bridge.Slots) bool {
	if len(args) != len(forms) {
		return false
	}
	for i, form := range forms {
		switch text, isText := args[i].(goja.String); {
		case isText && form == bridge.FormText:
			if slots[i].Text = text.String(); !isShortASCII(slots[i].Text) && loneSurrogate(text, slots[i].Text) != nil {
				return false
			}
		case !goja.IsNumber(args[i]) || !slots[i].SetNumber(form, args[i].ToFloat()):
			return false
		}
	}
	return true
}

// isShortASCII says false for long text too, which the library checks faster.
func isShortASCII(text string) bool {
	const short = 64
	if len(text) > short {
		return false
	}
	var all uint64
	if data := unsafe.Slice(unsafe.StringData(text), len(text)); len(data) >= 8 {
		for all = binary.LittleEndian.Uint64(data[len(data)-8:]); len(data) > 8; data = data[8:] {
			all |= binary.LittleEndian.Uint64(data)
		}
	} else {
		for _, c := range data {
			all |= uint64(c)
		}
	}
	return all&0x8080808080808080 == 0
}
