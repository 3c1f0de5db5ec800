package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Session is one VM's use of a store. Until Commit its writes are held back, and only it sees them.
type Session struct {
	store Store
	// direct is set, under the mutex, once writes go straight to the store.
	direct atomic.Bool

	mutex  sync.Mutex
	writes map[string]*write
	// missing has the keys that the session has found to have no value.
	missing map[string]bool
	// cost is the sum of the writes' costs, and keyBytes is about what the two maps take.
	cost, keyBytes int
}

// maxHeldBytes bounds what a session holds back, unless its store allows more.
const maxHeldBytes = 16 << 20

// write is what a session is to do to one key.
type write struct {
	key string
	// A write either adds a number to whatever is there by then, or sets a value. One that adds and is a default sets
	// its value if nothing is there.
	adds   bool
	number float64
	value  any
	// isDefault marks a value for a key that the session had found missing. It gives way to one that another VM has
	// written since, so that a reload does not reset a counter which has just begun.
	isDefault bool
	cost      int
}

// result is the key's value after the write.
func (w *write) result(before any) (any, error) {
	switch {
	case w.isDefault && before == nil:
		return w.value, nil
	case w.adds:
		return sum(w.key, before, w.number)
	case w.isDefault:
		return before, nil
	}
	return w.value, nil
}

// Begin returns a session that holds its writes back.
func Begin(store Store) *Session { return &Session{store: store} }

// Direct returns a session that does not.
func Direct(store Store) *Session {
	s := Begin(store)
	s.direct.Store(true)
	return s
}

// Commit makes the writes that were held back, or none of them. If it succeeds, the session is direct from then on.
func (s *Session) Commit(ctx context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.writes) > 0 {
		byKey := func(x, y *write) int { return strings.Compare(x.key, y.key) }
		if err := s.store.apply(committer{ctx}, slices.SortedFunc(maps.Values(s.writes), byKey)); err != nil {
			return err
		}
	}
	s.writes, s.missing = nil, nil
	s.direct.Store(true)
	return nil
}

// committer is the caller for work that no script has asked for.
type committer struct{ ctx context.Context }

func (c committer) Context() context.Context { return c.ctx }

func (committer) Reserve(count, size int) error {
	return (&bridge.Instance{MaxBytes: bridge.DefaultMaxBytes}).Reserve(count, size)
}

// lockIfHolding takes the mutex, unless the session is direct.
func (s *Session) lockIfHolding() bool {
	if s.direct.Load() {
		return false
	}
	s.mutex.Lock()
	if s.direct.Load() {
		s.mutex.Unlock()
		return false
	}
	return true
}

func (s *Session) get(c *b.Instance, key string) (_ *any, err error) {
	var value any
	if s.lockIfHolding() {
		defer s.mutex.Unlock()
		value, err = s.view(c, key)
	} else {
		value, err = s.store.get(c, key)
	}
	if value == nil || err != nil {
		return nil, err
	}
	return &value, nil
}

func (s *Session) set(c *b.Instance, key string, value any) (b.None, error) {
	if !s.lockIfHolding() {
		return b.None{}, s.store.set(c, key, value)
	}
	defer s.mutex.Unlock()
	return b.None{}, s.hold(c, write{key: key, isDefault: s.missing[key] && value != nil}, value)
}

func (s *Session) delete(c *b.Instance, key string) (b.None, error) { return s.set(c, key, nil) }

func (s *Session) add(c *b.Instance, key string, number float64) (float64, error) {
	if !s.lockIfHolding() {
		return s.store.add(c, key, number)
	}
	defer s.mutex.Unlock()
	before, err := s.view(c, key)
	if err != nil {
		return 0, err
	}
	total, err := sum(key, before, number)
	if err != nil {
		return 0, err
	}
	next := write{key: key, adds: true}
	if earlier := s.writes[key]; earlier != nil {
		next = *earlier
		next.adds = earlier.adds || earlier.isDefault
	}
	next.number += number
	return total, s.hold(c, next, total)
}

// view gives a key's value as the session's writes would leave it. The caller must hold the mutex.
func (s *Session) view(c caller, key string) (any, error) {
	w := s.writes[key]
	if w != nil && !w.adds {
		return w.value, nil
	}
	value, err := s.store.get(c, key)
	switch {
	case err != nil:
		return nil, err
	case w != nil:
		return w.result(value)
	case value == nil && !s.missing[key] && s.keyBytes < maxHeldBytes/2:
		if s.missing == nil {
			s.missing = map[string]bool{}
		}
		s.missing[strings.Clone(key)] = true
		s.keyBytes += keyOverhead + len(key)
	}
	return value, nil
}

// hold keeps a write for Commit, in place of any earlier one to its key. The caller must hold the mutex.
func (s *Session) hold(c caller, w write, value any) (err error) {
	if w.value, w.cost, err = s.store.hold(c, w.key, value); err != nil {
		return err
	}
	others, keyBytes := s.cost, s.keyBytes
	if earlier := s.writes[w.key]; earlier != nil {
		others -= earlier.cost
	} else {
		keyBytes += keyOverhead + len(w.key)
	}
	if err := s.store.checkRoom(w.key, w.cost, others); err != nil {
		return err
	}
	if keyBytes-maxHeldBytes > s.store.maxBytes() { // deleting a missing key costs the store nothing
		return fault.New(fault.Limit, "the plugin changes too many keys as it loads; change them in a hook")
	}
	if s.writes == nil {
		s.writes = map[string]*write{}
	}
	w.key = strings.Clone(w.key)
	s.writes[w.key], s.cost, s.keyBytes = &w, others+w.cost, keyBytes
	return nil
}
