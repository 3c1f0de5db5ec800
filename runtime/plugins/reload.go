package plugins

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sennit/sennit/runtime/script"
)

// Reload loads the plugins whose content, or that of a helper they use, has changed,
// and drops those that are gone. The rest keep their state, and running calls finish
// on the old version. A plugin that fails to load keeps its last good version, and
// the error says why. So does one that had hooks and now has none; to turn a plugin
// off, remove its file or folder. Plugins that failed or were skipped are tried again.
func (s *Set) Reload(ctx context.Context) error {
	return s.whileLoading(ctx, func(ctx context.Context) error {
		scan, err := s.scanFolder()
		if err != nil {
			return err
		}
		return s.update(ctx, scan, true)
	})
}

// whileLoading runs work while nothing else loads, under a context that Close ends.
func (s *Set) whileLoading(ctx context.Context, work func(context.Context) error) error {
	defer s.events.deliver()
	select {
	case s.loading <- struct{}{}:
		defer func() { <-s.loading }()
	case <-ctx.Done():
		return script.Stopped(ctx)
	}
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

// update loads what has changed. Without retry, it leaves alone what failed before and has not changed since.
func (s *Set) update(ctx context.Context, scan *folderScan, retry bool) error {
	var next []*version
	var errs []error
	var events []Event
	rejected, wanted := map[string]*version{}, map[string]bool{}
	for _, found := range scan.plugins {
		name, v := found.name, s.byName[found.name]
		if v == nil || len(v.files.changes(scan)) > 0 {
			fresh := s.rejected[name]
			if fresh == nil || retry || len(fresh.files.changes(scan)) > 0 {
				fresh = s.load(ctx, scan, found, v)
				errs = append(errs, fresh.err)
				if !fresh.skipped {
					events = append(events, Event{s, name, loadKind(fresh, v), fresh.err})
				}
			}
			if fresh.pool != nil {
				v = fresh
			} else if ctx.Err() == nil {
				rejected[name] = fresh
			}
			if fresh.skipped {
				continue
			}
		}
		wanted[name] = true
		if v != nil {
			v.holders.Add(1)
			next = append(next, v)
		}
	}
	for _, v := range s.current {
		if !wanted[v.name] {
			events = append(events, Event{s, v.name, Removed, nil})
		}
	}
	s.rejected = rejected
	maps.DeleteFunc(s.stores, func(name string, _ *store) bool { return !wanted[name] })
	s.sort(next)
	s.release(s.swap(next, events...)...)
	return errors.Join(append(errs, s.takeFailures())...)
}

func loadKind(fresh, last *version) Kind {
	switch {
	case fresh.err != nil:
		return Failed
	case last != nil:
		return Reloaded
	}
	return Loaded
}

// sort applies Config.Order to versions that are in name order.
func (s *Set) sort(versions []*version) {
	if s.config.Order == nil {
		return
	}
	tracked := func(v *version) Info {
		info := v.info
		info.FS = &trackedFiles{ownFiles: v.own, snapshot: v.files}
		return info
	}
	runHandler(func() {
		slices.SortStableFunc(versions, func(a, b *version) int { return s.config.Order(tracked(a), tracked(b)) })
	})
}
