package adapter

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/plainjson"
)

var _ interface {
	plainjson.Builder
	plainjson.WalkingFrame
} = (*frame)(nil)

func (f *frame) BuildText(text []byte, isASCII bool) bridge.Value {
	if !isASCII {
		return f.vm.ToValue(string(text))
	}
	type shortText struct {
		header string
		room   [16]byte
	}
	if len(text) > len(shortText{}.room) {
		return f.maker.ASCII(string(text))
	}
	made := new(shortText)
	made.header = unsafe.String(&made.room[0], copy(made.room[:], text))
	return f.maker.ASCIIAt(&made.header)
}

func (f *frame) BuildList(items []bridge.Value) bridge.Value {
	var few [16]goja.Value
	values := slices.Grow(few[:0], len(items))
	for _, item := range items {
		values = append(values, item.(goja.Value))
	}
	return f.maker.ShortArray(values)
}

// keyTraits is what is worked out once for a set of keys.
type keyTraits struct{ areASCII, isRearranged bool }

func (f *frame) buildObject(keys *plainjson.KeySet, values []bridge.Value) (*goja.Object, keyTraits) {
	traits, ok := keys.Prepared.(keyTraits)
	if !ok {
		traits.areASCII = !slices.ContainsFunc(keys.Keys, func(key string) bool { return !isShortASCII(key) })
		traits.isRearranged = isRearranged(keys.Keys)
		keys.Prepared = traits
	}
	return f.maker.Object(keys.Keys, traits.areASCII, func(i int) goja.Value { return values[i].(goja.Value) }), traits
}

func (f *frame) BuildMap(keys *plainjson.KeySet, values []bridge.Value) bridge.Value {
	object, traits := f.buildObject(keys, values)
	if traits.isRearranged {
		f.keyOrders.remember(object, keys.Keys)
	}
	return object
}

// parseBuilder is for JSON.parse, whose objects have no order but the language's.
type parseBuilder struct{ *frame }

func (p parseBuilder) BuildMap(keys *plainjson.KeySet, values []bridge.Value) bridge.Value {
	object, _ := p.buildObject(keys, values)
	return object
}

// ParseJSON is the fast path of JSON.parse. It returns nil for a text that is invalid, has a lone surrogate, or is near
// a limit.
func (b *Binding) ParseJSON(source goja.String, limit plainjson.Limit, maxDepth int) goja.Value {
	text, _, flaw := b.frame.Text(source)
	if flaw != nil || len(text) > limit.Bytes {
		return nil
	}
	document := plainjson.TryParse(unsafe.Slice(unsafe.StringData(text), len(text)), limit)
	if document == nil || document.Depth > maxDepth {
		return nil
	}
	built, _ := document.Build(parseBuilder{&b.frame}, func() error { return limit.Check(0, 1) })
	value, _ := built.(goja.Value)
	return value
}

// StringifyJSON is the fast path of JSON.stringify, for plain data.
func (b *Binding) StringifyJSON(value *goja.Object, limit plainjson.Limit, maxDepth int) (text string, ok bool) {
	return plainjson.Write(limit, maxDepth, func(w *plainjson.Writer) bool {
		w.IsStringify = true
		return b.maker.HasStockPrototypes() && b.frame.walkValue(w, value)
	})
}

func (f *frame) WalkJSON(w *plainjson.Writer, v bridge.Value) bool {
	value, ok := v.(goja.Value)
	return ok && f.maker.HasStockPrototypes() && !f.maker.ObjectsHaveTag() && f.walkValue(w, value)
}

func (f *frame) walkValue(w *plainjson.Writer, value goja.Value) bool {
	switch value := value.(type) {
	case nil:
		return false // a hole may be filled by a prototype, and a getter is script code
	case *goja.Object:
		if items, ok := f.maker.PlainItems(value); ok {
			return f.walkArray(w, value, items)
		}
		return f.walkObject(w, value)
	case goja.String:
		text, _, flaw := f.Text(value)
		return flaw == nil && w.Text(text)
	}
	switch {
	case goja.IsNumber(value):
		return w.Number(value.ToFloat())
	case goja.IsNull(value), goja.IsUndefined(value):
		return w.Null()
	}
	if wide := private.BigIntOf(value); wide != nil {
		const quick = 256
		return !w.IsStringify && wide.BitLen() <= quick && w.Integer(bridge.FormatWide(wide))
	}
	truth, ok := f.Bool(value)
	return ok && w.Bool(truth)
}

func (f *frame) walkArray(w *plainjson.Writer, array *goja.Object, items []goja.Value) bool {
	if !w.Open('[', array, len(items)) {
		return false
	}
	for _, item := range items {
		if !f.walkValue(w, item) {
			return false
		}
	}
	return w.Close(']')
}

func (f *frame) walkObject(w *plainjson.Writer, object *goja.Object) bool {
	count, inOrder, ok := f.maker.PlainObject(object)
	if !ok || !w.Open('{', object, count) {
		return false
	}
	if inOrder {
		return private.EachProperty(object, 0, func(key string, value goja.Value, _ *goja.Object) bool {
			return isPlainProperty(key, value, nil) && f.walkProperty(w, key, value)
		}) && w.Close('}')
	}
	if !private.EachProperty(object, 0, isPlainProperty) {
		return false
	}
	keys := object.Keys()
	if !w.IsStringify {
		keys = f.keyOrders.restore(object, keys)
	}
	for _, key := range keys {
		if !f.walkProperty(w, key, object.Get(key)) {
			return false
		}
	}
	return w.Close('}')
}

// isPlainProperty is false of a getter, and of a key that may have had a lone surrogate.
func isPlainProperty(key string, value goja.Value, _ *goja.Object) bool {
	return value != nil && (isShortASCII(key) || !strings.Contains(key, "\uFFFD"))
}

func (f *frame) walkProperty(w *plainjson.Writer, key string, value goja.Value) bool {
	if goja.IsUndefined(value) {
		return w.Skip(key)
	}
	return w.Key(key) && f.walkValue(w, value)
}
