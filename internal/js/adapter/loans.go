package adapter

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/js/private"
)

// Lend converts the next argument of the running call.
func (b *Binding) Lend(x any) (goja.Value, error) {
	value, err := hostvalue.Lend(&b.frame, x)
	if err != nil {
		return nil, err
	}
	return value.(goja.Value), nil
}

// ReadResult is FromJS for the result of the running call.
func (b *Binding) ReadResult(value goja.Value, target any) error {
	return hostvalue.ReadResult(&b.frame, value, target)
}

func (f *frame) Identity(v bridge.Value) uint64 {
	if object, ok := v.(*goja.Object); ok && private.MayHaveParts(object) {
		return uint64(reflect.ValueOf(v).Pointer())
	}
	return 0
}

func (f *frame) Same(made, now bridge.Value) bool {
	if private.IsVeryValue(made, now) {
		return true
	}
	a, _ := made.(goja.Value)
	b, _ := now.(goja.Value)
	return a != nil && b != nil && a.SameAs(b)
}

func (f *frame) NewTextAt(text *string) (bridge.Value, error) {
	if isShortASCII(*text) {
		return f.maker.ASCIIAt(text), nil
	}
	return f.NewText(*text)
}

func (f *frame) Compare(v bridge.Value, keys []string, made []bridge.Value) (changed uint64, count int, ok bool) {
	object := v.(*goja.Object)
	if r, isRecord := private.DynamicOf(object).(*record); isRecord {
		if r.source != nil || len(r.keys) < len(keys) || &r.keys[0] != &keys[0] && !slices.Equal(r.keys[:len(keys)], keys) {
			return 0, 0, false
		}
		for i := range keys {
			if !f.Same(made[i], r.values[i]) {
				changed |= 1 << i
			}
		}
		return changed, len(r.keys), true
	}
	fields, ok := private.FieldsInOrder(object, keys)
	for i := 0; ok && i < len(keys); i++ {
		var now goja.Value
		if now, ok = fields.Plain(keys[i]); !f.Same(made[i], now) {
			changed |= 1 << i
		}
	}
	return changed, fields.Len(), ok
}

// unreadableKey marks the getter of a field that could not be made.
var unreadableKey = goja.NewSymbol("sennit.unreadable")

func (f *frame) NewPartial(keys []string, values []bridge.Value, source bridge.Fields) (bridge.Value, error) {
	if err := checkKeys(keys); err != nil {
		return nil, err
	}
	made := make([]goja.Value, len(values))
	for i, value := range values {
		made[i], _ = value.(goja.Value)
	}
	object := f.maker.Partial(keys, made, func(index int) goja.Value {
		value, err := source.Field(f, index)
		if err != nil && f.instance.Context().Err() != nil { // a later call may still read the field
			f.Throw(err)
		} else if err != nil {
			return f.unreadable(keys[index], err)
		}
		return value.(goja.Value)
	})
	f.keyOrders.remember(object, keys)
	return object, nil
}

// unreadable returns a property that throws when it is read. The script can still replace it or delete it.
func (f *frame) unreadable(key string, err error) goja.Value {
	getter := f.Native(key, func(goja.FunctionCall) goja.Value { return f.orThrow(nil, err) })
	must(getter.SetSymbol(unreadableKey, true))
	return private.AccessorProperty(f.vm, getter, f.Native(key, func(call goja.FunctionCall) goja.Value {
		define(call.This.ToObject(f.vm), key, call.Argument(0))
		return goja.Undefined()
	}))
}

func (f *frame) Peek(v bridge.Value, skip int, pairs []bridge.Pair) ([]bridge.Pair, bool) {
	object := v.(*goja.Object)
	if r, ok := private.DynamicOf(object).(*record); ok {
		for i := skip; i < len(r.keys); i++ {
			pairs = append(pairs, bridge.Pair{Key: r.keys[i], Value: r.values[i]})
		}
		return pairs, r.source == nil && (!r.reshaped || !slices.ContainsFunc(r.keys, mayHaveLoneSurrogate))
	}
	ok := private.EachProperty(object, skip, func(key string, value goja.Value, getter *goja.Object) bool {
		pair := bridge.Pair{Key: key, Value: value}
		if value == nil {
			pair.Value = bridge.Unread
		}
		pairs = append(pairs, pair)
		return !mayHaveLoneSurrogate(key) && (getter == nil || getter.GetSymbol(unreadableKey) != nil)
	})
	return pairs, ok
}

// mayHaveLoneSurrogate looks for the character that goja has put in its place.
func mayHaveLoneSurrogate(key string) bool { return strings.ContainsRune(key, utf8.RuneError) }
