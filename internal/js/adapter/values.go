package adapter

import (
	"math/big"
	"reflect"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// builtin identifies one of the language's constructors that the adapter uses.
type builtin int

const (
	uint8Array builtin = iota
	uint16Array
	uint32Array
	float32Array
	float64Array
	plainError
	builtinCount
)

var builtinNames = [builtinCount]string{"Uint8Array", "Uint16Array", "Uint32Array", "Float32Array", "Float64Array",
	"Error"}

// construct calls a constructor, which it looks up only once.
func (b *Binding) construct(which builtin, argument goja.Value) *goja.Object {
	if b.constructors[which] == nil {
		b.constructors[which] = orUndefined(b.vm.GlobalObject().Get(builtinNames[which]))
	}
	object, err := b.vm.New(b.constructors[which], argument)
	must(err)
	return object
}

// typedArray wraps Go memory without copying it.
func typedArray[T byte | uint16 | uint32 | float32 | float64](b *Binding, which builtin, items []T) *goja.Object {
	data := []byte{} // goja takes nil for a detached buffer
	if len(items) > 0 {
		data = unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0])))
	}
	if b.samples[which] == nil {
		made := b.construct(which, b.vm.ToValue(b.vm.NewArrayBuffer(data)))
		if made.ExportType() != reflect.TypeFor[[]T]() || !private.IsPlainTypedArray(made) {
			return made // the script has replaced the constructor
		}
		b.samples[which] = private.TypedArrayLike(made, nil)
		return made
	}
	return private.TypedArrayLike(b.samples[which], data)
}

func (f *frame) Nothing() bridge.Value                { return goja.Undefined() }
func (f *frame) NoAnswer() bridge.Value               { return goja.Null() }
func (f *frame) Null() bridge.Value                   { return goja.Null() }
func (f *frame) NewBool(truth bool) bridge.Value      { return f.vm.ToValue(truth) }
func (f *frame) NewBigInt(wide *big.Int) bridge.Value { return f.vm.ToValue(wide) }
func (f *frame) NewBytes(data []byte) bridge.Value    { return typedArray(f.Binding, uint8Array, data) }

func (f *frame) NewNumber(number float64) bridge.Value {
	if made := private.Number(number); made != nil {
		return made
	}
	return f.vm.ToValue(number)
}

func (f *frame) NewUnits16(units []uint16) bridge.Value {
	return typedArray(f.Binding, uint16Array, units)
}

func (f *frame) NewUnits32(units []uint32) bridge.Value {
	return typedArray(f.Binding, uint32Array, units)
}

func (f *frame) NewVector(vector floats.Vector) bridge.Value {
	if vector.Bits() == 32 {
		return typedArray(f.Binding, float32Array, vector.F32)
	}
	return typedArray(f.Binding, float64Array, vector.F64)
}

func (f *frame) NewFunction(function *bridge.Function) bridge.Value { return f.function(function) }

// NewText refuses bad UTF-8, which goja would silently turn into U+FFFD.
func (f *frame) NewText(text string) (bridge.Value, error) {
	if isShortASCII(text) {
		return f.maker.ASCII(text), nil
	}
	if !utf8.ValidString(text) {
		return nil, utf.Validate([]byte(text), utf.UTF8)
	}
	return f.vm.ToValue(text), nil
}

// isShortASCII is false for any long string, since goja scans one only if the script looks inside it.
func isShortASCII(text string) bool {
	const longest = 32
	if len(text) > longest {
		return false
	}
	var bits byte
	for i := range len(text) {
		bits |= text[i]
	}
	return bits < utf8.RuneSelf
}

func (f *frame) NewShortList(items [bridge.ShortList]bridge.Value, count int) bridge.Value {
	var values [bridge.ShortList]goja.Value
	for i := range count {
		values[i] = items[i].(goja.Value)
	}
	return f.maker.ShortArray(values[:count])
}

func (f *frame) NewList(items []bridge.Value) bridge.Value {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return f.vm.NewArray(values...)
}

func (f *frame) NewMap(keys []string, values []bridge.Value) (bridge.Value, error) {
	value := func(i int) goja.Value { return values[i].(goja.Value) }
	if slices.Equal(keys, f.plainKeys) {
		return f.maker.Object(keys, true, value), nil
	}
	if err := checkKeys(keys); err != nil {
		return nil, err
	}
	const few = 16
	if len(keys) <= few && !slices.ContainsFunc(keys, func(key string) bool { return !isShortASCII(key) || isLikeIndex(key) }) {
		f.plainKeys = append(f.plainKeys[:0], keys...)
	}
	object := f.maker.Object(keys, false, value)
	f.keyOrders.remember(object, keys)
	return object, nil
}

func checkKeys(keys []string) error {
	for _, key := range keys {
		if !utf8.ValidString(key) {
			return bridge.WithinKey(utf.Validate([]byte(key), utf.UTF8), key)
		}
	}
	return nil
}

func (f *frame) NewRecord(keys []string, values []bridge.Value) bridge.Value {
	var r *record
	if len(keys) > len(r.few) && len(keys) <= len(widerRecord{}.more) {
		wider := new(widerRecord)
		r, wider.values = &wider.record, wider.more[:0]
	} else {
		r = new(record)
		r.values = r.few[:0]
	}
	r.keys, r.values = keys, append(r.values, values...)
	return f.maker.Dynamic(&r.storage, r)
}
