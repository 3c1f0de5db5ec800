package store

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"sync"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
)

// These are the bytes charged for a key, and for each value or item, besides its text. They limit a store of
// many small values.
const (
	keyOverhead   = 32
	valueOverhead = 16
)

type memory struct {
	limit int

	mutex   sync.Mutex
	entries map[string]entry
	used    int
}

// entry is zero for no value. Its size includes the key's.
type entry struct {
	value any
	size  int
}

func newEntry(key string, value any) entry {
	if value == nil {
		return entry{}
	}
	return entry{value, keyOverhead + len(key) + sizeOf(value)}
}

// InMemory returns an empty store, which holds up to limit bytes in all.
func InMemory(limit int) Store { return &memory{limit: limit} }

func (m *memory) maxBytes() int { return m.limit }

// expansion is greatest for a list of empty lists.
func (*memory) expansion() int { return 5 }

func (m *memory) get(_ caller, key string) (any, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.entries[key].value, nil
}

func (m *memory) set(_ caller, key string, value any) error {
	e := newEntry(key, detach(value))
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.putIfItFits(key, e)
}

func (m *memory) add(_ caller, key string, number float64) (float64, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	total, err := sum(key, m.entries[key].value, number)
	if err != nil {
		return 0, err
	}
	return total, m.putIfItFits(key, newEntry(key, total))
}

// hold gives as the cost what the store would grow by.
func (m *memory) hold(_ caller, key string, value any) (any, int, error) {
	e := newEntry(key, detach(value))
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return e.value, e.size - m.entries[key].size, nil
}

func (m *memory) checkRoom(key string, cost, others int) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.checkFit(key, m.entries[key].size+cost, others)
}

func (m *memory) apply(_ caller, writes []*write) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	entries, growth := make([]entry, len(writes)), 0
	for i, w := range writes {
		before := m.entries[w.key]
		value, err := w.result(before.value)
		if err != nil {
			return err
		}
		entries[i] = newEntry(w.key, value)
		growth += entries[i].size - before.size
	}
	if growth > m.limit-m.used {
		return fault.New(fault.Limit, "what the plugin wrote as it loaded takes %d bytes, and %s", growth,
			m.describeRoom(m.limit-m.used))
	}
	for i, w := range writes {
		m.put(w.key, entries[i])
	}
	return nil
}

// The caller of each method below must hold the mutex.

func (m *memory) putIfItFits(key string, e entry) error {
	err := m.checkFit(key, e.size, 0)
	if err == nil {
		m.put(key, e)
	}
	return err
}

// checkFit refuses an entry that is too large, once reserved bytes are set aside.
func (m *memory) checkFit(key string, size, reserved int) error {
	if left := m.limit - (m.used - m.entries[key].size) - reserved; size > max(left, 0) {
		return fault.New(fault.Limit, "%s takes %d bytes, and %s", fault.Quote(key), size, m.describeRoom(left))
	}
	return nil
}

func (m *memory) describeRoom(left int) string {
	return fmt.Sprintf("the store has %d of its %d left; keep less or `delete` other keys, or the host can raise "+
		"StoreBytes", max(left, 0), m.limit)
}

func (m *memory) put(key string, e entry) {
	m.used += e.size - m.entries[key].size
	if e.value == nil {
		delete(m.entries, key)
		return
	}
	if m.entries == nil {
		m.entries = map[string]entry{}
	}
	m.entries[strings.Clone(key)] = e
}

func sizeOf(value any) int {
	size := valueOverhead
	switch value := value.(type) {
	case nil, bool, float64:
	case string:
		size += len(value)
	case *big.Int:
		size += value.BitLen() / 8
	case []any:
		for _, item := range value {
			size += sizeOf(item)
		}
	case b.Pairs:
		for i, key := range value.Keys {
			size += valueOverhead + len(key) + sizeOf(value.Values[i])
		}
	default:
		if numbers := reflect.ValueOf(value); numbers.Kind() == reflect.Slice {
			size += numbers.Len() * int(numbers.Type().Elem().Size())
		}
	}
	return size
}

// detach gives a value's strings memory of their own: a short piece of a script's string would otherwise keep the
// whole alive.
func detach(value any) any {
	switch value := value.(type) {
	case string:
		return strings.Clone(value)
	case []any:
		for i, item := range value {
			value[i] = detach(item)
		}
	case b.Pairs:
		for i, key := range value.Keys {
			value.Keys[i], value.Values[i] = strings.Clone(key), detach(value.Values[i])
		}
	}
	return value
}
