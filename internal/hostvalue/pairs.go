package hostvalue

import "reflect"

// pairs is a map that keeps its order.
type pairs struct {
	Keys   []string
	Values []any
}

// publicPairs converts to and from bindings.Pairs, which this package cannot import.
var publicPairs struct {
	reflect.Type
	make func(pairs) any
	open func(any) (pairs, bool)
}

// DeclarePairs names the type that stands for an ordered map in hosts' code.
func DeclarePairs[P ~struct {
	Keys   []string
	Values []any
}]() {
	publicPairs.Type = reflect.TypeFor[P]()
	publicPairs.make = func(p pairs) any { return P(p) }
	publicPairs.open = func(x any) (pairs, bool) {
		p, ok := x.(P)
		return pairs(p), ok
	}
}
