// Package plugins runs a folder of scripts as a host's plugins.
//
// Each top-level file that an engine knows is a plugin; files in subfolders are
// helpers that plugins can require. With Config.Folders a subfolder can be a plugin
// too. A hook is a function that a plugin returns in a table (Lua) or exports (JavaScript).
//
// # Files
//
//   - plugins.go has the set; calls.go and hooks.go call its hooks, by name and with types; oncall.go times them.
//   - scan.go finds the plugins; folders.go keeps each to its own files; snapshot.go remembers the files that it read.
//   - load.go and configure.go start one version of a plugin; reload.go and watch.go replace it; events.go reports it.
//   - log.go, store.go and types.go have a plugin's logger, its store and its editor types.
package plugins

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/runtime/script"
)

// Config says how plugins run.
type Config struct {
	// Engines are the languages; a file's ending picks one.
	Engines []script.Engine
	// Script is what each plugin may use. require looks in the plugins' folder
	// first, and then in Script.Imports.
	Script script.Config
	// PoolSize is how many VMs each plugin may have. Zero means one, so that a plugin's state is in one VM, and its
	// calls run one at a time.
	PoolSize int

	// Folders makes a plugin of each subfolder with an init.lua, index.js, index.ts, index.mts or index.cts,
	// named as the folder. It requires only from itself and Script.Imports, and no other plugin requires from it.
	Folders bool
	// Configure sets one plugin's grants, globals and limits before each load. It gets a copy of Script
	// with maps and slices of its own. Skip leaves the plugin out, and any other error fails its load.
	// The values in Globals are not copied. It runs as part of the load, so it must not call Reload.
	Configure func(Info, *script.Config) error
	// Order compares two plugins, as for slices.SortFunc. Ties, and all if it is nil, go by name.
	Order func(a, b Info) int
	// OnChange is told of each Event, in order and one at a time. It runs outside all locks, so it may
	// call the set. Close waits for it.
	OnChange func(Event)
	// OnCall is told of each call of a hook, on the caller's goroutine and before the call returns. The plugin's VM is
	// free by then, so it may call the set. Calls on several goroutines reach it at once.
	OnCall func(CallInfo)
	// Logger takes print and console in place of Script.Stdout and Script.Stderr, with a level and the
	// attribute "plugin". It also stands in for a nil Script.OnError. A call may log 1 MiB.
	Logger *slog.Logger
	// StoreBytes, if positive, gives each plugin the module store, which holds up to this much.
	StoreBytes int
	// Hooks declares the host's hooks. An export that nearly spells one of them fails the load.
	Hooks []Declared
}

// Skip is what Config.Configure returns to leave a plugin out.
var Skip = errors.New("skip this plugin") //nolint:staticcheck // it is a signal, as fs.SkipDir is

// Set is the plugins of one folder. Any goroutine may use it.
type Set struct {
	dir    fs.FS
	config Config

	// loading is a lock. It holds a token while a Reload or Close is running.
	loading chan struct{}
	// rejected holds the versions that failed to load or were skipped. It and stores are keyed by plugin name,
	// and guarded by loading.
	rejected map[string]*version
	stores   map[string]*store

	mutex sync.RWMutex
	// current is in calling order. It and byName are never changed in place; the holder of loading replaces
	// them.
	current []*version
	byName  map[string]*version

	shared *sharedFiles
	// output is the lock around the host's writers, which all the plugins share.
	output sync.Mutex
	events events

	// open ends at Close.
	open  context.Context
	close context.CancelFunc
	// alive counts the versions that have not been freed, and failures holds the errors from freeing them.
	alive    sync.WaitGroup
	failures []error
}

// Open loads the plugins in dir. If only some fail to load, it returns a working
// Set of the others as well as the error, and a later Reload can fix them.
//
// Plugins can require anything in dir, so give it the FS of an os.Root: os.DirFS
// follows symbolic links out of the folder.
func Open(ctx context.Context, dir fs.FS, c Config) (*Set, error) {
	if dir == nil || len(c.Engines) == 0 {
		return nil, script.AsError(fault.New(fault.Argument,
			"plugins need a folder, and at least one engine in Config.Engines"))
	}
	if slices.Contains(c.Hooks, nil) {
		return nil, script.AsError(fault.New(fault.Argument, "Config.Hooks holds a nil; make each hook with NewHook"))
	}
	c.Script.Stdin, _, _ = stdio.Share(c.Script.Stdin, nil, nil)
	s := &Set{
		dir: dir, config: c, loading: make(chan struct{}, 1), stores: map[string]*store{},
		shared: share(c.Script.Imports), events: events{handler: c.OnChange},
	}
	s.open, s.close = context.WithCancel(context.Background())
	scan, err := s.scanFolder()
	if err != nil {
		return nil, err
	}
	// A plugin that runs in the background may reach the set before the others have loaded.
	s.loading <- struct{}{}
	defer s.events.deliver()
	defer func() { <-s.loading }()
	return s, s.update(ctx, scan, true)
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

// Close waits for the running calls and for OnChange, ends any Reload or Watch, and frees the plugins.
// In a Go function that a script has called, or in one from Config such as OnChange, it waits for
// nothing, and each plugin is freed as its calls end.
func (s *Set) Close() error {
	s.close()
	if bridge.InsideCall() || insideHandler() {
		go s.unloadAll()
		return nil
	}
	s.unloadAll()
	s.alive.Wait()
	s.events.deliver()
	s.events.unhandled.Wait()
	return s.takeFailures()
}

func (s *Set) unloadAll() {
	s.loading <- struct{}{}
	s.release(s.swap(nil)...)
	clear(s.stores)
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

// holdOne is hold for one plugin. It returns nil if there is none, or the set is closed.
func (s *Set) holdOne(name string) *version {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	v := s.byName[name]
	if v == nil || s.isClosed() {
		return nil
	}
	v.holders.Add(1)
	return v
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

// swap replaces the current versions, and returns the old ones. It queues the events under the same lock, so that no
// event about a new version comes before the one for its load.
func (s *Set) swap(versions []*version, events ...Event) []*version {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.events.add(events...)
	s.byName = make(map[string]*version, len(versions))
	for _, v := range versions {
		s.byName[v.name] = v
	}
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

// Info describes a plugin.
type Info struct {
	// Name is the file's name, with its ending, or the folder's.
	Name string
	// FS holds the plugin's own files: its folder, or for a file the plugins' folder without the
	// folder plugins. An edit to a file that Configure or Order has read from it reloads the plugin.
	FS fs.FS
	// Entry is the path in FS of the script that is run, such as "init.lua".
	Entry string
	// Language is the name of the plugin's engine, such as "lua".
	Language string
}

type infoKey struct{}

// From takes the context of a Go function that a script has called, and tells which plugin that was.
// It knows in timers, callbacks and async functions too.
func From(ctx context.Context) (Info, bool) {
	info, ok := ctx.Value(infoKey{}).(Info)
	return info, ok
}
