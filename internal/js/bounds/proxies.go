package bounds

import (
	"runtime"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// goja follows prototypes and proxies by recursion, with no script frame to count. The language lets a proxy close
// such a chain into a ring.

const (
	// framesPerLevel is more frames of Go's stack than one level of a script's or a built-in's recursion takes.
	framesPerLevel = 16
	// linksPerCheck is how often a chain is measured, which takes time in proportion to its length.
	linksPerCheck = 4096
)

func (g *Guard) maxChain() int { return framesPerLevel * g.maxDepth }

// followLink is called for each use of a proxy.
func (g *Guard) followLink() {
	g.Poll()
	if g.links++; g.links%linksPerCheck == 0 && runtime.Callers(g.maxChain(), make([]uintptr, 1)) > 0 {
		g.Refuse("stack overflow: proxies and prototypes lead on without end; does an object inherit from its own proxy?")
	}
}

// create is Object.create. Other ways to set a prototype look for a cycle, so they slow down long before a chain
// is dangerous.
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
			// goja makes that array of the interpreter's own stack, which the next call overwrites.
			call.Arguments[i] = g.maker.ShortArray(private.Elements(call.Arguments[i]))
		}
		call.This, g.trap.handler, g.trap.function = g.trap.handler, nil, nil
		return function(call)
	})
}

// pendingTrap is the trap that the engine has just looked up. It calls what it finds at once, and with the
// stand-in as this, so it is given caller, which passes the true handler.
type pendingTrap struct {
	caller   goja.Value
	function native
	handler  *goja.Object
	// argumentList is which of the trap's arguments holds those of a call, or 0.
	argumentList int
}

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
	handler := realm.HandlerStandIn(g.vm, g.vm.NewObject(), func(string) goja.Value { step(); return nil })
	return g.newProxy([]goja.Value{object, handler}, nil)
}
