package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

const (
	// maxScanLength lets a method that builds nothing walk any array that a script is
	// likely to have filled, however low the limit on bytes.
	maxScanLength = 1 << 25
	// maxTrialSteps is how far a search of a longer list may go, in case it ends early.
	maxTrialSteps = 1 << 12
)

func (g *Guard) boundArrays() {
	prototype := g.prototype("Array")
	g.wrap(prototype, searching(false), "includes", "indexOf", "lastIndexOf")
	g.wrap(prototype, searching(true), "every", "find", "findIndex", "findLast", "findLastIndex", "forEach", "reduce",
		"reduceRight", "some")
	g.wrap(prototype, checksLength(scansAll), "reverse", "shift")
	g.wrap(prototype, checksLength(unshifts), "unshift")
	g.wrap(prototype, checksLength(copiesWithin), "copyWithin")
	g.wrap(prototype, checksLengthAndResult(splices), "splice")
	g.wrap(prototype, checksLengthAndResult(scansAll), "filter")
	g.wrap(prototype, (*Guard).joinInLocale, "toLocaleString")
	g.wrap(prototype, checksLength(copiesAll), "map", "toReversed", "with")
	g.wrap(prototype, checksLength(copiesSpliced), "toSpliced")
	g.wrap(prototype, checksLength(copiesRange(0)), "slice")
	g.wrap(prototype, (*Guard).fill, "fill")
	g.wrap(prototype, sortArray(scansAll, false), "sort")
	g.wrap(prototype, sortArray(copiesAll, true), "toSorted")
	g.wrap(prototype, (*Guard).flatMap, "flatMap")
	g.wrap(prototype, (*Guard).concatArrays, "concat")
	g.wrap(prototype, (*Guard).flat, "flat")
	g.wrap(prototype, (*Guard).join, "join")
	g.array = g.global("Array")
	g.wrap(g.array, (*Guard).arrayFrom, "from")
	g.wrap(g.prototype("Function"), spreadsArgument(1), "apply")
}

// checksLength makes the wrapper for a method whose cost follows from the array's length.
func checksLength(check lengthCheck) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		return g.callWithLengthCheck(call.This, check, stock, call)
	}
}

// checksLengthAndResult makes the wrapper for a method whose result can only be measured afterwards.
func checksLengthAndResult(check lengthCheck) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		return g.checked(g.callWithLengthCheck(call.This, check, stock, call))
	}
}

func (g *Guard) maxScan() float64 { return float64(max(g.maxBytes/slotSize, maxScanLength)) }

// checkScan refuses to walk a list that is too long. A sparse array can have a length of billions.
func (g *Guard) checkScan(length float64) {
	if length > g.maxScan() {
		g.Refuse("a length of %.0f is past the %.0f elements allowed for one call; use a loop, or a Map for sparse keys",
			length, g.maxScan())
	}
}

// searching makes the wrapper for a method that changes nothing and may end early. On a list that is too long, the
// method still gets maxTrialSteps steps, which a proxy counts.
func searching(hasCallback bool) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		length, certain := peekLength(call.This)
		if certain && length <= g.maxScan() {
			return stock(call)
		}
		list, isObject := call.This.(*goja.Object)
		if !certain || !isObject {
			return g.callWithLengthCheck(call.This, scansAll, stock, call)
		}
		steps := 0
		trial := g.counted(list, func() {
			if steps++; steps > maxTrialSteps {
				g.checkScan(length)
			}
		})
		if callback := realm.AsNative(call.Argument(0)); hasCallback && callback != nil {
			call.Arguments = replaced(call.Arguments, 0, g.vm.ToValue(func(item goja.FunctionCall) goja.Value {
				item.Arguments = replaced(item.Arguments, len(item.Arguments)-1, list)
				return callback(item)
			}))
		}
		call.This = trial
		return stock(call)
	}
}

// scansAll and copiesAll are the length checks for a method that visits every element, and one that copies them all.
func scansAll(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	g.checkScan(length)
	return call
}

func copiesAll(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	g.Reserve(length * slotSize)
	return call
}

// unshifts is the length check for unshift. Like the other checks, it lets through a length that the language forbids,
// so that the engine throws its own TypeError.
func unshifts(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	if added := float64(len(call.Arguments)); added > 0 && length+added <= maxLength {
		g.checkScan(length)
	}
	return call
}

// position reads argument i as an index into a list, which counts from the end if it is negative.
func position(call *goja.FunctionCall, i int, length float64) float64 {
	at := integer(call, i)
	if at < 0 {
		return max(length+at, 0)
	}
	return min(at, length)
}

// span reads the arguments first and first+1 as a start and an end, and counts the elements between them.
func span(call *goja.FunctionCall, first int, length float64) float64 {
	start, end := ends(call, first, length)
	return end - start
}

func ends(call *goja.FunctionCall, first int, length float64) (start, end float64) {
	start, end = position(call, first, length), length
	if !goja.IsUndefined(call.Argument(first + 1)) {
		end = position(call, first+1, length)
	}
	return start, end
}

// fill works through a long array in pieces, since goja takes seconds to fill one that was made empty.
func (g *Guard) fill(stock native, call goja.FunctionCall) goja.Value {
	const piece = 1 << 16
	length, certain := peekLength(call.This)
	if length <= piece || !certain || !isArray(call.This) {
		return g.callWithLengthCheck(call.This, copiesRange(1), stock, call)
	}
	start, end := ends(&call, 1, length)
	for g.Reserve((end - start) * slotSize); start < end; start += piece {
		g.Poll()
		stock(goja.FunctionCall{This: call.This, Arguments: []goja.Value{
			call.Argument(0), g.vm.ToValue(start), g.vm.ToValue(min(start+piece, end)),
		}})
	}
	return call.This
}

// copiesRange makes the length check for a method whose start and end are the arguments first and first+1.
func copiesRange(first int) lengthCheck {
	return func(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
		if !g.fits(length * slotSize) {
			g.Reserve(span(&call, first, length) * slotSize)
		}
		return call
	}
}

func copiesWithin(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	if length > g.maxScan() {
		room := length - position(&call, 0, length)
		g.checkScan(min(room, span(&call, 1, length)))
	}
	return call
}

// spliceRange reads the arguments of splice.
func spliceRange(call *goja.FunctionCall, length float64) (start, removed, added float64) {
	start = position(call, 0, length)
	switch len(call.Arguments) {
	case 0:
		return start, 0, 0
	case 1:
		return start, length - start, 0
	}
	return start, min(max(integer(call, 1), 0), length-start), float64(len(call.Arguments) - 2)
}

func splices(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	if length > g.maxScan() {
		if start, removed, added := spliceRange(&call, length); removed == added {
			g.checkScan(removed)
		} else if length-removed+added <= maxLength {
			g.checkScan(length - start)
		}
	}
	return call
}

func copiesSpliced(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
	if !g.fits((length + float64(len(call.Arguments))) * slotSize) {
		if _, removed, added := spliceRange(&call, length); length-removed+added <= maxLength {
			g.Reserve((length - removed + added) * slotSize)
		}
	}
	return call
}

func (g *Guard) flatMap(stock native, call goja.FunctionCall) goja.Value {
	if mapper := realm.AsNative(call.Argument(0)); mapper != nil {
		total := 0.0
		call.Arguments = replaced(call.Arguments, 0, g.vm.ToValue(func(item goja.FunctionCall) goja.Value {
			g.Poll()
			mapped := mapper(item)
			if isArray(mapped) {
				total += lengthOf(mapped)
			} else {
				total++
			}
			g.Check(total * slotSize)
			return mapped
		}))
	}
	return g.callWithLengthCheck(call.This, scansAll, stock, call)
}

// storedLength is the length of a string, an array or a typed array, and 0 for anything else. It tells how many
// items an iterator will give.
func storedLength(value goja.Value) float64 {
	if isArray(value) {
		return lengthOf(value)
	}
	return impliedKeys(value)
}

// consumeItems calls a function that takes the items of source, from its iterator or else by its length, and keeps
// itemSize bytes for each.
func (g *Guard) consumeItems(source goja.Value, itemSize float64, stock native, call goja.FunctionCall) goja.Value {
	if stored := storedLength(source); stored > 0 {
		g.Reserve(stored * itemSize)
		return stock(call)
	}
	if length, certain := peekLength(source); certain && g.fits(length*itemSize) {
		return stock(call)
	}
	return g.interceptLength(source.(*goja.Object), func(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall {
		g.Reserve(length * itemSize)
		return call
	}, stock, call)
}

// arrayFrom wraps Array.from. If the number of items is not known beforehand, it passes a mapping function that counts
// them.
func (g *Guard) arrayFrom(stock native, call goja.FunctionCall) goja.Value {
	mapper := realm.AsNative(call.Argument(1))
	if mapper == nil && !goja.IsUndefined(call.Argument(1)) {
		return stock(call) // which refuses it
	}
	if storedLength(call.Argument(0)) == 0 {
		call.Arguments = replaced(call.Arguments, 1, g.vm.ToValue(func(item goja.FunctionCall) goja.Value {
			g.Poll()
			g.Check((item.Argument(1).ToFloat() + 1) * slotSize)
			if mapper == nil {
				return item.Argument(0)
			}
			return mapper(item)
		}))
	}
	g.enter()
	defer g.leave()
	return g.checked(g.consumeItems(call.Argument(0), slotSize, stock, call))
}

// spreadsArgument makes the wrapper for a function such as apply, which copies its argument i into a list of arguments.
func spreadsArgument(i int) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		g.enter()
		defer g.leave()
		return g.callWithLengthCheck(call.Argument(i), copiesAll, stock, call)
	}
}

// collects bounds a function that keeps every item of its first argument.
func (g *Guard) collects(stock native, call goja.FunctionCall) goja.Value {
	g.Reserve(storedLength(call.Argument(0)) * slotSize)
	return g.nested(stock, call)
}

func (g *Guard) concatArrays(stock native, call goja.FunctionCall) goja.Value {
	total := 0.0
	for i := -1; i < len(call.Arguments); i++ {
		item := call.This
		if i >= 0 {
			item = call.Arguments[i]
		}
		object, ok := item.(*goja.Object)
		if !ok {
			total++
			continue
		}
		length := lengthOf(object)
		if total+length > maxLength {
			break
		}
		if !g.fits((total+length)*slotSize) && spreads(object) {
			g.Reserve((total + length) * slotSize)
		}
		if isArray(object) {
			total += length
		}
	}
	g.Announce(growthCost * total * slotSize)
	return g.checked(stock(call))
}

// spreads reports whether concat would take an object's items one by one. It may run a getter, so it is asked only
// about a list that is about to be refused.
func spreads(object *goja.Object) bool {
	if choice := object.GetSymbol(goja.SymIsConcatSpreadable); choice != nil && !goja.IsUndefined(choice) {
		return choice.ToBoolean()
	}
	return isArray(object)
}
