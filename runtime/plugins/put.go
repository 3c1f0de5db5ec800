package plugins

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// maxNameBytes is what file systems allow for the name of a folder.
const maxNameBytes = 255

// maxOldVersions is how many replaced versions of one plugin may be finishing their calls. Each keeps a seat, so a tenant
// that uploads between slow calls could otherwise take all of MaxLive.
const maxOldVersions = 3

// uploads is the Puts of one name.
type uploads struct {
	// turn holds a token while one of them loads, so that each sees what the last has done.
	turn chan struct{}
	// running can cancel each Put that has not returned. The set's mutex guards it.
	running []*context.CancelCauseFunc
}

var errRemoved = fault.New(script.Canceled, "the plugin was removed while it loaded")

// Put adds or replaces one plugin, and touches no other. files is the plugin's folder, with an init.lua, index.js or
// index.ts at its top, whether or not Config.Folders is set. It is copied, and may have 4,096 files and folders, 16 MiB
// in all, and no links. The name is any that a folder could have, except one that a plugin of the set's folder has.
//
// If Put fails, the last version stays and the store is unchanged. That includes Configure's Skip, which errors.Is
// then finds. Running calls finish on the old version. Puts of one name take turns, and all others run in parallel.
func (s *Set) Put(ctx context.Context, name string, files fs.FS) error {
	if err := s.checkName(name); err != nil {
		return script.AsError(err)
	}
	if files == nil {
		return script.AsError(fault.New(fault.Argument, "Put has no files for %s; pass an fs.FS", fault.Quote(name)))
	}
	defer s.events.deliver()
	return s.untilClosed(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		p, err := s.beginPut(name, &cancel)
		if err != nil {
			return script.AsError(err)
		}
		defer s.endPut(p, &cancel)
		if err = s.put(ctx, p, files); err != nil && context.Cause(ctx) == errRemoved {
			return inPlugin(name, errRemoved)
		}
		return err
	})
}

func (s *Set) checkName(name string) error {
	isBad := func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) }
	switch {
	case name == "":
		return fault.New(fault.Argument, "the plugin's name is empty; give it one")
	case len(name) > maxNameBytes:
		return fault.New(fault.Argument, "the plugin's name has %d bytes, and may have %d", len(name), maxNameBytes)
	case strings.HasPrefix(name, ".") || strings.ContainsFunc(name, isBad) || !utf8.ValidString(name):
		return fault.New(fault.Argument, "%s cannot name a plugin; give a name that is no path: UTF-8 with no slash, "+
			"backslash, control character or leading dot", fault.Quote(name))
	case s.current(name) == nil && s.isInFolder(name):
		return nameTaken(name)
	}
	return nil
}

// isInFolder reports whether the next Reload would find a plugin of this name.
func (s *Set) isInFolder(name string) bool {
	if s.dir == nil || isDeclarationFile(name) {
		return false
	}
	info, err := fs.Stat(s.dir, name)
	return err == nil && (!info.IsDir() && s.engineFor(name) != nil || len(s.entriesOf(name)) > 0)
}

func nameTaken(name string) error {
	return fault.New(fault.Argument, "%s is a plugin of the set's folder; choose another name, or edit its files",
		fault.Quote(name))
}

func inPlugin(name string, err error) error {
	failure := *script.AsError(err)
	failure.File = name
	return &failure
}

// beginPut claims a name, and makes Close wait for endPut.
func (s *Set) beginPut(name string, cancel *context.CancelCauseFunc) (*plugin, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.plugins[name]
	switch {
	case s.isClosed():
		return nil, errClosed
	case p == nil:
		name = strings.Clone(name) // it may be a piece of a large request
		p = &plugin{name: name, store: s.config.newStore(name), uploads: &uploads{turn: make(chan struct{}, 1)}}
		s.plugins[name] = p
	case p.uploads == nil:
		return nil, nameTaken(name)
	}
	p.uploads.running = append(p.uploads.running, cancel)
	s.alive.Add(1)
	return p, nil
}

// endPut gives up a name that no Put has managed to load.
func (s *Set) endPut(p *plugin, cancel *context.CancelCauseFunc) {
	defer s.alive.Done()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p.uploads.running = without(p.uploads.running, cancel)
	if s.plugins[p.name] == p && len(p.uploads.running) == 0 && s.current(p.name) == nil {
		delete(s.plugins, p.name)
	}
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func (s *Set) put(ctx context.Context, p *plugin, files fs.FS) error {
	found, refusal := s.receive(ctx, p.name, files)
	if refusal == nil {
		select {
		case p.uploads.turn <- struct{}{}:
			defer func() { <-p.uploads.turn }()
			s.awaitOldVersions(ctx, p)
		case <-ctx.Done():
		}
	}
	l := s.newLoad(p, found, s.current(p.name))
	if refusal != nil && ctx.Err() == nil {
		l.err = inPlugin(p.name, refusal)
	} else if l.prepare(ctx) {
		l.run(ctx)
	}
	switch {
	case l.skipped:
		return inPlugin(p.name, fault.New(fault.Host, "Config.Configure has skipped the plugin").Because(Skip))
	case l.err != nil:
		s.events.add(l.event())
		return l.err
	}
	s.install(l)
	return nil
}

// awaitOldVersions waits until the version in use may become an old one. A script or a handler does not wait, since its
// own call may be what keeps one.
func (s *Set) awaitOldVersions(ctx context.Context, p *plugin) {
	for s.config.MaxLive > 0 && p.versions.Load() > maxOldVersions && !bridge.InsideCall() && !insideHandler() {
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return
		}
	}
}

// receive copies an upload, and finds its entry.
func (s *Set) receive(ctx context.Context, name string, files fs.FS) (found candidate, err error) {
	found = candidate{name: name, own: ownFiles{set: s, folder: name}}
	if found.own.upload, err = copyUpload(ctx, files); err != nil {
		return found, err
	}
	if found.entries = entriesIn(found.own.upload, "."); len(found.entries) == 0 {
		return found, fault.New(fault.Argument, "the upload has nothing to run; put one of %s at its top",
			strings.Join(entryNames, ", "))
	}
	return found, nil
}

// install puts a loaded upload in use. If the plugin has been removed or the set closed meanwhile, that counts as
// coming after the Put, whose writes to the store have been made.
func (s *Set) install(l *load) {
	var at int
	s.rearrange(func() { at, _ = slices.BinarySearchFunc(s.ordered, l.version, s.compare) }, func() []*version {
		if s.isClosed() || s.plugins[l.name] != l.plugin {
			return []*version{l.version}
		}
		s.ordered = slices.Insert(s.ordered, at, l.version)
		s.byName.Store(l.name, l.version)
		s.events.add(l.event())
		if l.last == nil {
			return nil
		}
		s.ordered = without(s.ordered, l.last)
		return []*version{l.last}
	})
}

// Remove drops a plugin that Put has added, and cancels any Put of it that is still loading. Running calls finish. A
// store in memory goes with the plugin, and nothing is deleted from Config.Store.
func (s *Set) Remove(name string) error {
	defer s.events.deliver()
	var err error
	s.rearrange(nil, func() []*version {
		p, v := s.plugins[name], s.current(name)
		switch {
		case s.isClosed() || p == nil:
			err = s.noPlugin(name)
			return nil
		case p.uploads == nil:
			err = fault.New(fault.Argument, "%s is a plugin of the set's folder; delete its files and Reload",
				fault.Quote(name))
			return nil
		}
		delete(s.plugins, name)
		for _, cancel := range p.uploads.running {
			(*cancel)(errRemoved)
		}
		if v == nil {
			return nil
		}
		s.ordered = without(s.ordered, v)
		s.byName.Delete(name)
		s.events.add(Event{s, name, Removed, nil})
		return []*version{v}
	})
	if err != nil {
		return script.AsError(err)
	}
	return nil
}
