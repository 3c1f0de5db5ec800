package plugins

import (
	"context"
	"maps"
	"time"
)

// DefaultInterval is how often Watch looks when it is given no interval.
const DefaultInterval = 500 * time.Millisecond

// Watch reloads plugins as their files change, until ctx ends or the set is closed.
// It blocks, so run it in a goroutine. An edit is loaded once it has stayed the same
// for an interval, so that a half-saved file is not. report, if not nil, is given
// each failure once.
func (s *Set) Watch(ctx context.Context, interval time.Duration, report func(error)) {
	if interval <= 0 {
		interval = DefaultInterval
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var previous, handled map[string]digest
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.open.Done():
			return
		case <-ticker.C:
		}
		edits := s.edits()
		if settled := maps.Equal(edits, previous); settled && len(edits) == 0 {
			handled = nil
		} else if settled && !maps.Equal(edits, handled) {
			handled = edits
			if err := s.reload(ctx, false); err != nil && report != nil && ctx.Err() == nil && !s.isClosed() {
				report(err)
			}
		}
		previous = edits
	}
}

// edits gives what differs between the folder and the versions last tried.
func (s *Set) edits() map[string]digest {
	s.loading <- struct{}{}
	defer func() { <-s.loading }()
	names, err := s.list()
	if err != nil {
		return map[string]digest{".": {}}
	}
	tried := map[string]*version{}
	for _, v := range s.current {
		tried[v.name] = v
	}
	maps.Copy(tried, s.broken)
	edits := map[string]digest{}
	for _, v := range tried {
		maps.Copy(edits, v.files.changes())
	}
	for _, name := range names {
		if tried[name] == nil {
			edits[name] = readFile(s.dir, name).digest()
		}
	}
	return edits
}
