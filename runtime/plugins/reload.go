package plugins

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

// version is one plugin as its files were at one time.
type version struct {
	name  string
	files *snapshot
	// Either pool or err is set.
	pool *script.Pool
	err  error
	// hooks maps either spelling of a hook to the plugin's own.
	hooks   map[string]string
	holders atomic.Int64
}

// Reload loads the plugins whose content, or that of a helper they use, has changed,
// and drops those that are gone. The rest keep their state, and running calls finish
// on the old version. A plugin that fails to load keeps its last good version, and
// the error says why. So does one that had hooks and now has none; to turn a plugin
// off, remove its file.
func (s *Set) Reload(ctx context.Context) error {
	return s.inTurn(ctx, func(ctx context.Context) error {
		look, err := s.survey()
		if err != nil {
			return err
		}
		return s.update(ctx, look, true)
	})
}

// inTurn runs work while nothing else loads, under a context that Close ends.
func (s *Set) inTurn(ctx context.Context, work func(context.Context) error) error {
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
func (s *Set) update(ctx context.Context, look *survey, retry bool) error {
	running := map[string]*version{}
	for _, v := range s.current {
		running[v.name] = v
	}
	var next []*version
	var errs []error
	broken := map[string]*version{}
	for _, name := range look.plugins {
		v := running[name]
		if v == nil || len(v.files.changes(look)) > 0 {
			fresh := s.broken[name]
			if fresh == nil || retry || len(fresh.files.changes(look)) > 0 {
				fresh = s.load(ctx, look, name, v)
				errs = append(errs, fresh.err)
			}
			if fresh.err == nil {
				v = fresh
			} else if ctx.Err() == nil {
				broken[name] = fresh
			}
		}
		if v != nil {
			v.holders.Add(1)
			next = append(next, v)
		}
	}
	s.broken = broken
	s.release(s.swap(next)...)
	return errors.Join(append(errs, s.takeFailures())...)
}

// errNoHooks is for an edit only, since a plugin that never had hooks may do its work as it loads.
var errNoHooks = fault.New(fault.Argument, "the edited plugin exports no hooks, so its last version stays; "+
	"return a table of functions (Lua) or export them (JavaScript), or remove the file to turn it off")

func (s *Set) load(ctx context.Context, look *survey, name string, last *version) *version {
	files := &snapshot{source: s.read, seen: map[string]*content{}, surveyed: look.files}
	defer files.forgetSurvey()
	v := &version{name: name, files: files, hooks: map[string]string{}}
	if ctx.Err() != nil {
		stopped := script.Stopped(ctx)
		stopped.File, stopped.Message, v.err = name, "the plugin was not loaded: "+ctx.Err().Error(), stopped
		return v
	}
	program, err := s.compile(v.files, name)
	if last != nil {
		// A helper that a hook loads late would otherwise show its fault only then.
		for helper := range last.files.changes(look) {
			_, helperErr := s.compile(v.files, helper)
			if err == nil && helperErr != nil && script.AsError(helperErr).Code == script.Syntax {
				err = helperErr
			}
		}
	}
	if err == nil {
		c := s.config.Script
		c.Imports = v.files
		v.pool, err = script.NewPool(ctx, program, c, max(s.config.PoolSize, 1))
	}
	if err == nil && last != nil && len(last.hooks) > 0 && len(v.pool.Exports()) == 0 {
		err = errors.Join(errNoHooks, v.pool.Close())
		v.pool = nil
	}
	if err != nil {
		failure := *script.AsError(err)
		if failure.File == "" {
			failure.File = name
		} else if failure.File != name {
			failure.Message += " (while loading " + name + ")"
		}
		v.err = &failure
		return v
	}
	s.alive.Add(1)
	exports := v.pool.Exports()
	for _, hook := range exports {
		v.hooks[source.OtherSpelling(hook)] = hook
	}
	for _, hook := range exports {
		v.hooks[hook] = hook
	}
	return v
}

// compile gives nothing for a file that is no script.
func (s *Set) compile(files fs.FS, name string) (*script.Program, error) {
	engine := s.engineFor(name)
	if engine == nil {
		return nil, nil
	}
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, fault.New(fault.IO, "cannot read the plugin: %v", err).Because(err)
	}
	return script.Compile(engine, name, string(text))
}
