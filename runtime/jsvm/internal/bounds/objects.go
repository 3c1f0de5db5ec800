package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/jslayout"
)

func (g *guard) boundObjects() {
	object := g.global("Object")
	g.wrap(object, (*guard).listKeys, "keys", "values", "entries", "getOwnPropertyNames", "getOwnPropertyDescriptors")
	g.wrap(g.global("Reflect"), (*guard).listKeys, "ownKeys")
	g.wrap(g.global("Reflect"), listAt(1), "construct")
	g.wrap(g.global("Reflect"), listAt(2), "apply")
	g.wrap(object, (*guard).assign, "assign")
	g.wrap(object, listAt(0), "groupBy")
}

// impliedKeys counts the keys of a string or a typed array, which take far more room as a list than in it.
func impliedKeys(value goja.Value) float64 {
	if object, ok := value.(*goja.Object); ok && !jslayout.HasEveryIndex(object) {
		return 0
	}
	return lengthOf(value)
}

func (g *guard) listKeys(stock native, call goja.FunctionCall) goja.Value {
	g.reserve(impliedKeys(call.Argument(0)) * slotSize)
	return g.checked(stock(call))
}

func (g *guard) assign(stock native, call goja.FunctionCall) goja.Value {
	for i := 1; i < len(call.Arguments); i++ {
		g.reserve(impliedKeys(call.Arguments[i]) * slotSize)
	}
	return stock(call)
}
