package bounds

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// A script can tell how often, and when, a length is read: it may be a getter, a trap or an object with valueOf. So a
// wrapper never reads a length in the ordinary way. It either peeks at the stored value, or intercepts the built-in
// function's own read.

// maxLength is the greatest length that the language allows.
const maxLength = 1<<53 - 1

// toLength is the language's ToLength. A missing property gives 0.
func toLength(value goja.Value) float64 {
	if value == nil {
		return 0
	}
	return min(max(whole(value), 0), maxLength)
}

// peekLength finds a value's length without running script code. If script code could give another answer, certain is
// false, and the length is that of a proxy's target or a typed array, or else 0.
func peekLength(value goja.Value) (length float64, certain bool) {
	switch value := value.(type) {
	case goja.String:
		return float64(value.Length()), true
	case *goja.Object:
		target := behindProxies(value)
		if target == nil {
			return 0, false
		}
		if count, ok := private.TypedLength(target); ok {
			return float64(count), false
		}
		held, ok := private.PeekLength(target)
		if !ok || !isNullish(held) && !goja.IsNumber(held) && !goja.IsString(held) {
			return 0, false
		}
		return toLength(held), target == value
	}
	return 0, true
}

// lengthOf is peekLength for callers that need only an estimate.
func lengthOf(value goja.Value) float64 {
	length, _ := peekLength(value)
	return length
}

// behindProxies follows a chain of proxies to its last target. It returns nil if one of them has been revoked.
func behindProxies(object *goja.Object) *goja.Object {
	for object != nil {
		target, isProxy := private.TargetOf(object)
		if !isProxy {
			break
		}
		object = target
	}
	return object
}

// isArray is Array.isArray, except that it is false for a revoked proxy.
func isArray(value goja.Value) bool {
	object, _ := value.(*goja.Object)
	object = behindProxies(object)
	return object != nil && object.ClassName() == "Array"
}

// lengthCheck throws if a call would do too much for a list of that length. It returns the call, in which it may have
// converted arguments to numbers.
type lengthCheck func(g *Guard, call goja.FunctionCall, length float64) goja.FunctionCall

// callWithLengthCheck calls a function whose first use of list is to read its length, and has check see that length.
func (g *Guard) callWithLengthCheck(list goja.Value, check lengthCheck, stock native, call goja.FunctionCall) goja.Value {
	if length, certain := peekLength(list); certain {
		return stock(check(g, call, length))
	}
	return g.interceptLength(list.(*goja.Object), check, stock, call)
}

// interceptLength makes list behave as a proxy until the stock function has read its length, or found its iterator. The
// proxy does the real read once, runs check on the result, and turns list back into itself.
func (g *Guard) interceptLength(list *goja.Object, check lengthCheck, stock native, call goja.FunctionCall) goja.Value {
	call.Arguments = slices.Clone(call.Arguments)
	var standIn *goja.Object
	exchanged := false
	exchange := func(want bool) {
		if exchanged != want {
			exchanged = want
			private.Exchange(list, standIn)
		}
	}
	standIn = g.vm.ToValue(g.vm.NewProxy(g.vm.NewObject(), &goja.ProxyTrapConfig{
		GetSym: func(_ *goja.Object, symbol *goja.Symbol, _ goja.Value) goja.Value {
			exchange(false)
			value := realm.OrUndefined(list.GetSymbol(symbol))
			exchange(isNullish(value))
			return value
		},
		Get: func(_ *goja.Object, name string, _ goja.Value) goja.Value {
			exchange(false)
			if name != "length" {
				return realm.OrUndefined(list.Get(name))
			}
			length := toLength(list.Get(name))
			copy(call.Arguments, check(g, call, length).Arguments)
			return g.vm.ToValue(length)
		},
	})).(*goja.Object)
	exchange(true)
	defer exchange(false)
	return stock(call)
}
