package bounds

import (
	"runtime"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// goja follows prototypes and proxies by recursion, with no script frame to count, so a long chain overflows Go's stack
// and ends the process. The language even lets a proxy close such a chain into a ring.

const (
	// framesPerLevel is an upper bound on the Go frames that one level of a script's or a built-in's recursion takes.
	framesPerLevel = 16
	// linksPerCheck is how many uses pass between two measurements of a chain, which take time in proportion to its
	// length.
	linksPerCheck = 4096
)

func (g *Guard) maxChain() int { return framesPerLevel * g.maxDepth }

// followLink is called for each use of a proxy, and refuses it if Go's stack has grown too deep.
func (g *Guard) followLink() {
	g.Poll()
	if g.links++; g.links%linksPerCheck == 0 && runtime.Callers(g.maxChain(), make([]uintptr, 1)) > 0 {
		g.Refuse("stack overflow: proxies and prototypes lead on without end; does an object inherit from its own proxy?")
	}
}

// create wraps Object.create. The other ways to set a prototype search the chain for a cycle, so they become too slow
// long before the chain is dangerous.
func (g *Guard) create(stock native, call goja.FunctionCall) goja.Value {
	if g.prototypes++; g.prototypes%linksPerCheck == 0 {
		object, _ := call.Argument(0).(*goja.Object)
		for length := 0; object != nil && behindProxies(object) == object; length++ {
			if length > g.maxChain() {
				g.Refuse("stack overflow: an object inherits from more than %d others", g.maxChain())
			}
			object = object.Prototype()
		}
	}
	return stock(call)
}

func (g *Guard) boundProxies() {
	construct := private.ConstructOf(g.global("Proxy"))
	g.newProxy = *construct
	*construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
		return g.newProxy(g.watchHandler(args), newTarget)
	}
	g.wrap(g.global("Proxy"), func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		return stock(goja.FunctionCall{This: call.This, Arguments: g.watchHandler(call.Arguments)})
	}, "revocable")
	g.trap.caller = g.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		function := g.trap.function
		if i := g.trap.argumentList; i > 0 {
			// goja backs the trap's array of arguments with the interpreter's own stack, which the next call
			// overwrites. A trap that keeps the array needs a copy.
			call.Arguments[i] = g.maker.ShortArray(private.Elements(call.Arguments[i]))
		}
		call.This, g.trap.handler, g.trap.function = g.trap.handler, nil, nil
		return function(call)
	})
}

// pendingTrap is the trap that the engine has just looked up. The engine calls a trap straight after the lookup, and
// would pass our stand-in for the handler as this. So it is given caller instead, which calls the trap with the
// script's own handler.
type pendingTrap struct {
	caller   goja.Value
	function native
	handler  *goja.Object
	// argumentList is which of the trap's arguments holds those of a call, or 0.
	argumentList int
}

// watchHandler takes the arguments of new Proxy, and replaces the handler with one that counts each use.
func (g *Guard) watchHandler(args []goja.Value) []goja.Value {
	handler, ok := goja.FunctionCall{Arguments: args}.Argument(1).(*goja.Object)
	if !ok {
		return args
	}
	return []goja.Value{args[0], realm.HandlerStandIn(g.vm, handler, func(name string) goja.Value {
		g.followLink()
		trap := handler.Get(name)
		if function := realm.AsNative(trap); function != nil {
			g.trap.function, g.trap.handler, g.trap.argumentList = function, handler, argumentListOf(name)
			return g.trap.caller
		}
		return trap
	})}
}

func argumentListOf(trap string) int {
	switch trap {
	case "construct":
		return 1
	case "apply":
		return 2
	}
	return 0
}

// counted returns a proxy that behaves as object does, and calls step at each use.
func (g *Guard) counted(object *goja.Object, step func()) *goja.Object {
	g.install(proxyGroup)
	handler := realm.HandlerStandIn(g.vm, g.vm.NewObject(), func(string) goja.Value { step(); return nil })
	return g.newProxy([]goja.Value{object, handler}, nil)
}
