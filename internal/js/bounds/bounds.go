// Package bounds wraps the built-in functions and operators that can allocate, loop or recurse without end inside one
// native call.
//
// goja has no limit on memory, so a single call such as repeat can end the process
// (https://github.com/dop251/goja/issues/645), and its maintainer regards such limits as out of scope
// (https://github.com/dop251/goja/issues/6). It also looks for an interrupt only between instructions, and counts only
// script frames towards its limit on depth.
//
// Within the limits, a script cannot tell a wrapper from the function that it wraps: the answer, the class of an error
// and the order in which getters and traps run are the same.
//
// The files are:
//
//   - bounds.go has the Guard and its checks. lengths.go learns a list's length without the script noticing.
//   - arrays.go, strings.go, objects.go, buffers.go, bigints.go, json.go, iterators.go and proxies.go each wrap the
//     functions of those classes.
//   - flattening.go replaces flat and join, locales.go the toLocaleString of lists, and sorting.go makes long sorts stoppable.
//   - operators.go wraps the instructions for operators.
//   - deferred.go puts off most of the wrapping until a script first uses a function.
package bounds

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/repair"
)

const (
	// unlimited is more than any machine's memory. With a higher limit, the wrappers are not installed.
	unlimited = min(1<<40, math.MaxInt-1)
	// slotSize is the size in bytes of one element of an array.
	slotSize = 16
	// growthCost is the peak memory of a result that goja grows as it goes, as a multiple of its final size.
	growthCost = 3
	// maxNativeDepth bounds native recursion, which has no script frames for the engine to count.
	maxNativeDepth = 10000
)

type native = func(goja.FunctionCall) goja.Value

// wrapper replaces a built-in function, which it receives as stock.
type wrapper func(g *Guard, stock native, call goja.FunctionCall) goja.Value

// Guard holds the limits of one VM.
type Guard struct {
	// BeforeRegExp is called when a script first reads the global RegExp.
	BeforeRegExp func()
	// Locales is installed with the wrappers of each class.
	Locales repair.Locales

	vm                 *goja.Runtime
	binding            *adapter.Binding
	interrupt          private.Interrupt
	maker              private.Maker
	maxBytes, maxDepth int
	// depth counts the native calls under way that can recurse.
	depth int
	// links and prototypes count the uses of proxies and of Object.create, so that every so often a chain is measured.
	links, prototypes uint
	installed         [groupCount]bool
	// These are the stock Array, JSON.isRawJSON, Reflect.has and new Proxy.
	array          *goja.Object
	isRawJSON, has native
	newProxy       private.Construct
	trap           pendingTrap
	// joining holds the arrays whose join is under way.
	joining []*goja.Object
}

// Install wraps the built-in functions of vm. It must be called before any script runs.
func Install(vm *goja.Runtime, binding *adapter.Binding, maxBytes, maxDepth int) *Guard {
	g := &Guard{BeforeRegExp: func() {}, Locales: repair.Locales{VM: vm, Binding: binding},
		vm: vm, binding: binding, interrupt: private.InterruptOf(vm), maker: private.NewMaker(vm),
		maxBytes: maxBytes, maxDepth: max(maxDepth, maxNativeDepth),
	}
	if maxBytes > unlimited {
		g.repairWithoutLimits()
		return g
	}
	noteLimit(maxBytes)
	g.boundArrays()
	g.boundIterators()
	g.boundJSON()
	g.wrap(g.prototype("Error"), (*Guard).nested, "toString")
	g.wrap(g.prototype("RegExp"), (*Guard).nested, "toString")
	g.wrap(g.global("RegExp"), (*Guard).checkResult, "escape")
	g.deferGroups()
	return g
}

func (g *Guard) global(name string) *goja.Object { return g.vm.GlobalObject().Get(name).(*goja.Object) }

func (g *Guard) prototype(name string) *goja.Object {
	return g.global(name).Get("prototype").(*goja.Object)
}

// wrap replaces the Go code inside each of owner's named functions. Making a second function for each would slow a VM's
// start by half.
func (g *Guard) wrap(owner *goja.Object, with wrapper, names ...string) {
	for _, name := range names {
		g.wrapFunction(owner.Get(name), with)
	}
}

func (g *Guard) wrapFunction(function goja.Value, with wrapper) {
	body := bodyOf(function)
	stock := *body
	*body = func(call goja.FunctionCall) goja.Value { return with(g, stock, call) }
}

func bodyOf(function goja.Value) *native { return private.BodyOf(function.(*goja.Object)) }

// checked refuses a string or an array that is past the limit. Wrappers refuse what they can estimate before
// it is built, and this function checks the exact size afterwards.
func (g *Guard) checked(result goja.Value) goja.Value {
	if text, ok := result.(goja.String); ok {
		g.Check(float64(text.Length()))
	} else if isArray(result) {
		g.Check(lengthOf(result) * slotSize)
	}
	return result
}

// checkResult is for a function whose result is at most a few times the size of its arguments.
func (g *Guard) checkResult(stock native, call goja.FunctionCall) goja.Value {
	return g.checked(stock(call))
}

// MaxBytes is the limit on the size of one value.
func (g *Guard) MaxBytes() int { return g.maxBytes }

// Check refuses a size that is past the limit. It suits a running total, or a value that exists already. The size
// is a float so that a script's values cannot overflow it.
func (g *Guard) Check(bytes float64) {
	if !g.fits(bytes) {
		g.throw(g.binding.Instance().Reserve(math.MaxInt, 1))
	}
}

// Announce tells the memory guard of an allocation that is about to be made in one piece, and throws if the process has
// no room for it.
func (g *Guard) Announce(bytes float64) {
	if err := bridge.Of(g.binding.Instance()).Allocating(int(min(bytes, unlimited))); err != nil {
		g.binding.Throw(err)
	}
}

// Reserve calls Check and then Announce. It suits a value that is about to be made.
func (g *Guard) Reserve(bytes float64) {
	g.Check(bytes)
	g.Announce(bytes)
}

func (g *Guard) fits(bytes float64) bool { return bytes <= float64(g.maxBytes) }

// Refuse throws a RangeError with the code limit.
func (g *Guard) Refuse(format string, args ...any) { g.throw(fault.New(fault.Limit, format, args...)) }

// throw throws err as a RangeError, which is the class that the language uses for sizes and depths.
func (g *Guard) throw(err error) { panic(g.binding.ErrorOfClass("RangeError", err)) }

// Poll ends the script if its call has been stopped.
func (g *Guard) Poll() { g.interrupt.StopIfPending() }

// CheckDepth refuses a native recursion that has gone too deep.
func (g *Guard) CheckDepth(depth int) {
	if depth > g.maxDepth {
		g.Refuse("stack overflow: values or calls are nested more than %d deep", g.maxDepth)
	}
}

// enter and leave count the depth of a native call that can recurse with no script frame in between.
func (g *Guard) enter() {
	g.CheckDepth(g.depth + 1)
	g.depth++
}

func (g *Guard) leave() { g.depth-- }

// nested is the wrapper for a function that needs only its depth counted.
func (g *Guard) nested(stock native, call goja.FunctionCall) goja.Value {
	g.enter()
	defer g.leave()
	return stock(call)
}

func (g *Guard) text(value goja.Value) goja.String { return realm.Text(g.vm, value) }

// replaced returns the arguments with argument i set to value. It copies them, since they may be the storage of a
// script's array.
func replaced(args []goja.Value, i int, value goja.Value) []goja.Value {
	args = slices.Clone(args)
	for len(args) <= i {
		args = append(args, goja.Undefined())
	}
	args[i] = value
	return args
}

// integer converts argument i to a whole number. If the argument is an object, it stores the number in the call, so
// that the stock function does not run valueOf a second time.
func integer(call *goja.FunctionCall, i int) float64 {
	value := call.Argument(i)
	if _, ok := value.(*goja.Object); ok {
		value = value.ToNumber()
		call.Arguments = replaced(call.Arguments, i, value)
	}
	return whole(value)
}

// whole is the language's ToIntegerOrInfinity.
func whole(value goja.Value) float64 {
	if number := value.ToNumber().ToFloat(); !math.IsNaN(number) {
		return math.Trunc(number)
	}
	return 0
}

func isNullish(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}
