package plugins

import (
	"cmp"
	"context"

	"github.com/sennit/sennit/internal/store"
)

// Store is a host's own storage behind the module store. A value is JSON, or nil for none. Its methods are called from
// many goroutines at once, and must return when ctx ends. Only a script deletes a value; removing a plugin does not.
type Store interface {
	// Get returns the value under a plugin's key.
	Get(ctx context.Context, plugin, key string) ([]byte, error)
	// Update replaces that value, atomically, with what change returns for it. If change fails, it keeps the old value
	// and returns the error. It may call change more than once, as after a conflict between transactions.
	Update(ctx context.Context, plugin, key string, change func(old []byte) ([]byte, error)) error
}

// defaultValueBytes bounds one value in a Store if StoreBytes is zero.
const defaultValueBytes = 1 << 20

// newStore returns one plugin's store, or nil if the set gives none.
func (c *Config) newStore(plugin string) store.Store {
	switch {
	case c.Store != nil:
		return store.Hosted(c.Store, plugin, cmp.Or(c.StoreBytes, defaultValueBytes))
	case c.StoreBytes > 0:
		return store.InMemory(c.StoreBytes)
	}
	return nil
}
