package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// boundIterators makes the iterators of arrays and strings poll for an interrupt, since a sparse array can yield
// billions of items. That stops everything that drains an iterator: constructors, Promise.all, iterator helpers and
// spreading.
func (g *Guard) boundIterators() {
	for _, empty := range []goja.Value{g.vm.NewArray(), g.vm.ToValue("")} {
		iterate := *bodyOf(empty.ToObject(g.vm).GetSymbol(goja.SymIterator))
		g.pollSteps(iterate(goja.FunctionCall{This: empty}))
	}
	helpers := g.prototype("Iterator")
	take := *bodyOf(helpers.Get("take"))
	g.wrap(helpers, func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		oneTooMany := g.vm.ToValue(g.maxBytes/slotSize + 1)
		call.This = take(goja.FunctionCall{This: call.This, Arguments: []goja.Value{oneTooMany}})
		return g.checked(stock(call))
	}, "toArray")
}

func (g *Guard) boundPromises() {
	g.wrap(g.global("Promise"), (*Guard).collects, "all", "allSettled", "any")
}

// pollSteps wraps the next function that all iterators of this one's kind share.
func (g *Guard) pollSteps(iterator goja.Value) {
	next := iterator.(*goja.Object).Get("next").(*goja.Object)
	g.wrapFunction(next, func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		g.Poll()
		return stock(call)
	})
	wrapFastPath(next, func(step private.Step) private.Step {
		return func(sent goja.Value) (goja.Value, bool) {
			g.Poll()
			return step(sent)
		}
	})
}

// wrapFastPath changes the code by which goja steps an iterator without calling next.
func wrapFastPath(next *goja.Object, with func(private.Step) private.Step) {
	fastPath := private.FastPathOf(next)
	stock := *fastPath
	*fastPath = func(iterator *goja.Object) private.Step {
		if step := stock(iterator); step != nil {
			return with(step)
		}
		return nil
	}
}

// BoundGenerators limits how deeply generators nest, given the prototype that they all share. yield* steps the inner
// generator from native code, with no script frame for goja to count, so an endless one overflows Go's stack.
func (g *Guard) BoundGenerators(prototype *goja.Object) {
	next := prototype.Get("next").(*goja.Object)
	g.wrapFunction(next, func(g *Guard, stock native, call goja.FunctionCall) (result goja.Value) {
		g.stepGenerator(func() { result = stock(call) })
		return result
	})
	wrapFastPath(next, func(step private.Step) private.Step {
		return func(sent goja.Value) (value goja.Value, ok bool) {
			g.stepGenerator(func() { value, ok = step(sent) })
			return value, ok
		}
	})
}

// levelsPerUnwinding is how many nested generators a panic passes through before it is recovered and raised again.
const levelsPerUnwinding = 16

func (g *Guard) stepGenerator(step func()) {
	g.enter()
	defer g.leave()
	if g.depth%levelsPerUnwinding != 0 {
		step()
	} else if thrown := recovered(step); thrown != nil {
		// goja passes an interrupt on by panicking inside each deferred function, which takes quadratic time
		// unless one of them returns.
		panic(thrown)
	}
}

func recovered(run func()) (thrown any) {
	defer func() { thrown = recover() }()
	run()
	return nil
}
