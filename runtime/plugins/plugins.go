// Package plugins runs a folder of scripts, or uploaded ones, as a host's plugins.
//
// Each top-level file that an engine knows is a plugin; files in subfolders are
// helpers that plugins can require. With Config.Folders a subfolder can be a plugin
// too. A hook is a function that a plugin returns in a table (Lua) or exports (JavaScript).
//
// # Files
//
//   - plugins.go has the set, and versions.go the versions in use; calls.go, hooks.go and show.go run code in them,
//     and oncall.go times the calls.
//   - scan.go finds the plugins; folders.go keeps each to its own files; snapshot.go remembers the files that it read.
//   - load.go and configure.go load one version of a plugin; launch.go starts each of its VMs.
//   - reload.go and watch.go replace versions from the folder, and put.go from an upload, whose files upload.go
//     copies; events.go reports it.
//   - room.go counts the open VMs; eviction.go closes the idle ones; overflow.go gets past those that never are; and
//     deadlock.go frees plugins that wait for each other.
//   - log.go, store.go and types.go have a plugin's logger, its store and its editor types.
package plugins

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	// IdleAfter, if positive, closes a VM that has been idle this long. Its plugin keeps its store and its hooks, and
	// runs its top level again at the next call. A VM is not idle while it has timers or tasks, or Go holds one of its
	// functions.
	IdleAfter time.Duration
	// MaxLive, if positive, is how many VMs may be open at once in the set. The one that has been idle longest is closed
	// to make room, and if none is idle a call or a load waits. So that VMs with timers, tasks or callbacks cannot keep it
	// waiting, as many again of those may stay open, and past that the oldest is stopped. One more also opens to end a
	// deadlock between plugins that call each other through the host.
	MaxLive int

	// Folders makes a plugin of each subfolder with an init.lua, index.js, index.ts, index.mts or index.cts,
	// named as the folder. It requires only from itself and Script.Imports, and no other plugin requires from it.
	Folders bool
	// Configure sets one plugin's grants, globals and limits before each load. It gets a copy of Script
	// with maps and slices of its own. Skip leaves the plugin out, and any other error fails its load.
	// The values in Globals are not copied. It and Order run one at a time, as part of a load, so they must not call
	// Reload, Put or Remove.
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
	// StoreBytes, if positive, gives each plugin the module store, which holds up to this much in memory. With Store it
	// bounds the JSON of one value instead, and zero means 1 MiB.
	StoreBytes int
	// Store gives each plugin the module store, over the host's own storage.
	Store Store
	// Hooks declares the host's hooks. An export that nearly spells one of them fails the load.
	Hooks []Declared
}

// Skip is what Config.Configure returns to leave a plugin out.
var Skip = errors.New("skip this plugin") //nolint:staticcheck // it is a signal, as fs.SkipDir is

// Set is the plugins of one folder, and those that Put has added. Any goroutine may use it.
type Set struct {
	// dir is nil if the set has no folder.
	dir    fs.FS
	config Config

	// The locks are taken in the order in which they are listed.

	// loading holds a token while a Reload or Close is running. It guards inFolder and rejected, which hold the folder's
	// versions by name: those in use, and those that failed to load or were skipped.
	loading            chan struct{}
	inFolder, rejected map[string]*version

	// arranging is held around Config.Configure and Config.Order, and to change ordered.
	arranging sync.Mutex

	// mutex guards plugins, ordered and failures, and is held to change byName and lineup. A call does not take it,
	// unless it has to make the lineup.
	mutex   sync.RWMutex
	plugins map[string]*plugin
	// ordered has the versions in use, in calling order. byName maps the name of each to it.
	ordered []*version
	byName  sync.Map
	lineup  atomic.Pointer[lineup]

	// room is nil unless idle VMs are closed.
	room   *room
	shared *sharedFiles
	// output is the lock around the host's writers, which all the plugins share.
	output sync.Mutex
	events events

	// open ends at Close.
	open  context.Context
	close context.CancelFunc
	// alive counts the running Puts and the versions that have not been freed. failures has the errors from freeing them.
	alive    sync.WaitGroup
	failures []error
}

// Open loads the plugins in dir. If only some fail to load, it returns a working
// Set of the others as well as the error, and a later Reload can fix them. With a nil dir
// the set starts empty, for Put. Plugins load in parallel. If there are none, and no Configure, Open
// starts each engine once, and fails if one refuses Config.Script.
//
// Plugins can require anything in dir, so give it the FS of an os.Root: os.DirFS
// follows symbolic links out of the folder.
func Open(ctx context.Context, dir fs.FS, c Config) (*Set, error) {
	if err := c.check(); err != nil {
		return nil, script.AsError(err)
	}
	c.Script.Stdin, _, _ = stdio.Share(c.Script.Stdin, nil, nil)
	s := &Set{
		dir: dir, config: c, loading: make(chan struct{}, 1), plugins: map[string]*plugin{},
		shared: share(c.Script.Imports), events: events{handler: c.OnChange},
	}
	s.open, s.close = context.WithCancel(context.Background())
	s.room = newRoom(c, s.open.Done())
	scan, err := s.scanFolder()
	if err != nil {
		return nil, err
	}
	if len(scan.plugins) == 0 {
		if err := c.tryEngines(); err != nil {
			return nil, err
		}
	}
	// A plugin that runs in the background may reach the set before the others have loaded.
	s.loading <- struct{}{}
	defer s.events.deliver()
	defer func() { <-s.loading }()
	return s, s.update(ctx, scan, true)
}

func (c Config) check() error {
	switch {
	case len(c.Engines) == 0:
		return fault.New(fault.Argument, "plugins need at least one engine in Config.Engines")
	case slices.Contains(c.Hooks, nil):
		return fault.New(fault.Argument, "Config.Hooks holds a nil; make each hook with NewHook")
	case c.IdleAfter < 0:
		return fault.New(fault.Argument, "Config.IdleAfter is negative; leave it zero to keep idle VMs open")
	case c.MaxLive < 0:
		return fault.New(fault.Argument, "Config.MaxLive is negative; leave it zero for no limit")
	case c.StoreBytes < 0 && c.Store != nil:
		return fault.New(fault.Argument, "Config.StoreBytes is negative; with a Store, leave it zero for 1 MiB")
	}
	return nil
}

// tryEngines finds a mistake in Script that would otherwise come back as the failure of a tenant's upload. Any other
// failure may be a passing one, or that of an engine's setup which needs what the set gives to a plugin.
func (c Config) tryEngines() error {
	if c.Configure != nil {
		return nil
	}
	c.Script.Stdin, c.Script.Stdout, c.Script.Stderr = nil, nil, nil
	for _, engine := range c.Engines {
		vm, err := script.New(engine, c.Script)
		if err == nil {
			err = vm.Close()
		}
		if err != nil && script.AsError(err).Code == fault.Argument {
			return err
		}
	}
	return nil
}

var errClosed = fault.New(fault.Argument, "the plugins are closed").Because(script.ErrClosed)

// Names lists the loaded plugins, in order.
func (s *Set) Names() []string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	names := make([]string, len(s.ordered))
	for i, v := range s.ordered {
		names[i] = v.name
	}
	return names
}

// Close waits for the running calls and for OnChange, ends any Put, Reload or Watch, and frees the plugins.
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
	s.inFolder, s.rejected = nil, nil
	s.rearrange(nil, func() (retired []*version) {
		retired, s.ordered = s.ordered, nil
		s.byName.Clear()
		clear(s.plugins)
		return retired
	})
	<-s.loading
}

func (s *Set) isClosed() bool { return s.open.Err() != nil }

func (s *Set) takeFailures() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := errors.Join(s.failures...)
	s.failures = nil
	return err
}

// Info describes a plugin.
type Info struct {
	// Name is the file's name, with its ending, or the folder's, or the one given to Put.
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
