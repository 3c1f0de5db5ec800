package bounds

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/plainjson"
)

func (g *Guard) boundJSON() {
	object := g.global("JSON")
	g.isRawJSON = *bodyOf(object.Get("isRawJSON"))
	g.wrap(object, (*Guard).stringify, "stringify")
}

// stringify limits the size and depth of JSON.stringify through a replacer function.
func (g *Guard) stringify(stock native, call goja.FunctionCall) goja.Value {
	_, isObject := call.Argument(0).(*goja.Object)
	if !isObject && isNullish(call.Argument(1)) {
		if text, ok := call.Argument(0).(goja.String); ok {
			g.reserveQuoted(text)
		}
		return g.checked(stock(call))
	}
	if text := g.stringifyPlain(call); text != nil {
		return g.checked(text)
	}
	replacer, size, indent := realm.AsNative(call.Argument(1)), 0, 0
	if keys, ok := call.Argument(1).(*goja.Object); ok && (isArray(keys) || behindProxies(keys) == nil) {
		replacer = g.keepKeys(keys) // reading a revoked proxy throws, as it must
	}
	if text, ok := call.Argument(2).(goja.String); ok {
		indent = min(text.Length(), 10)
	} else if goja.IsNumber(call.Argument(2)) {
		indent = int(min(max(whole(call.Argument(2)), 0), 10))
	}
	var open []goja.Value
	call.Arguments = replaced(call.Arguments, 1, g.vm.ToValue(func(entry goja.FunctionCall) goja.Value {
		g.Poll()
		value := entry.Argument(1)
		if replacer != nil {
			value = replacer(entry)
		}
		for len(open) > 0 && open[len(open)-1] != entry.This {
			open = open[:len(open)-1]
		}
		if !isArray(entry.This) {
			if goja.IsUndefined(value) {
				return value
			}
			size += g.text(entry.Argument(0)).Length()
		}
		size += 2 + indent*len(open) // the least that a value and its comma take
		switch value := value.(type) {
		case goja.String:
			size += g.reserveQuoted(value)
		case *goja.Object:
			open = append(open, value)
			g.CheckDepth(len(open))
		}
		g.Check(float64(size))
		return value
	}))
	return g.checked(stock(call))
}

// stringifyPlain is the fast path for plain data without a replacer. It runs no script code, and returns nil for
// anything else.
func (g *Guard) stringifyPlain(call goja.FunctionCall) goja.Value {
	object, isObject := call.Argument(0).(*goja.Object)
	if !isObject || !isNullish(call.Argument(1)) {
		return nil
	}
	const longestGap = 10
	gap := ""
	if text, ok := call.Argument(2).(goja.String); ok && text.Length() <= longestGap {
		gap = text.String()
	} else if space := call.Argument(2); goja.IsNumber(space) && math.Abs(space.ToFloat()) <= longestGap {
		gap = strings.Repeat(" ", max(int(space.ToFloat()), 0))
	} else if !isNullish(space) {
		return nil
	}
	if strings.Trim(gap, " \t") != "" {
		return nil
	}
	limit := g.jsonLimit()
	text, ok := g.binding.StringifyJSON(object, limit, g.maxDepth)
	if !ok {
		return nil
	}
	text, err := plainjson.Indent(text, gap, limit.Check)
	if err != nil {
		return nil
	}
	return g.vm.ToValue(text)
}

// ParsePlainJSON is the fast path of JSON.parse. It returns nil for any text that needs more care.
func (g *Guard) ParsePlainJSON(source goja.String) goja.Value {
	return g.binding.ParseJSON(source, g.jsonLimit(), g.maxDepth)
}

// jsonLimit only ends a fast path at the size limit, since the plain one counts in its own way.
func (g *Guard) jsonLimit() plainjson.Limit {
	announced := minAnnounced
	return plainjson.Limit{Bytes: g.maxBytes, Check: func(count, size int) error {
		g.Poll()
		bytes := count * size
		if bytes > g.maxBytes {
			return errors.ErrUnsupported
		}
		if bytes/2 > announced {
			announced = bytes
			g.Announce(2 * float64(bytes)) // it may double before the next announcement
		}
		return nil
	}}
}

// reserveQuoted returns a lower bound on the length of a string in JSON. For a long string it counts the escapes, whose
// number doubles each time that JSON is put inside JSON, and checks the total.
func (g *Guard) reserveQuoted(text goja.String) int {
	if text.Length() <= minAnnounced {
		return text.Length()
	}
	ascii, units := private.Contents(text)
	length := text.Length() + escapesIn([]byte(ascii)) + escapesIn(units)
	g.Check(float64(length))
	g.Announce(growthCost * float64(length))
	return length
}

func escapesIn[T byte | uint16](text []T) (count int) {
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			count++
		}
	}
	return count
}

// keepKeys turns a list of keys into a replacer function with the same effect. stringify takes only one of the two, and
// the limits need a function.
func (g *Guard) keepKeys(list *goja.Object) native {
	length := toLength(list.Get("length"))
	g.checkScan(length)
	var keys []string
	listed := map[string]bool{}
	for i := range int64(length) {
		g.Poll()
		item := list.GetIdx(i)
		if !goja.IsString(item) && !goja.IsNumber(item) && !hasClass(item, "String", "Number") {
			continue
		}
		if key := g.text(item).String(); !listed[key] {
			keys, listed[key] = append(keys, key), true
		}
	}
	// An object always gets the same view, so that the engine still finds a cycle.
	views := map[*goja.Object]*goja.Object{}
	return func(entry goja.FunctionCall) goja.Value {
		value := entry.Argument(1)
		object, ok := value.(*goja.Object)
		if !ok || !g.isWrittenByKeys(object) {
			return value
		}
		if views[object] == nil {
			views[object] = g.vm.NewDynamicObject(&keyView{object, keys})
		}
		return views[object]
	}
}

// isWrittenByKeys reports whether JSON.stringify makes an object of value, and so applies a list of keys to it.
func (g *Guard) isWrittenByKeys(value *goja.Object) bool {
	if behindProxies(value) == nil || isArray(value) || hasClass(value, "String", "Number", "Boolean") {
		return false
	}
	if kind := private.KindOf(value); kind == private.Box || realm.AsNative(value) != nil {
		return false
	}
	goType := value.ExportType()
	return (goType == nil || !goType.Implements(marshalerType)) &&
		!g.isRawJSON(goja.FunctionCall{Arguments: []goja.Value{value}}).ToBoolean()
}

var marshalerType = reflect.TypeFor[json.Marshaler]()

func hasClass(value goja.Value, classes ...string) bool {
	object, ok := value.(*goja.Object)
	return ok && slices.Contains(classes, object.ClassName())
}

// keyView shows the listed properties of an object, in the order of the list.
type keyView struct {
	object *goja.Object
	keys   []string
}

func (v keyView) Get(key string) goja.Value { return realm.OrUndefined(v.object.Get(key)) }
func (v keyView) Keys() []string            { return v.keys }
func (keyView) Has(string) bool             { return true }
func (keyView) Set(string, goja.Value) bool { return false }
func (keyView) Delete(string) bool          { return false }
