package plugins

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// version is one plugin as its files were at one time.
type version struct {
	set    *Set
	plugin *plugin
	name   string
	info   Info
	own    ownFiles
	files  *snapshot
	logger *slog.Logger
	// One of pool, err and skipped is set.
	pool    *script.Pool
	err     error
	skipped bool
	onError func(error)
	show    func(context.Context, script.Entry) (string, error)
	// hooks maps either spelling of a hook to the plugin's own.
	hooks map[string]string
	// holders counts the set itself, and each running call and lineup. The last to let go closes the pool.
	holders holders
}

// errNoHooks applies only to a reload, since a plugin that never had hooks may do its work as it loads.
var errNoHooks = fault.New(fault.Argument, "the edited plugin exports no hooks, so its last version stays; "+
	"return a table of functions (Lua) or export them (JavaScript), or remove the plugin to turn it off")

// load is the making of one version. Its first step is for one goroutine at a time, and its second for many.
type load struct {
	*version
	found  candidate
	config script.Config
	// last is the version in use, if any, and changed has those of its files that have been edited since.
	last    *version
	changed map[fileID]*content
}

func (s *Set) newLoad(p *plugin, found candidate, last *version) *load {
	v := &version{
		set: s, plugin: p, name: found.name, own: found.own, hooks: map[string]string{},
		files: &snapshot{seen: map[fileID]*content{}},
	}
	return &load{version: v, found: found, last: last}
}

// prepare asks the host for the version's grants, and reports whether there is anything to run.
func (l *load) prepare(ctx context.Context) bool {
	s := l.set
	if ctx.Err() != nil {
		l.err = notLoaded(ctx, l.name)
		return false
	}
	if s.config.Logger != nil {
		l.logger = s.config.Logger.With("plugin", l.name)
	}
	entryErr := l.describe(l.found)
	var err error
	if l.own.upload == nil && l.plugin.uploads != nil {
		err = fault.New(fault.Name, "Put has added a plugin of this name; rename this one, or Remove that one")
	} else {
		l.config, err = s.configure(l.version)
	}
	l.skipped = errors.Is(err, Skip)
	if err = cmp.Or(err, entryErr); err != nil && !l.skipped {
		l.err = l.named(err, "while loading")
	}
	return err == nil
}

func notLoaded(ctx context.Context, name string) error {
	stopped := script.Stopped(ctx)
	stopped.File, stopped.Message = name, "the plugin was not loaded: "+ctx.Err().Error()
	return stopped
}

// run starts the version. If that succeeds, the caller holds it.
func (l *load) run(ctx context.Context) {
	if err := l.start(ctx); err != nil {
		l.err = l.named(err, "while loading")
		return
	}
	l.holders.Store(1)
	l.set.alive.Add(1)
	l.plugin.versions.Add(1)
	exports := l.pool.Exports()
	for _, hook := range exports {
		l.hooks[bridge.OtherSpelling(hook)] = hook
	}
	for _, hook := range exports {
		l.hooks[hook] = hook
	}
}

// event is the outcome of a load that was not skipped.
func (l *load) event() Event {
	kind := Loaded
	if l.err != nil {
		kind = Failed
	} else if l.last != nil {
		kind = Reloaded
	}
	return Event{l.set, l.name, kind, l.err}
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
func (l *load) start(ctx context.Context) (err error) {
	s, c := l.set, l.config
	code := &launcher{
		engine: s.engineFor(l.info.Entry), version: l.version,
		logStdout: l.logger != nil && c.Stdout == nil, logStderr: l.logger != nil && c.Stderr == nil,
		needsHooks: l.last != nil && len(l.last.hooks) > 0,
	}
	imports := s.addSetServices(l.version, &c)
	name := path.Join(l.own.folder, l.info.Entry)
	source := imports.read(name)
	if source.err != nil {
		return fault.New(fault.IO, "cannot read the plugin: %v", source.err).Because(source.err)
	}
	program, err := script.Compile(launcherEngine{code.engine, code}, name, source.data)
	if err = cmp.Or(err, l.checkHelpers(ctx, imports)); err != nil {
		return err
	}
	l.pool, err = script.NewPool(ctx, program, c, max(s.config.PoolSize, 1))
	return err
}

// checkHelpers finds a syntax error in an edited helper, which would otherwise go unnoticed until a hook requires that
// helper.
func (l *load) checkHelpers(ctx context.Context, imports importFiles) (first error) {
	for id := range l.changed {
		engine, name := l.set.engineFor(id.name), id.name
		if engine == nil || id == (fileID{l.own, l.info.Entry}) {
			continue
		}
		if own, ok := id.origin.(ownFiles); ok {
			name = path.Join(own.folder, name)
		}
		// It is read even after a failure, so that the next edit to it is noticed.
		if source := imports.read(name); source.err == nil && first == nil {
			first = l.checkSyntax(ctx, engine, name, source.data)
		}
	}
	return first
}

// checkSyntax takes a seat, since an engine in a worker starts a VM to compile.
func (l *load) checkSyntax(ctx context.Context, engine script.Engine, name, source string) error {
	if room := l.set.room; room != nil {
		seat, err := room.enter(ctx, nil, nil)
		if err != nil {
			return err
		}
		defer seat.Leave()
	}
	if _, err := script.Compile(engine, name, source); err != nil && script.AsError(err).Code == script.Syntax {
		return err
	}
	return nil
}
