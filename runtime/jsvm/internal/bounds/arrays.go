package bounds

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
)

// maxScanLength lets a method that builds nothing walk any array that a script is
// likely to have filled, however low the limit on bytes.
const maxScanLength = 1 << 25

func (g *guard) boundArrays() {
	prototype := g.prototype("Array")
	g.at = prototype.Get("at").Export().(native)
	g.wrap(prototype, (*guard).scan, "copyWithin", "every", "find", "findIndex", "findLast", "findLastIndex",
		"forEach", "includes", "indexOf", "lastIndexOf", "reduce", "reduceRight", "reverse", "shift", "some",
		"sort", "unshift")
	g.wrap(prototype, (*guard).scanAndBuild, "filter", "splice", "toLocaleString")
	g.wrap(prototype, (*guard).copyAll, "map", "toReversed", "toSorted", "toSpliced", "with")
	g.wrap(prototype, (*guard).flatMap, "flatMap")
	g.wrap(prototype, ranged(0), "slice")
	g.wrap(prototype, ranged(1), "fill")
	g.wrap(prototype, (*guard).concatArrays, "concat")
	g.wrap(prototype, (*guard).flat, "flat")
	g.wrap(prototype, (*guard).join, "join")
	g.wrap(g.global("Array"), (*guard).arrayFrom, "from")
	g.wrap(g.prototype("Function"), listAt(1), "apply")
}

func lengthOf(value goja.Value) float64 {
	switch value := value.(type) {
	case goja.String:
		return float64(value.Length())
	case *goja.Object:
		if length := value.Get("length"); length != nil {
			return max(whole(length), 0)
		}
	}
	return 0
}

func asArray(value goja.Value) (*goja.Object, bool) {
	object, ok := value.(*goja.Object)
	return object, ok && object.ClassName() == "Array"
}

func (g *guard) element(array *goja.Object, index []goja.Value, i int) goja.Value {
	index[0] = g.vm.ToValue(i)
	return g.at(goja.FunctionCall{This: array, Arguments: index})
}

func (g *guard) checkScan(length float64) {
	if maxCount := max(g.maxBytes/slotSize, maxScanLength); length > float64(maxCount) {
		g.binding.Throw(fault.New(fault.Limit,
			"a length of %.0f is past the %d elements allowed for one call; use a loop, or a Map for sparse keys", length,
			maxCount))
	}
}

func (g *guard) scan(stock native, call goja.FunctionCall) goja.Value {
	g.checkScan(lengthOf(call.This))
	return stock(call)
}

func (g *guard) scanAndBuild(stock native, call goja.FunctionCall) goja.Value {
	return g.checked(g.scan(stock, call))
}

func (g *guard) copyAll(stock native, call goja.FunctionCall) goja.Value {
	g.reserve(lengthOf(call.This) * slotSize)
	return g.checked(stock(call))
}

func (g *guard) flatMap(stock native, call goja.FunctionCall) goja.Value {
	if mapper := asNative(call.Argument(0)); mapper != nil {
		total := 0.0
		call.Arguments = replaced(call.Arguments, 0, g.vm.ToValue(func(item goja.FunctionCall) goja.Value {
			g.poll()
			mapped := mapper(item)
			if array, ok := asArray(mapped); ok {
				total += lengthOf(array)
			} else {
				total++
			}
			g.reserve(total * slotSize)
			return mapped
		}))
	}
	return g.scan(stock, call)
}

// arrayFrom counts the items of a source that has no length, as they pass through a mapping function.
func (g *guard) arrayFrom(stock native, call goja.FunctionCall) goja.Value {
	length := lengthOf(call.Argument(0))
	g.reserve(length * slotSize)
	if length > 0 {
		return g.checked(g.nested(stock, call))
	}
	if mapper := asNative(call.Argument(1)); mapper != nil || goja.IsUndefined(call.Argument(1)) {
		call.Arguments = replaced(call.Arguments, 1, g.vm.ToValue(func(item goja.FunctionCall) goja.Value {
			g.poll()
			g.reserve((item.Argument(1).ToFloat() + 1) * slotSize)
			if mapper == nil {
				return item.Argument(0)
			}
			return mapper(item)
		}))
	}
	return g.nested(stock, call)
}

// ranged bounds a method whose arguments from first on are a start and an end.
func ranged(first int) wrapper {
	return func(g *guard, stock native, call goja.FunctionCall) goja.Value {
		if length := lengthOf(call.This); !g.fits(length * slotSize) {
			position := func(i int) float64 {
				at := integer(&call, i)
				if at < 0 {
					return max(length+at, 0)
				}
				return min(at, length)
			}
			start, end := position(first), length
			if !goja.IsUndefined(call.Argument(first + 1)) {
				end = position(first + 1)
			}
			g.reserve((end - start) * slotSize)
		}
		return stock(call)
	}
}

// listAt bounds a function that copies its argument i into a list.
func listAt(i int) wrapper {
	return func(g *guard, stock native, call goja.FunctionCall) goja.Value {
		g.reserve(lengthOf(call.Argument(i)) * slotSize)
		return g.nested(stock, call)
	}
}

func (g *guard) concatArrays(stock native, call goja.FunctionCall) goja.Value {
	length := lengthOf(call.This)
	for _, argument := range call.Arguments {
		if object, ok := argument.(*goja.Object); ok {
			if spreads := object.GetSymbol(goja.SymIsConcatSpreadable); object.ClassName() == "Array" || spreads != nil &&
				spreads.ToBoolean() {
				length += lengthOf(object)
			}
		}
	}
	g.reserve(length * slotSize)
	return g.checked(stock(call))
}

func (g *guard) flat(stock native, call goja.FunctionCall) goja.Value {
	levels, total, index := 1.0, 0.0, make([]goja.Value, 1)
	if !goja.IsUndefined(call.Argument(0)) {
		levels = integer(&call, 0)
	}
	var measure func(array *goja.Object, depth int)
	measure = func(array *goja.Object, depth int) {
		g.checkDepth(depth)
		length := lengthOf(array)
		total += length
		g.reserve(total * slotSize)
		for i := 0; i < int(length) && float64(depth) < levels; i++ {
			g.poll()
			if inner, ok := asArray(g.element(array, index, i)); ok {
				total--
				measure(inner, depth+1)
			}
		}
	}
	if object, ok := call.This.(*goja.Object); ok {
		measure(object, 0)
	}
	return stock(call)
}

// join replaces the built-in join, since an element's size is known only once it has been converted to text.
func (g *guard) join(_ native, call goja.FunctionCall) goja.Value {
	var out goja.StringBuilder
	list := call.This.ToObject(g.vm)
	if slices.Contains(g.joining, list) {
		return out.String()
	}
	g.checkDepth(len(g.joining))
	g.joining = append(g.joining, list)
	defer func() { g.joining = slices.Delete(g.joining, len(g.joining)-1, len(g.joining)) }()

	length, separator := lengthOf(list), comma
	if !goja.IsUndefined(call.Argument(0)) {
		separator = g.text(call.Argument(0))
	}
	g.checkScan(length)
	size := (length - 1) * float64(separator.Length())
	g.reserve(size)
	_, isArray := asArray(list)
	index := make([]goja.Value, 1)
	// The pieces are kept apart until all are known to fit.
	pieces := make([]goja.String, 0, int(min(length, stepsPerPoll)))
	for i := range int(length) {
		g.poll()
		var item goja.Value
		if isArray {
			item = g.element(list, index, i)
		} else {
			item = list.Get(strconv.Itoa(i))
		}
		var piece goja.String
		if !isNullish(item) {
			piece = g.text(item)
			size += float64(piece.Length())
			g.reserve(size)
		}
		pieces = append(pieces, piece)
	}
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
