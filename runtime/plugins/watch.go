package plugins

import (
	"context"
	"maps"
	"time"
)

// DefaultInterval is how often Watch polls when it is given no interval.
const DefaultInterval = 500 * time.Millisecond

// emptyFileDelay is the least time that Watch waits before it accepts an empty or missing file. Saving a file
// first empties it or moves it away, and a busy disk can prolong that state.
const emptyFileDelay = time.Second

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
		// A ticker would not do, since its ticks come close together after a slow scan.
		select {
		case <-ctx.Done():
			return
		case <-s.open.Done():
			return
		case <-time.After(interval):
		}
		if err := s.whileLoading(ctx, w.check); err != nil && report != nil && ctx.Err() == nil && !s.isClosed() {
			report(err)
		}
	}
}

type watcher struct {
	set *Set
	// edits are the differences that the last scan found, and since is when they first looked like that.
	edits   map[fileID]*content
	since   time.Time
	handled bool
}

func (w *watcher) check(ctx context.Context) error {
	scan, err := w.set.scanFolder()
	edits := map[fileID]*content{{}: {err: err}}
	if err == nil {
		edits = w.set.edits(scan)
	}
	if !maps.EqualFunc(edits, w.edits, (*content).equal) {
		w.edits, w.since, w.handled = edits, time.Now(), false
		return nil
	}
	if len(edits) == 0 || w.handled || hasEmptyFile(edits) && time.Since(w.since) < emptyFileDelay {
		return nil
	}
	w.handled = true
	if err != nil {
		return err
	}
	err = w.set.update(ctx, scan, false)
	w.edits = w.set.edits(scan)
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

// edits returns the differences between a scan and the versions last tried.
func (s *Set) edits(scan *folderScan) map[fileID]*content {
	tried := map[string]*version{}
	maps.Copy(tried, s.inFolder)
	maps.Copy(tried, s.rejected)
	edits := map[fileID]*content{}
	for _, v := range tried {
		maps.Copy(edits, v.files.changes(scan))
	}
	for _, found := range scan.plugins {
		if tried[found.name] == nil {
			entry := fileID{found.own, found.entries[0]}
			edits[entry] = scan.read(entry)
		}
	}
	return edits
}
