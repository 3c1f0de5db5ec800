package plugins

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// These are the bytes charged for a key, and for each value or item, besides its text. They limit a store of
// many small values.
const (
	keyOverhead   = 32
	valueOverhead = 16
)

// store is one plugin's data. A value is never changed once it is kept, so it can be read outside the lock.
type store struct {
	limit int

	mutex   sync.Mutex
	entries map[string]storeEntry
	used    int
}

type storeEntry struct {
	value any
	size  int
}

// newStoreModule declares the module over one plugin's store, which may be nil if no function is called.
func newStoreModule(s *store) b.Module {
	key := b.String.Arg("key")
	module := b.NewModule("store", "Plain data of this plugin's own, which outlives reloads and restarts.",
		b.Func1("get", "Gives a copy of the value under key, or no answer.", s.get, key, b.Optional(b.Data)),
		b.Func2("set", "Keeps a copy of value under key. Setting nil or null removes the key.",
			s.set, key, b.Data.Arg("value"), b.Nothing),
		b.Func1("delete", "Removes key, if it is there.", s.delete, key, b.Nothing),
		b.Func2("add", "Adds to the number under key, which starts at 0, in one step. Gives the new total.",
			s.add, key, b.Float.Arg("number"), b.Float),
	)
	if s != nil {
		bridge.ModuleRef(module).Module().Function("set").Bound = s.bound()
	}
	return module
}

// bound stops the copying of a value that cannot fit. A value that refers to its parts many times over is small in the
// script, but its copy can be exponentially larger.
func (s *store) bound() *bridge.Bound {
	// A conversion counts up to this many times what the store does, for a list of empty lists. The slack lets a
	// value that is only somewhat too large be measured, for the message.
	const ratio, slack = 5, 1 << 20
	return &bridge.Bound{
		Bytes: min(s.limit, math.MaxInt/(2*ratio))*ratio + slack,
		Refusal: fmt.Sprintf("it takes more than the store's %d bytes; keep less, or the host can raise StoreBytes",
			s.limit),
	}
}

func (s *store) get(key string) (*any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry, ok := s.entries[key]
	if !ok {
		return nil, nil
	}
	return &entry.value, nil
}

func (s *store) set(key string, value any) (b.None, error) {
	if value == nil {
		return s.delete(key)
	}
	value, size := detach(value)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return b.None{}, s.put(key, value, size)
}

func (s *store) delete(key string) (b.None, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.used -= s.entries[key].size
	delete(s.entries, key)
	return b.None{}, nil
}

func (s *store) add(key string, number float64) (float64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry, found := s.entries[key]
	before, isNumber := entry.value.(float64)
	if found && !isNumber {
		return 0, fault.New(fault.Argument, "the value under %s is not a number; `set` or `delete` it first",
			fault.Quote(key))
	}
	total := before + number
	if math.IsNaN(total) || math.IsInf(total, 0) {
		return 0, fault.New(fault.Number, "adding %v to the %v under %s gives no finite total",
			number, before, fault.Quote(key))
	}
	return total, s.put(key, total, valueOverhead)
}

// put stores a value, or changes nothing if it does not fit. The caller must hold the lock.
func (s *store) put(key string, value any, size int) error {
	size += keyOverhead + len(key)
	others := s.used - s.entries[key].size
	if size > s.limit-others {
		return fault.New(fault.Limit, "%s takes %d bytes, and the store has %d of its %d left; "+
			"keep less or `delete` other keys, or the host can raise StoreBytes",
			fault.Quote(key), size, s.limit-others, s.limit)
	}
	s.entries[strings.Clone(key)] = storeEntry{value, size}
	s.used = others + size
	return nil
}

// detach measures a value of bindings.Data, and gives its strings memory of their own: a short
// piece of a script's string would otherwise keep the whole alive.
func detach(value any) (detached any, size int) {
	size = valueOverhead
	switch value := value.(type) {
	case nil, bool, float64:
	case string:
		return strings.Clone(value), size + len(value)
	case *big.Int:
		size += value.BitLen() / 8
	case []any:
		size += detachItems(value)
	case b.Pairs:
		for i, key := range value.Keys {
			value.Keys[i] = strings.Clone(key)
			size += valueOverhead + len(key)
		}
		size += detachItems(value.Values)
	default:
		if numbers := reflect.ValueOf(value); numbers.Kind() == reflect.Slice {
			size += numbers.Len() * int(numbers.Type().Elem().Size())
		}
	}
	return value, size
}

func detachItems(items []any) (total int) {
	for i, item := range items {
		detached, size := detach(item)
		items[i] = detached
		total += size
	}
	return total
}
