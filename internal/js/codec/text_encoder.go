package codec

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
)

// encoder is the state of a TextEncoder: https://encoding.spec.whatwg.org/#interface-textencoder
type encoder struct {
	realm.Realm
	binding *adapter.Binding
}

// TextEncoder makes the constructor TextEncoder.
func TextEncoder(vm *goja.Runtime, b *adapter.Binding) goja.Value {
	class := newClass(vm, b, "TextEncoder", func(goja.ConstructorCall) *encoder {
		return &encoder{realm.Realm{VM: vm}, b}
	})
	class.addGetter("encoding", func(*encoder) goja.Value { return vm.ToValue("utf-8") })
	class.addMethod("encode", (*encoder).encode)
	class.addMethod("encodeInto", (*encoder).encodeInto)
	return class.constructor
}

func (e *encoder) encode(call goja.FunctionCall) goja.Value {
	data := []byte{}
	if input := call.Argument(0); !goja.IsUndefined(input) {
		text := realm.Text(e.VM, input).String()
		if err := e.binding.Instance().Reserve(len(text), 1); err != nil {
			e.binding.Throw(err)
		}
		data = []byte(text)
	}
	array, err := e.VM.New(e.Builtin("Uint8Array"), e.VM.ToValue(e.VM.NewArrayBuffer(data)))
	realm.Must(err)
	return array
}

func (e *encoder) encodeInto(call goja.FunctionCall) goja.Value {
	text := realm.Text(e.VM, call.Argument(0))
	if e.TypedArrayName(call.Argument(1)) != "Uint8Array" {
		e.Throw("TypeError", "ERR_INVALID_ARG_TYPE", "encodeInto takes a Uint8Array as its second argument")
	}
	target, _ := e.BytesOf(call.Argument(1))
	read, written := 0, 0
	for length := text.Length(); read < length; {
		r := rune(text.CharAt(read))
		if realm.IsPair(text, read) {
			r = utf16.DecodeRune(r, rune(text.CharAt(read+1)))
		} else if utf16.IsSurrogate(r) {
			r = utf8.RuneError
		}
		if written+utf8.RuneLen(r) > len(target) {
			break
		}
		written += utf8.EncodeRune(target[written:], r)
		read += utf16.RuneLen(r)
	}
	result := e.VM.NewObject()
	realm.Must(result.Set("read", read))
	realm.Must(result.Set("written", written))
	return result
}
