package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// joinInLocale replaces toLocaleString of arrays, since goja's keeps its arguments from the elements. It follows
// https://tc39.es/ecma402/#sup-array.prototype.tolocalestring.
func (g *Guard) joinInLocale(_ native, call goja.FunctionCall) goja.Value {
	return g.joinAs(call.This, goja.Undefined(), func(item goja.Value) goja.String {
		method := realm.AsNative(realm.OrUndefined(item.ToObject(g.vm).Get("toLocaleString")))
		if method == nil {
			panic(g.vm.NewTypeError("the toLocaleString of an element is not a function"))
		}
		return g.text(method(goja.FunctionCall{This: item, Arguments: []goja.Value{call.Argument(0), call.Argument(1)}}))
	})
}

func (g *Guard) joinNumbersInLocale(stock native, call goja.FunctionCall) goja.Value {
	if length, _ := private.TypedLength(call.This); length == 0 || g.isDetached(call.This) {
		return stock(call) // which refuses what is not a typed array
	}
	return g.joinInLocale(stock, call)
}

// repairWithoutLimits installs at once the repairs that a VM with limits gets with each group of wrappers.
func (g *Guard) repairWithoutLimits() {
	g.repairDates()
	g.repairNumbers()
	g.Locales.Numbers(g.prototype("BigInt"))
	g.Locales.Strings(g.prototype("String"))
	g.wrap(g.prototype("Array"), (*Guard).joinInLocale, "toLocaleString")
	g.wrap(g.prototype("Uint8Array").Prototype(), (*Guard).joinNumbersInLocale, "toLocaleString")
}
