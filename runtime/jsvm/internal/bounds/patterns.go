package bounds

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/realm"
)

// boundPatterns wraps the methods of RegExp to which those of a string hand their work.
func (g *guard) boundPatterns() {
	prototype := g.prototype("RegExp")
	matchAll := prototype.GetSymbol(goja.SymMatchAll)
	p := patterns{constructor: g.global("RegExp"), matchAll: *bodyOf(matchAll)}
	g.wrapFunction(prototype.GetSymbol(goja.SymMatch), p.match)
	g.wrapFunction(prototype.GetSymbol(goja.SymSplit), p.split)
	g.wrapFunction(prototype.GetSymbol(goja.SymReplace), (*guard).checkResult)
	g.wrap(p.constructor, (*guard).checkResult, "escape")
	polled := false
	g.wrapFunction(matchAll, func(g *guard, stock native, call goja.FunctionCall) goja.Value {
		iterator := stock(call)
		if !polled {
			polled = true
			g.pollSteps(iterator)
		}
		return iterator
	})
}

// patterns holds the stock RegExp and its Symbol.matchAll.
type patterns struct {
	constructor *goja.Object
	matchAll    native
}

func isRegExp(value goja.Value) bool { return hasClass(value, "RegExp") }

// mayOverflow reports whether a match at every character would make too long a list.
func mayOverflow(g *guard, call goja.FunctionCall) bool {
	return goja.IsString(call.Argument(0)) && !g.fits(lengthOf(call.Argument(0))*slotSize) && isRegExp(call.This)
}

func flagsOf(pattern goja.Value) string {
	return realm.OrUndefined(pattern.(*goja.Object).Get("flags")).String()
}

func (p patterns) match(g *guard, stock native, call goja.FunctionCall) goja.Value {
	if mayOverflow(g, call) && strings.Contains(flagsOf(call.This), "g") {
		p.count(g, call, flagsOf(call.This), math.Inf(1))
	}
	return g.checked(stock(call))
}

func (p patterns) split(g *guard, stock native, call goja.FunctionCall) goja.Value {
	if mayOverflow(g, call) {
		maxCount := math.Inf(1)
		if limit := integer(&call, 1); limit >= 0 && !goja.IsUndefined(call.Argument(1)) {
			maxCount = limit
		}
		p.count(g, call, strings.NewReplacer("g", "", "y", "").Replace(flagsOf(call.This))+"g", maxCount)
	}
	return g.checked(stock(call))
}

// count walks up to maxCount matches with a copy of the pattern, and refuses more than a list may hold.
// The stock methods find every match before they return, and use far more memory than their result.
func (p patterns) count(g *guard, call goja.FunctionCall, flags string, maxCount float64) {
	pattern, err := g.vm.New(p.constructor, call.This, g.vm.ToValue(flags))
	realm.Must(err)
	const emptyEnds = 2 // split ignores an empty match at either end
	matches := 0.0
	g.vm.ForOf(p.matchAll(goja.FunctionCall{This: pattern, Arguments: call.Arguments}), func(goja.Value) bool {
		g.poll()
		matches++
		g.reserve((matches - emptyEnds) * slotSize)
		return matches < maxCount
	})
}
