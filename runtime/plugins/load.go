package plugins

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// version is one plugin as its files were at one time.
type version struct {
	set    *Set
	name   string
	info   Info
	own    ownFiles
	files  *snapshot
	logger *slog.Logger
	// One of pool, err and skipped is set.
	pool    *script.Pool
	err     error
	skipped bool
	// hooks maps either spelling of a hook to the plugin's own.
	hooks map[string]string
	// holders counts the set itself and each running call. The last to let go closes the pool.
	holders atomic.Int64
}

// errNoHooks applies only to a reload, since a plugin that never had hooks may do its work as it loads.
var errNoHooks = fault.New(fault.Argument, "the edited plugin exports no hooks, so its last version stays; "+
	"return a table of functions (Lua) or export them (JavaScript), or remove the file to turn it off")

func (s *Set) load(ctx context.Context, scan *folderScan, found candidate, last *version) *version {
	v := &version{
		set: s, name: found.name, own: found.own, hooks: map[string]string{},
		files: &snapshot{seen: map[fileID]*content{}, scanned: scan.files},
	}
	defer v.files.forgetScan()
	if ctx.Err() != nil {
		stopped := script.Stopped(ctx)
		stopped.File, stopped.Message, v.err = v.name, "the plugin was not loaded: "+ctx.Err().Error(), stopped
		return v
	}
	if s.config.Logger != nil {
		v.logger = s.config.Logger.With("plugin", v.name)
	}
	entryErr := v.describe(found)
	c, err := s.configure(v)
	if errors.Is(err, Skip) {
		v.skipped = true
		return v
	}
	if err == nil {
		err = entryErr
	}
	if err == nil {
		err = v.start(ctx, c, scan, last)
	}
	if err != nil {
		v.err = v.named(err, "while loading")
		return v
	}
	s.alive.Add(1)
	exports := v.pool.Exports()
	for _, hook := range exports {
		v.hooks[bridge.OtherSpelling(hook)] = hook
	}
	for _, hook := range exports {
		v.hooks[hook] = hook
	}
	return v
}

// describe fills in the Info, even if it fails, so that Configure can still skip the plugin.
func (v *version) describe(found candidate) error {
	watched := found.entries
	if v.own.folder != "" {
		watched = entryNames
	}
	for _, entry := range watched { // adding, removing or changing any of them triggers another attempt
		v.files.read(fileID{v.own, entry})
	}
	v.info = Info{Name: v.name, FS: v.own, Entry: found.entries[0]}
	runnable := slices.DeleteFunc(slices.Clone(found.entries), func(entry string) bool {
		return v.set.engineFor(entry) == nil
	})
	if len(runnable) == 0 {
		return v.set.noEngine(v.info.Entry)
	}
	v.info.Entry, v.info.Language = runnable[0], v.set.engineFor(runnable[0]).Name()
	if len(runnable) > 1 {
		return fault.New(fault.Argument, "the folder has %s; keep only the one to run", strings.Join(runnable, " and "))
	}
	return nil
}

// start compiles and runs the plugin, and sets the version's pool if that succeeds.
func (v *version) start(ctx context.Context, c script.Config, scan *folderScan, last *version) error {
	s := v.set
	engine := pluginEngine{
		Engine: s.engineFor(v.info.Entry), version: v,
		logStdout: v.logger != nil && c.Stdout == nil, logStderr: v.logger != nil && c.Stderr == nil,
	}
	s.addSetServices(v, &c)
	program, err := compile(engine, c.Imports, path.Join(v.own.folder, v.info.Entry))
	if last != nil {
		helperErr := s.checkHelpers(c.Imports, last.files.changes(scan))
		if err == nil {
			err = helperErr
		}
	}
	if err != nil {
		return err
	}
	ctx, overflow := v.watchLog(ctx)
	pool, err := script.NewPool(ctx, program, c, max(s.config.PoolSize, 1))
	if err != nil {
		return overflow.apply(err)
	}
	err = overflow.apply(checkSpelling(pool.Exports(), s.config.Hooks))
	if err == nil && last != nil && len(last.hooks) > 0 && len(pool.Exports()) == 0 {
		err = errNoHooks
	}
	if err != nil {
		return errors.Join(err, pool.Close())
	}
	v.pool = pool
	return nil
}

// checkHelpers finds a syntax error in an edited helper, which would otherwise go unnoticed until a hook requires that
// helper.
func (s *Set) checkHelpers(imports fs.FS, changed map[fileID]*content) (first error) {
	for id := range changed {
		engine, name := s.engineFor(id.name), id.name
		if engine == nil {
			continue
		}
		if own, ok := id.origin.(ownFiles); ok {
			name = path.Join(own.folder, name)
		}
		_, err := compile(engine, imports, name)
		if first == nil && err != nil && script.AsError(err).Code == script.Syntax {
			first = err
		}
	}
	return first
}

func compile(engine script.Engine, files fs.FS, name string) (*script.Program, error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, fault.New(fault.IO, "cannot read the plugin: %v", err).Because(err)
	}
	return script.Compile(engine, name, string(text))
}
