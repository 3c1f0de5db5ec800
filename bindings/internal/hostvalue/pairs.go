// Package hostvalue holds the type behind bindings.Pairs. A type's package path is
// part of its identity, so this one stays where it was released.
package hostvalue

import "github.com/sennit/sennit/internal/hostvalue"

// Pairs is a map that keeps its order.
type Pairs struct {
	Keys   []string
	Values []any
}

func init() { hostvalue.DeclarePairs[Pairs]() }
