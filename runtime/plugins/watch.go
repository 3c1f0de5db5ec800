package plugins

import (
	"context"
	"maps"
	"time"
)

// DefaultInterval is how often Watch looks when it is given no interval.
const DefaultInterval = 500 * time.Millisecond

// emptyPatience is the least that Watch waits before it believes an empty or missing
// file: a save first empties the file or moves it away, and a busy disk can keep it so.
const emptyPatience = time.Second

// Watch reloads plugins as their files change, until ctx ends or the set is closed.
// It blocks, so run it in a goroutine. So that a half-saved file is not loaded, an edit
// must stay the same for an interval, and an empty or missing file for a second as
// well. report, if not nil, is given each failure once.
func (s *Set) Watch(ctx context.Context, interval time.Duration, report func(error)) {
	if interval <= 0 {
		interval = DefaultInterval
	}
	w := watcher{set: s}
	for {
		// Not a ticker, whose ticks come close together after a slow look.
		select {
		case <-ctx.Done():
			return
		case <-s.open.Done():
			return
		case <-time.After(interval):
		}
		if err := s.inTurn(ctx, w.check); err != nil && report != nil && ctx.Err() == nil && !s.isClosed() {
			report(err)
		}
	}
}

type watcher struct {
	set *Set
	// edits have been the same at each look since.
	edits   map[fileID]*content
	since   time.Time
	handled bool
}

func (w *watcher) check(ctx context.Context) error {
	look, err := w.set.survey()
	edits := map[fileID]*content{{}: {err: err}}
	if err == nil {
		edits = w.set.edits(look)
	}
	if !maps.EqualFunc(edits, w.edits, (*content).equal) {
		w.edits, w.since, w.handled = edits, time.Now(), false
		return nil
	}
	if len(edits) == 0 || w.handled || hasEmptyFile(edits) && time.Since(w.since) < emptyPatience {
		return nil
	}
	if w.handled = true; err != nil {
		return err
	}
	err = w.set.update(ctx, look, false)
	w.edits = w.set.edits(look)
	return err
}

func hasEmptyFile(files map[fileID]*content) bool {
	for _, file := range files {
		if len(file.data) == 0 {
			return true
		}
	}
	return false
}

// edits gives what differs between look and the versions last tried.
func (s *Set) edits(look *survey) map[fileID]*content {
	tried := map[string]*version{}
	for _, v := range s.current {
		tried[v.name] = v
	}
	maps.Copy(tried, s.rejected)
	edits := map[fileID]*content{}
	for _, v := range tried {
		maps.Copy(edits, v.files.changes(look))
	}
	for _, found := range look.plugins {
		if tried[found.name] == nil {
			entry := fileID{found.own, found.entries[0]}
			edits[entry] = look.read(entry)
		}
	}
	return edits
}
