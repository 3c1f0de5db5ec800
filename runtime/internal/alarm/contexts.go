package alarm

import (
	"context"
	"time"
)

// Within returns a context that has the values of own, and ends when own or outer does.
// Call finish when the work under it is over.
func Within(outer, own context.Context) (_ context.Context, finish func()) {
	joined, cancel := context.WithCancel(own)
	at, bounded := outer.Deadline()
	stopWatching := context.AfterFunc(outer, func() {
		if !bounded || time.Now().Before(at) { // a deadline ends both, and keeps its own error
			cancel()
		}
	})
	if !bounded {
		return joined, func() { stopWatching(); cancel() }
	}
	deadline := &Deadline{Context: joined, at: at, Owner: outer.Value(ownerKey{})}
	return deadline, func() { stopWatching(); deadline.Finish(); cancel() }
}

// ownerKey finds the Owner of the nearest Deadline that has one.
type ownerKey struct{}

// WithoutValues returns a context that ends with ctx, and hides all that its caller put in it.
func WithoutValues(ctx context.Context) context.Context { return withoutValues{ctx} }

type withoutValues struct{ context.Context }

func (w withoutValues) Value(key any) any {
	switch key.(type) {
	case ownedBy, ownerKey:
		return w.Context.Value(key)
	}
	return nil
}
