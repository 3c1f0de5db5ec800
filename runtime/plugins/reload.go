package plugins

import (
	"context"
	"errors"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// Reload loads the plugins whose content, or that of a helper they use, has changed,
// and drops those that are gone. The rest keep their state, and running calls finish
// on the old version. A plugin that fails to load keeps its last good version, and
// the error says why. So does one that had hooks and now has none; to turn a plugin
// off, remove its file or folder. Plugins that failed or were skipped are tried again.
// Those from Put are left alone.
func (s *Set) Reload(ctx context.Context) error {
	return s.whileLoading(ctx, func(ctx context.Context) error {
		scan, err := s.scanFolder()
		if err != nil {
			return err
		}
		return s.update(ctx, scan, true)
	})
}

// whileLoading runs work while nothing else loads from the folder.
func (s *Set) whileLoading(ctx context.Context, work func(context.Context) error) error {
	defer s.events.deliver()
	select {
	case s.loading <- struct{}{}:
		defer func() { <-s.loading }()
	case <-ctx.Done():
		return script.Stopped(ctx)
	}
	return s.untilClosed(ctx, work)
}

// untilClosed runs work under a context that Close ends.
func (s *Set) untilClosed(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	if s.isClosed() {
		return script.AsError(errClosed)
	}
	err := work(ctx)
	if err != nil && s.isClosed() {
		return errors.Join(script.AsError(errClosed), err)
	}
	return err
}

func (s *Set) engineFor(name string) script.Engine {
	for _, engine := range s.config.Engines {
		if slices.Contains(engine.Extensions(), strings.ToLower(path.Ext(name))) {
			return engine
		}
	}
	return nil
}

// update loads what has changed in the folder. Without retry, it leaves alone what failed before and has not changed
// since.
func (s *Set) update(ctx context.Context, scan *folderScan, retry bool) error {
	next, rejected := map[string]*version{}, map[string]*version{}
	var loads []*load
	for _, found := range scan.plugins {
		name, last := found.name, s.inFolder[found.name]
		var changed map[fileID]*content
		if last != nil {
			next[name], changed = last, last.files.changes(scan)
		}
		switch failed := s.rejected[name]; {
		case last != nil && len(changed) == 0:
		case failed != nil && !retry && len(failed.files.changes(scan)) == 0:
			rejected[name] = failed
		default:
			l := s.newLoad(s.folderPlugin(name), found, last)
			l.changed, l.files.scanned = changed, scan.files
			loads = append(loads, l)
		}
	}
	runLoads(ctx, loads)
	var errs []error
	var events []Event
	for _, l := range loads {
		l.files.forgetScan()
		if l.skipped {
			delete(next, l.name)
		} else {
			errs, events = append(errs, l.err), append(events, l.event())
		}
		if l.pool != nil {
			next[l.name] = l.version
		} else if ctx.Err() == nil {
			rejected[l.name] = l.version
		}
	}
	s.swapFolder(scan, next, events)
	s.rejected = rejected
	return errors.Join(append(errs, s.takeFailures())...)
}

// folderPlugin claims a name for the folder, unless Put has it.
func (s *Set) folderPlugin(name string) *plugin {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.plugins[name] == nil {
		s.plugins[name] = &plugin{name: name, store: s.config.newStore(name)}
	}
	return s.plugins[name]
}

// Loads that compute should not share a processor, since each has a deadline. But one that loops or waits must not hold
// up the rest, so another joins in whenever none has ended for loadPatience, up to maxLoads.
const (
	loadPatience = 10 * time.Millisecond
	maxLoads     = 64
)

// runLoads prepares the loads in order, on this goroutine, and runs them in parallel.
func runLoads(ctx context.Context, loads []*load) {
	ended, running, processors := make(chan struct{}, len(loads)), 0, runtime.GOMAXPROCS(0)
	for _, l := range loads {
		var impatient <-chan time.Time
		if running < max(maxLoads, processors) {
			impatient = time.After(loadPatience)
		}
		for waiting := true; waiting && running >= processors; {
			select {
			case <-ended:
				running--
				impatient = time.After(loadPatience)
			case <-impatient:
				waiting = false
			}
		}
		if !l.prepare(ctx) {
			continue
		}
		running++
		go func() {
			defer func() { ended <- struct{}{} }()
			l.run(ctx)
		}()
	}
	for range running {
		<-ended
	}
}

// swapFolder puts the folder's next versions in use, and forgets the plugins that the scan has not found.
func (s *Set) swapFolder(scan *folderScan, next map[string]*version, events []Event) {
	present := map[string]bool{}
	for _, found := range scan.plugins {
		present[found.name] = true
	}
	var ordered []*version
	s.rearrange(func() {
		ordered = slices.DeleteFunc(slices.Clone(s.ordered), func(v *version) bool { return v.own.upload == nil })
		ordered = slices.AppendSeq(ordered, maps.Values(next))
		slices.SortFunc(ordered, func(a, b *version) int { return strings.Compare(a.name, b.name) })
		slices.SortStableFunc(ordered, s.compare)
	}, func() (retired []*version) {
		for name, v := range next {
			s.byName.Store(name, v)
		}
		for _, v := range s.ordered {
			if v.own.upload != nil || next[v.name] == v {
				continue
			}
			if retired = append(retired, v); next[v.name] == nil {
				s.byName.Delete(v.name)
				events = append(events, Event{s, v.name, Removed, nil})
			}
		}
		maps.DeleteFunc(s.plugins, func(name string, p *plugin) bool { return p.uploads == nil && !present[name] })
		s.ordered, s.inFolder = ordered, next
		s.events.add(events...)
		return retired
	})
}
