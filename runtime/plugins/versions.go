package plugins

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sennit/sennit/internal/store"
)

// plugin is what outlives the versions of one name. Whichever of the folder and Put uses a name first keeps it.
type plugin struct {
	name string
	// store is nil if the set gives none.
	store store.Store
	// uploads is nil for a plugin of the folder.
	uploads *uploads
	// versions counts those that have not been freed.
	versions atomic.Int32
}

// holders counts the holders of something that the last of them frees.
type holders struct{ atomic.Int64 }

// join adds a holder, unless the last one has let go.
func (h *holders) join() bool {
	for {
		count := h.Load()
		if count == 0 || h.CompareAndSwap(count, count+1) {
			return count != 0
		}
	}
}

// current returns a plugin's version in use, or nil.
func (s *Set) current(name string) *version {
	found, _ := s.byName.Load(name)
	v, _ := found.(*version)
	return v
}

// holdOne keeps a plugin's current version from being freed until it is released. It returns nil if there is none, or
// the set is closed.
func (s *Set) holdOne(name string) *version {
	for !s.isClosed() {
		if v := s.current(name); v == nil || v.holders.join() {
			return v
		}
	}
	return nil
}

// release frees a version when its last holder lets go, so a reload never waits for a call.
func (s *Set) release(v *version) {
	if v.holders.Add(-1) == 0 {
		s.free(v)
	}
}

func (s *Set) free(v *version) {
	defer s.alive.Done()
	defer v.plugin.versions.Add(-1)
	switch err := v.pool.Close(); {
	case err == nil:
	case v.own.upload != nil && !s.isClosed(): // it is no concern of the next Reload
		v.onError(err)
	default:
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.failures = append(s.failures, err)
	}
}

// lineup holds all the versions that were in use at one time. It is made when a call first wants them all, so that
// neither such a call nor a Put has to touch each version.
type lineup struct {
	set      *Set
	versions []*version
	// holders counts the set, until its versions change, and each running call.
	holders holders
}

// hold is holdOne for all the plugins. It returns nil if the set is closed.
func (s *Set) hold() *lineup {
	for !s.isClosed() {
		if l := s.lineup.Load(); l == nil {
			s.makeLineup()
		} else if l.holders.join() {
			return l
		}
	}
	return nil
}

func (s *Set) makeLineup() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.lineup.Load() != nil {
		return
	}
	l := &lineup{set: s, versions: slices.Clone(s.ordered)}
	l.holders.Store(1)
	for _, v := range l.versions {
		v.holders.Add(1)
	}
	s.lineup.Store(l)
}

func (l *lineup) release() {
	if l.holders.Add(-1) > 0 {
		return
	}
	for _, v := range l.versions {
		l.set.release(v)
	}
}

// rearrange changes the versions in use. plan, which may be nil, runs first and may call compare. change runs under the
// mutex, and gives the versions that it has taken out of use. It queues its events too, so that no event about a new
// version comes before the one for its load. Versions are freed outside the locks, since that can wait for a timer.
func (s *Set) rearrange(plan func(), change func() (retired []*version)) {
	var retired []*version
	var outdated *lineup
	func() {
		s.arranging.Lock()
		defer s.arranging.Unlock()
		if plan != nil {
			plan()
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		outdated = s.lineup.Swap(nil)
		retired = change()
	}()
	if outdated != nil {
		outdated.release()
	}
	for _, v := range retired {
		s.release(v)
	}
}

// compare gives the calling order. The caller must hold arranging.
func (s *Set) compare(a, b *version) (order int) {
	if s.config.Order != nil {
		runHandler(func() { order = s.config.Order(a.trackedInfo(), b.trackedInfo()) })
	}
	return cmp.Or(order, strings.Compare(a.name, b.name))
}

func (v *version) trackedInfo() Info {
	info := v.info
	info.FS = &trackedFiles{ownFiles: v.own, snapshot: v.files}
	return info
}
