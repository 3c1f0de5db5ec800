package bounds

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// flat replaces the built-in flat, which recurses with no limit. It follows
// https://tc39.es/ecma262/#sec-flattenintoarray.
func (g *Guard) flat(_ native, call goja.FunctionCall) goja.Value {
	list := call.This.ToObject(g.vm)
	length, levels := toLength(list.Get("length")), 1.0
	if !goja.IsUndefined(call.Argument(0)) {
		levels = integer(&call, 0)
	}
	var items []goja.Value
	result, count := g.speciesOf(list), 0
	var flatten func(list *goja.Object, length float64, depth int)
	flatten = func(list *goja.Object, length float64, depth int) {
		g.CheckDepth(depth)
		g.checkScan(length)
		for i := range int(length) {
			g.Poll()
			item := g.elementOf(list, i)
			if item == nil {
				continue
			}
			if inner, ok := item.(*goja.Object); ok && float64(depth) < levels &&
				(isArray(inner) || behindProxies(inner) == nil) { // reading a revoked proxy throws, as it must
				flatten(inner, toLength(inner.Get("length")), depth+1)
				continue
			}
			g.Check(float64(count+1) * slotSize)
			if result == nil {
				items = append(items, item)
			} else {
				realm.Must(result.DefineDataProperty(strconv.Itoa(count), item, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
			}
			count++
		}
	}
	flatten(list, length, 0)
	if result == nil {
		return g.maker.ShortArray(items)
	}
	return result
}

// elementOf returns an element of a list, or nil for a hole.
func (g *Guard) elementOf(list *goja.Object, i int) goja.Value {
	if items := private.Elements(list); i < len(items) && items[i] != nil {
		return items[i]
	}
	g.install(objectGroup)
	if !g.has(goja.FunctionCall{Arguments: []goja.Value{list, g.vm.ToValue(i)}}).ToBoolean() {
		return nil
	}
	return realm.OrUndefined(list.GetIdx(int64(i)))
}

// speciesOf is https://tc39.es/ecma262/#sec-arrayspeciescreate for a length of 0, except that it returns nil where that
// would make an ordinary array.
func (g *Guard) speciesOf(list *goja.Object) *goja.Object {
	if !isArray(list) {
		return nil
	}
	species := realm.OrUndefined(list.Get("constructor"))
	if class, ok := species.(*goja.Object); ok {
		if species = class.GetSymbol(goja.SymSpecies); isNullish(species) {
			return nil
		}
	}
	if goja.IsUndefined(species) || species == g.array {
		return nil
	}
	construct, ok := goja.AssertConstructor(species)
	if !ok {
		panic(g.vm.NewTypeError("Species is not a constructor"))
	}
	made, err := construct(nil, g.vm.ToValue(0))
	realm.Must(err)
	return made
}

// join replaces the built-in join, since an element's size is known only once it has been converted to text. It follows
// https://tc39.es/ecma262/#sec-array.prototype.join. Like goja's own (https://github.com/dop251/goja/pull/695), it
// gives "" for an array that contains itself.
func (g *Guard) join(_ native, call goja.FunctionCall) goja.Value {
	return g.joinAs(call.This, call.Argument(0), g.text)
}

func (g *Guard) joinAs(this, between goja.Value, textOf func(goja.Value) goja.String) goja.Value {
	var out goja.StringBuilder
	list := this.ToObject(g.vm)
	if slices.Contains(g.joining, list) {
		return out.String()
	}
	g.CheckDepth(len(g.joining))
	g.joining = append(g.joining, list)
	defer func() { g.joining = slices.Delete(g.joining, len(g.joining)-1, len(g.joining)) }()

	length, separator := toLength(list.Get("length")), comma
	if !goja.IsUndefined(between) {
		separator = g.text(between)
	}
	g.checkScan(length)
	size := (length - 1) * float64(separator.Length())
	g.Check(size)
	// The pieces are kept apart until all are known to fit.
	const usualLength = 1024
	pieces := make([]goja.String, 0, int(min(length, usualLength)))
	for i := range int64(length) {
		g.Poll()
		var piece goja.String
		if item := list.GetIdx(i); !isNullish(item) {
			piece = textOf(item)
			size += float64(piece.Length())
			g.Check(size)
		}
		pieces = append(pieces, piece)
	}
	g.announceText(size, pieces...)
	out.Grow(int(max(size, 0)))
	for i, piece := range pieces {
		if i > 0 {
			out.WriteString(separator)
		}
		if piece != nil {
			out.WriteString(piece)
		}
	}
	return out.String()
}

var comma = goja.StringFromUTF16([]uint16{','})
