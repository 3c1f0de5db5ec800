// Package plugins runs a folder of scripts as a host's plugins.
//
// Each top-level file that an engine knows is a plugin; files in subfolders are
// helpers that plugins can require. A hook is a function that a plugin returns in a
// table (Lua) or exports (JavaScript).
package plugins

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/streams"
	"github.com/sennit/sennit/runtime/script"
)

// Config says how plugins run.
type Config struct {
	// Engines are the languages; a file's ending picks one.
	Engines []script.Engine
	// Script is what each plugin may use. require looks in the plugins' folder
	// first, and then in Script.Imports.
	Script script.Config
	// PoolSize is how many VMs each plugin may have. Zero means one, so that a
	// plugin's state is in one place and its calls take turns.
	PoolSize int

	// Folders makes a plugin of each subfolder with an init.lua, index.js or index.ts, named as the
	// folder. It requires only from itself and Script.Imports, and no other plugin requires from it.
	Folders bool
	// Configure sets one plugin's grants, globals and limits before each load. It gets a copy of Script
	// with maps and slices of its own. Skip leaves the plugin out, and any other error fails its load.
	// It runs as part of the load, so it must not call Reload or Close.
	Configure func(Info, *script.Config) error
	// Order compares two plugins, as for slices.SortFunc. Ties, and all if it is nil, go by name.
	Order func(a, b Info) int
	// OnChange is told of each Event, in order and one at a time. It runs outside all locks, so it may
	// call the set. Close waits for it.
	OnChange func(Event)
	// Logger takes print and console in place of Script.Stdout and Script.Stderr, with a level and the
	// attribute "plugin". It also stands in for a nil Script.OnError. A call may log 1 MiB.
	Logger *slog.Logger
	// StoreBytes, if positive, gives each plugin the module store, which holds up to this much.
	StoreBytes int
	// Hooks declares the host's hooks. An export that nearly spells one of them fails the load.
	Hooks []Declared
}

// Skip is what Config.Configure returns to leave a plugin out.
var Skip = errors.New("skip this plugin")

// Set is the plugins of one folder. Any goroutine may use it.
type Set struct {
	dir    fs.FS
	config Config

	// loading is full while a Reload or Close has its turn.
	loading chan struct{}
	// broken holds the versions that failed to load, by file.
	broken map[string]*version

	mutex   sync.RWMutex
	current []*version // in name order; replaced, never changed

	// open ends at Close.
	open  context.Context
	close context.CancelFunc
	// alive counts versions that have not been freed; failures are theirs, from freeing.
	alive    sync.WaitGroup
	failures []error
}

// Open loads the plugins in dir. If only some fail to load, it returns a working
// Set of the others as well as the error, and a later Reload can mend them.
//
// Plugins can require anything in dir, so give it the FS of an os.Root: os.DirFS
// follows symbolic links out of the folder.
func Open(ctx context.Context, dir fs.FS, c Config) (*Set, error) {
	if dir == nil || len(c.Engines) == 0 {
		return nil, script.AsError(fault.New(fault.Argument, "plugins need a folder, and at least one engine in Config.Engines"))
	}
	c.Script.Stdin, c.Script.Stdout, c.Script.Stderr = streams.Share(c.Script.Stdin, c.Script.Stdout, c.Script.Stderr)
	s := &Set{dir: dir, config: c, loading: make(chan struct{}, 1)}
	s.open, s.close = context.WithCancel(context.Background())
	look, err := s.survey()
	if err != nil {
		return nil, err
	}
	return s, s.update(ctx, look, true)
}

// Result is what one plugin made of a hook.
type Result[R any] struct {
	// Plugin is the file's name.
	Plugin string
	Value  R
	Err    error
}

// Emit calls hook in each plugin that has it, in name order, and goes on past
// failures. Values convert as in script.Call, and on_event also finds onEvent.
// After Close the one result has no plugin and the error script.ErrClosed.
func Emit[R any](ctx context.Context, s *Set, hook string, args ...any) []Result[R] {
	versions, open := s.hold()
	if !open {
		return []Result[R]{{Err: script.AsError(errClosed)}}
	}
	defer s.release(versions...)
	var results []Result[R]
	for _, v := range versions {
		if name, ok := v.hooks[hook]; ok {
			value, err := script.Call[R](ctx, v.pool, name, args...)
			results = append(results, Result[R]{v.name, value, err})
		}
	}
	return results
}

var errClosed = fault.New(fault.Argument, "the plugins are closed").Because(script.ErrClosed)

// Names lists the loaded plugins, in order.
func (s *Set) Names() []string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	names := make([]string, len(s.current))
	for i, v := range s.current {
		names[i] = v.name
	}
	return names
}

// Close waits for the running calls, ends any Reload or Watch, and frees the plugins. In a Go
// function that a script has called it waits for nothing, and each plugin is freed as its calls end.
func (s *Set) Close() error {
	s.close()
	if bridge.InsideCall() {
		go s.unloadAll()
		return nil
	}
	s.unloadAll()
	s.alive.Wait()
	return s.takeFailures()
}

func (s *Set) unloadAll() {
	s.loading <- struct{}{}
	s.release(s.swap(nil)...)
	<-s.loading
}

func (s *Set) isClosed() bool { return s.open.Err() != nil }

// hold keeps the current versions from being freed until they are released.
func (s *Set) hold() (versions []*version, open bool) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.isClosed() {
		return nil, false
	}
	for _, v := range s.current {
		v.holders.Add(1)
	}
	return s.current, true
}

// release frees a version when its last holder lets go, so a reload never waits for a call.
func (s *Set) release(versions ...*version) {
	for _, v := range versions {
		if v.holders.Add(-1) > 0 {
			continue
		}
		if err := v.pool.Close(); err != nil {
			s.mutex.Lock()
			s.failures = append(s.failures, err)
			s.mutex.Unlock()
		}
		s.alive.Done()
	}
}

func (s *Set) swap(versions []*version) []*version {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	versions, s.current = s.current, versions
	return versions
}

func (s *Set) takeFailures() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := errors.Join(s.failures...)
	s.failures = nil
	return err
}
