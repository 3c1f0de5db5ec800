package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// BoundGenerators takes the prototype of all generators. yield* steps the inner one from native code, with no
// script frame for the engine to count.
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

// levelsPerUnwinding is how far a panic goes through nested generators before Go's stack is let go.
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
