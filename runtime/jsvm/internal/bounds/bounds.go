// Package bounds wraps the built-in functions that can allocate, loop or recurse
// without end inside one native call, where an interrupt cannot reach them.
package bounds

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/jslayout"
)

const (
	// unlimited is past any machine's memory, so no wrapper is worth its cost.
	unlimited = min(1<<40, math.MaxInt-1)
	// slotSize is what one element of an array takes.
	slotSize = 16
	// maxNativeDepth bounds native recursion, which has no script frames for the engine to count.
	maxNativeDepth = 10000
	// stepsPerPoll is how many elements are processed between checks of the deadline.
	stepsPerPoll = 1024
)

type native = func(goja.FunctionCall) goja.Value

// wrapper replaces a built-in function, which it receives as stock.
type wrapper func(g *guard, stock native, call goja.FunctionCall) goja.Value

type guard struct {
	vm                 *goja.Runtime
	binding            *jsbind.Binding
	maxBytes, maxDepth int
	depth, steps       int
	installed          [groupCount]bool
	// at is the stock Array.prototype.at, the quickest way to an element from Go.
	at native
	// isRawJSON is the stock function of that name.
	isRawJSON native
	// joining holds the arrays whose join is under way.
	joining []*goja.Object
}

// Install must come before any script runs.
func Install(vm *goja.Runtime, binding *jsbind.Binding, maxBytes, maxDepth int) {
	if maxBytes > unlimited {
		return
	}
	g := &guard{vm: vm, binding: binding, maxBytes: maxBytes, maxDepth: max(maxDepth, maxNativeDepth)}
	g.boundArrays()
	g.boundIterators()
	g.boundPatterns()
	g.boundJSON()
	g.wrap(g.prototype("Error"), (*guard).nested, "toString")
	g.deferGroups()
}

func (g *guard) global(name string) *goja.Object { return g.vm.GlobalObject().Get(name).(*goja.Object) }

func (g *guard) prototype(name string) *goja.Object {
	return g.global(name).Get("prototype").(*goja.Object)
}

// wrap swaps the code inside each function. Making a second one for each would slow a VM's start by half.
func (g *guard) wrap(owner *goja.Object, with wrapper, names ...string) {
	for _, name := range names {
		g.wrapFunction(owner.Get(name), with)
	}
}

func (g *guard) wrapFunction(function goja.Value, with wrapper) {
	body := bodyOf(function)
	stock := *body
	*body = func(call goja.FunctionCall) goja.Value { return with(g, stock, call) }
}

func bodyOf(function goja.Value) *native { return jslayout.BodyOf(function.(*goja.Object)) }

// checked refuses a string or an array that is past the limit. Wrappers refuse what they can estimate before
// it is built, and this function checks the exact size afterwards.
func (g *guard) checked(result goja.Value) goja.Value {
	if text, ok := result.(goja.String); ok {
		g.reserve(float64(text.Length()))
	} else if array, ok := asArray(result); ok {
		g.reserve(lengthOf(array) * slotSize)
	}
	return result
}

// checkResult is for a function whose result is at most a few times the size of its arguments.
func (g *guard) checkResult(stock native, call goja.FunctionCall) goja.Value {
	return g.checked(stock(call))
}

// reserve refuses a size that is past the limit. The size is a float so that a script's values cannot overflow
// it.
func (g *guard) reserve(bytes float64) {
	if !g.fits(bytes) {
		g.binding.Throw(g.binding.Instance().Reserve(math.MaxInt, 1))
	}
}

func (g *guard) fits(bytes float64) bool { return bytes <= float64(g.maxBytes) }

func (g *guard) poll() {
	g.steps++
	if g.steps%stepsPerPoll == 0 {
		g.checkDeadline()
	}
}

func (g *guard) checkDeadline() {
	if err := g.binding.Instance().Err(); err != nil {
		g.binding.Throw(err)
	}
}

func (g *guard) checkDepth(depth int) {
	if depth > g.maxDepth {
		g.binding.Throw(fault.New(fault.Limit, "stack overflow: values or calls are nested more than %d deep", g.maxDepth))
	}
}

// nested counts the depth of a native call that can recurse with no script frame in between.
func (g *guard) nested(stock native, call goja.FunctionCall) goja.Value {
	g.checkDepth(g.depth + 1)
	g.depth++
	defer func() { g.depth-- }()
	return stock(call)
}

// replaced copies the arguments, which may be the storage of a script's array.
func replaced(args []goja.Value, i int, value goja.Value) []goja.Value {
	args = slices.Clone(args)
	for len(args) <= i {
		args = append(args, goja.Undefined())
	}
	args[i] = value
	return args
}

// integer reads an argument, and leaves a number in the place of an object so that valueOf runs once.
func integer(call *goja.FunctionCall, i int) float64 {
	value := call.Argument(i)
	if _, ok := value.(*goja.Object); ok {
		value = value.ToNumber()
		call.Arguments = replaced(call.Arguments, i, value)
	}
	return whole(value)
}

func whole(value goja.Value) float64 {
	if number := value.ToFloat(); !math.IsNaN(number) {
		return math.Trunc(number)
	}
	return 0
}

func isNullish(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}
