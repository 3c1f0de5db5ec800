package adapter

import (
	"cmp"
	"math"
	"math/big"
	"reflect"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// frame implements bridge.Frame. A runtime has only one, so each call saves the arguments in it and restores them when
// it returns.
type frame struct {
	*Binding
	call arguments
}

type arguments struct {
	receiver goja.Value // nil unless this is a method
	values   []goja.Value
}

func (f *frame) Instance() *bridge.Instance { return f.instance }
func (f *frame) Current() bridge.Frame      { return f }

func (f *frame) Args() int {
	if f.call.receiver != nil {
		return len(f.call.values) + 1
	}
	return len(f.call.values)
}

func (f *frame) Arg(index int) bridge.Value {
	if f.call.receiver != nil {
		if index == 0 {
			return f.call.receiver
		}
		index--
	}
	if index < len(f.call.values) {
		return f.call.values[index]
	}
	return goja.Undefined()
}

func (f *frame) Call(function bridge.Value, args []bridge.Value) (bridge.Value, error) {
	call, _ := goja.AssertFunction(function.(goja.Value))
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = arg.(goja.Value)
	}
	var result goja.Value
	run := func() (err error) {
		result, err = call(goja.Undefined(), values...)
		return err
	}
	var err error
	if around := f.instance.AroundCallback; around != nil {
		err = around(run)
	} else {
		err = run()
	}
	if err != nil {
		return nil, f.thrown(err)
	}
	if f.Await != nil {
		return f.Await(result)
	}
	return result, nil
}

// kinds classifies objects by the Go type that they would export as. Asking for that type runs no script code.
var kinds = map[reflect.Type]bridge.Kind{
	reflect.TypeFor[[]float64]():        bridge.KindVector,
	reflect.TypeFor[[]float32]():        bridge.KindVector,
	reflect.TypeFor[[]uint16]():         bridge.KindUnits16,
	reflect.TypeFor[[]uint32]():         bridge.KindUnits32,
	reflect.TypeFor[[]byte]():           bridge.KindBytes,
	reflect.TypeFor[[]int8]():           bridge.KindBytes,
	reflect.TypeFor[[]int16]():          bridge.KindBytes,
	reflect.TypeFor[[]int32]():          bridge.KindBytes,
	reflect.TypeFor[[]int64]():          bridge.KindBytes,
	reflect.TypeFor[[]uint64]():         bridge.KindBytes,
	reflect.TypeFor[goja.ArrayBuffer](): bridge.KindBytes,
	reflect.TypeFor[[][2]any]():         bridge.KindEntries,
	reflect.TypeFor[time.Time]():        bridge.KindDate,
	reflect.TypeFor[*handle]():          bridge.KindObject,
	reflect.TypeFor[*record]():          bridge.KindMap,
}

func (f *frame) Kind(v bridge.Value) bridge.Kind {
	switch v := v.(type) {
	case nil:
		return bridge.KindNil
	case *goja.Object:
		return f.objectKind(v)
	case goja.String:
		return bridge.KindString
	}
	switch value := v.(goja.Value); {
	case goja.IsUndefined(value):
		return bridge.KindNil
	case goja.IsNumber(value):
		return bridge.KindNumber
	case goja.IsNull(value):
		return bridge.KindNull
	case goja.IsBigInt(value):
		return bridge.KindBigInt
	case value.ExportType() == reflect.TypeFor[bool]():
		return bridge.KindBool
	}
	return bridge.KindOther
}

func (f *frame) objectKind(object *goja.Object) bridge.Kind {
	if view := f.ViewOf(object); view != nil {
		object = view.Data().(*goja.Object)
	}
	exported := object.ExportType()
	switch class := object.ClassName(); {
	case class == "Array" && (exported == reflect.TypeFor[[]any]() || isWrappedList(exported)):
		return bridge.KindList
	case class == "Object" && exported == reflect.TypeFor[map[string]any]():
		if tag := object.GetSymbol(goja.SymToStringTag); tag == nil || tag.String() == "Module" {
			return bridge.KindMap
		} else if tag.String() == "DataView" {
			return bridge.KindBytes
		}
	}
	if kind, ok := kinds[exported]; ok {
		return kind
	}
	if f.Object(object) != nil {
		return bridge.KindObject
	}
	if _, ok := goja.AssertFunction(object); ok {
		return bridge.KindFunction
	}
	if exported != nil && exported.Implements(reflect.TypeFor[plainData]()) {
		return bridge.KindMap
	}
	return bridge.KindOther
}

// plainData marks an object that is written in Go and is read as a map, such as process.env.
type plainData interface{ PlainData() }

// isWrappedList reports whether an array with that export type is one that a host has made from a Go slice, with goja's
// own conversion.
func isWrappedList(exported reflect.Type) bool {
	_, hasOwnKind := kinds[exported]
	return !hasOwnKind && exported != reflect.TypeFor[goja.Proxy]()
}

var descriptions = map[bridge.Kind]string{
	bridge.KindNil: "undefined", bridge.KindNull: "null", bridge.KindBool: "a boolean",
	bridge.KindNumber: "a number", bridge.KindBigInt: "a BigInt", bridge.KindString: "a string",
	bridge.KindList: "an array", bridge.KindMap: "an object", bridge.KindFunction: "a function",
}

func (f *frame) Describe(v bridge.Value) string {
	if description, ok := descriptions[f.Kind(v)]; ok {
		return description
	}
	object, ok := v.(*goja.Object)
	if !ok {
		return "a symbol"
	}
	name := object.ClassName()
	if object.ExportType() == reflect.TypeFor[goja.Proxy]() {
		name = "Proxy"
	} else if tag, ok := object.GetSymbol(goja.SymToStringTag).(goja.String); ok {
		name = fault.Printable(tag.String())
	}
	if name == "Map" {
		return "a Map; make it a plain object with Object.fromEntries"
	}
	if name != "" && strings.Contains("AEIO", name[:1]) {
		return "an " + name
	}
	return "a " + name
}

func (f *frame) Bool(v bridge.Value) (value, ok bool) {
	value = v == any(f.vm.ToValue(true))
	return value, value || v == any(f.vm.ToValue(false))
}

func (f *frame) Number(v bridge.Value) (float64, bool) {
	if value := v.(goja.Value); goja.IsNumber(value) {
		return value.ToFloat(), true
	}
	return 0, false
}

func (f *frame) BigInt(v bridge.Value) (*big.Int, bool) {
	if value := v.(goja.Value); goja.IsBigInt(value) {
		return value.Export().(*big.Int), true
	}
	return nil, false
}

func (f *frame) Text(v bridge.Value) (text string, ok bool, invalid error) {
	s, ok := v.(goja.String)
	if !ok {
		return "", false, nil
	}
	text = s.String()
	// goja gives U+FFFD for a lone surrogate, so only then is there anything to look for.
	if strings.IndexByte(text, "\uFFFD"[0]) >= 0 && strings.Contains(text, "\uFFFD") {
		invalid = loneSurrogate(s, text)
	}
	return text, true, invalid
}

// loneSurrogate returns an error for the first lone surrogate in s, or nil. text is s in UTF-8.
func loneSurrogate(s goja.String, text string) error {
	index := 0
	for offset, r := range text {
		if r == utf8.RuneError && s.CharAt(index) != utf8.RuneError {
			return fault.New(fault.Encoding,
				"the string has a lone surrogate, U+%04X at index %d, which is not text; toWellFormed() replaces it",
				s.CharAt(index), index).At(int64(offset))
		}
		index += utf16.RuneLen(r)
	}
	return nil
}

func (f *frame) Bytes(v bridge.Value) ([]byte, bool) {
	if object, isObject := v.(*goja.Object); isObject {
		if data, ok := private.BytesOf(object); ok {
			return data, true
		}
		switch f.objectKind(object) {
		case bridge.KindBytes, bridge.KindUnits16, bridge.KindUnits32, bridge.KindVector:
			var data []byte
			err := f.vm.ExportTo(object, &data)
			return data, err == nil
		}
	}
	return nil, false
}

// exported returns the Go value inside an object, if that is a T. It tests the type first, since Export would copy the
// whole of any other object.
func exported[T any](v bridge.Value) (held T, ok bool) {
	if object, isObject := v.(*goja.Object); isObject && object.ExportType() == reflect.TypeFor[T]() {
		held, ok = object.Export().(T)
	}
	return held, ok
}

func (f *frame) Units16(v bridge.Value) ([]uint16, bool) { return exported[[]uint16](v) }
func (f *frame) Units32(v bridge.Value) ([]uint32, bool) { return exported[[]uint32](v) }

func (f *frame) Vector(v bridge.Value) (floats.Vector, bool) {
	if wide, ok := exported[[]float64](v); ok {
		return floats.Vector{F64: wide}, true
	}
	narrow, ok := exported[[]float32](v)
	if ok && narrow == nil {
		narrow = []float32{}
	}
	return floats.Vector{F32: narrow}, ok
}

func (f *frame) Object(v bridge.Value) *bridge.Object {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil
	}
	switch object.ExportType() {
	case reflect.TypeFor[*handle]():
		return object.Export().(*handle).object
	case reflect.TypeFor[func(goja.FunctionCall) goja.Value]():
		if held, ok := exported[*handle](object.GetSymbol(handleKey)); ok {
			return held.object
		}
	}
	return nil
}

func (f *frame) UnixMilli(date bridge.Value) float64 {
	if moment, valid := exported[time.Time](date); valid {
		return float64(moment.UnixMilli())
	}
	return math.NaN()
}

func (f *frame) ElementKind(v bridge.Value) reflect.Kind {
	if t := v.(*goja.Object).ExportType(); t.Kind() == reflect.Slice {
		return t.Elem().Kind()
	}
	return reflect.Invalid
}

// Entries reads a Map through its iterator. A script may have replaced that with one that never ends, so each step
// checks the size and the deadline.
func (f *frame) Entries(v bridge.Value) (entries []bridge.Entry, err error) {
	f.vm.ForOf(v.(*goja.Object), func(item goja.Value) bool {
		pair := item.ToObject(f.vm)
		entries = append(entries, bridge.Entry{Key: f.Item(pair, 0), Value: f.Item(pair, 1)})
		err = cmp.Or(f.instance.Reserve(len(entries), 2*bridge.ItemSize), f.instance.Context().Err())
		return err == nil
	})
	return entries, err
}

// Len stops at the greatest int, since a sparse array can be longer than a 32-bit int can count.
func (f *frame) Len(list bridge.Value) int {
	return int(min(list.(*goja.Object).Get("length").ToInteger(), math.MaxInt))
}

func (f *frame) Item(list bridge.Value, index int) bridge.Value {
	return orUndefined(list.(*goja.Object).GetIdx(int64(index)))
}

func (f *frame) Keys(v bridge.Value) ([]string, error) {
	object := v.(*goja.Object)
	if r, ok := exported[*record](object); ok && !r.reshaped {
		return r.keys, nil
	}
	keys := object.Keys()
	for _, key := range keys {
		if strings.Contains(key, "\uFFFD") && object.Get(key) == nil {
			return nil, fault.New(fault.Encoding, "the key %s has a lone surrogate, which is not text", fault.Quote(key))
		}
	}
	return f.keyOrders.restore(object, keys), nil
}

func (f *frame) Get(object bridge.Value, key string) bridge.Value {
	return orUndefined(object.(*goja.Object).Get(key))
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// FieldValues is the fast path for reading a plain object into a Go struct.
func (f *frame) FieldValues(v bridge.Value, names []string) ([]bridge.Value, bool) {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil, false
	}
	fields, ok := private.FieldsOf(object)
	if !ok {
		return nil, false
	}
	values, found := f.fieldValues[:0], 0
	for _, name := range names {
		value, given := fields.Plain(name)
		if given {
			found++
		}
		if goja.IsUndefined(value) {
			value = nil
		}
		values = append(values, value)
	}
	f.fieldValues = values
	// A getter, an unknown key or a name that is not ASCII leaves the count short, and the caller then takes the slow
	// path.
	return values, found == fields.Len()
}
