// Package store is the module store, which keeps one plugin's data.
//
//   - module.go declares the module over a Session, and session.go holds back what a load writes.
//   - memory.go keeps values in memory; hosted.go keeps them as JSON in the host's own storage.
//
// A value is what bindings.Data describes, and nil stands for none. A value is never changed once it is kept.
package store

import (
	"context"
	"fmt"
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Name is the module's name.
const Name = "store"

// Store is where one plugin's values are kept. Any goroutine may use it.
type Store interface {
	// maxBytes is the store's limit. What a conversion counts for a value is at most expansion times what the store does.
	maxBytes() int
	expansion() int
	get(c caller, key string) (any, error)
	// set takes ownership of the value.
	set(c caller, key string, value any) error
	add(c caller, key string, number float64) (total float64, err error)

	// hold checks a value that a session is to write later, and returns it as get would then give it. cost is what
	// the write counts for against room.
	hold(c caller, key string, value any) (_ any, cost int, _ error)
	// checkRoom refuses a write of the given cost, if a session's other writes leave no room for it.
	checkRoom(key string, cost, others int) error
	// apply makes all of a session's writes, or none.
	apply(c caller, writes []*write) error
}

// caller is the part of bindings.Instance that a store needs.
type caller interface {
	Context() context.Context
	Reserve(count, size int) error
}

// Module declares the module. It is for one VM, unless the session is Direct.
func (s *Session) Module() b.Module {
	key := b.String.Arg("key")
	module := b.NewModule(Name, "Plain data of this plugin's own, which outlives reloads and restarts. "+
		"Under the command it lasts for one run.",
		b.Func2("get", "Gives a copy of the value under key, or no answer.", s.get, b.Caller, key, b.Optional(b.Data)).
			Example(`"visits"`),
		b.Func3("set", "Keeps a copy of value under key. Setting nil or null removes the key.",
			s.set, b.Caller, key, b.Data.Arg("value"), b.Nothing).Example(`"user", {"name": "Ada"}`),
		b.Func2("delete", "Removes key, if it is there.", s.delete, b.Caller, key, b.Nothing).Example(`"user"`),
		b.Func3("add", "Adds to the number under key, which starts at 0, in one step. Gives the new total.",
			s.add, b.Caller, key, b.Float.Arg("number"), b.Float).Example(`"visits", 1`),
	)
	bridge.ModuleRef(module).Module().Function("set").Bound = bound(s.store.maxBytes(), s.store.expansion())
	return module
}

// ForCommand returns the module over an empty store in memory, so that a plugin's author can run it alone. The store
// has a limit, since it lies outside the worker that bounds a sandboxed script's memory.
func ForCommand() b.Module { return Direct(InMemory(64 << 20)).Module() }

// bound stops the copying of a value that cannot fit. A value that refers to its parts many times over is small in the
// script, but its copy can be exponentially larger.
func bound(limit, ratio int) *bridge.Bound {
	const slack = 1 << 20 // lets a value that is only somewhat too large be measured, for the message
	return &bridge.Bound{
		Bytes:   min(limit, math.MaxInt/(2*ratio))*ratio + slack,
		Refusal: fmt.Sprintf("it takes more than the store's %d bytes; keep less, or the host can raise StoreBytes", limit),
	}
}

// sum adds a number to the value under key.
func sum(key string, value any, number float64) (float64, error) {
	before, isNumber := value.(float64)
	if value != nil && !isNumber {
		return 0, fault.New(fault.Argument, "the value under %s is not a number; `set` or `delete` it first",
			fault.Quote(key))
	}
	total := before + number
	if math.IsNaN(total) || math.IsInf(total, 0) {
		return 0, fault.New(fault.Number, "adding %v to the %v under %s gives no finite total",
			number, before, fault.Quote(key))
	}
	return total, nil
}
