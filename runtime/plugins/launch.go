package plugins

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/store"
	"github.com/sennit/sennit/runtime/script"
)

// launcher starts the VMs of one version. It is the script.Code of the version's pool, which finds its further methods.
type launcher struct {
	engine  script.Engine
	version *version
	// These say which streams go to the Logger.
	logStdout, logStderr bool
	// needsHooks says that the version before had some.
	needsHooks bool

	name, source string
	// compiled is dropped when an idle VM is closed, since it can take many times the memory of the source.
	compiled atomic.Pointer[script.Code]
}

// launcherEngine makes script.Compile return a launcher.
type launcherEngine struct {
	script.Engine
	launcher *launcher
}

func (e launcherEngine) Compile(name, source string) (script.Code, error) {
	e.launcher.name, e.launcher.source = name, source
	_, err := e.launcher.code()
	return e.launcher, err
}

func (l *launcher) code() (script.Code, error) {
	if kept := l.compiled.Load(); kept != nil {
		return *kept, nil
	}
	code, err := l.engine.Compile(l.name, l.source)
	if err == nil {
		l.compiled.Store(&code)
	}
	return code, err
}

func (l *launcher) Name() string { return l.name }

// Check leaves syntax errors to the first run, which spares a worker.
func (l *launcher) Check() error { return nil }

func (l *launcher) Attach(show func(context.Context, script.Entry) (string, error)) {
	l.version.show = show
}

func (l *launcher) Queued(ctx context.Context) func() {
	if room := l.version.set.room; room != nil {
		return room.noteWait(ctx, l)
	}
	return func() {}
}

func (l *launcher) Admit(ctx context.Context, o bridge.Occupant) (bridge.Seat, error) {
	room := l.version.set.room
	if room == nil {
		return nil, nil
	}
	seat, err := room.enter(ctx, l, o)
	if seat == nil {
		return nil, err
	}
	return seat, nil
}

// Launch runs the plugin's top level in a new VM, and keeps what that has written to the store only if all goes well.
func (l *launcher) Launch(ctx context.Context, seat bridge.Seat,
	start func(context.Context, script.Engine, script.Code) ([]string, error)) error {
	code, err := l.code()
	if err != nil {
		return err
	}
	engine := &vmEngine{Engine: l.engine, launcher: l, seat: seat}
	ctx, overflow := l.version.watchLog(ctx)
	exports, err := start(ctx, engine, code)
	if err == nil {
		err = overflow.apply(checkSpelling(exports, l.version.set.config.Hooks))
	}
	if err == nil && l.needsHooks && len(exports) == 0 {
		err = errNoHooks
	}
	if err != nil || engine.session == nil {
		return err
	}
	if engine.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, engine.timeout)
		defer cancel()
	}
	return engine.session.Commit(ctx)
}

// vmEngine starts one VM.
type vmEngine struct {
	script.Engine
	launcher *launcher
	seat     bridge.Seat
	// Start sets these. session stays nil if the VM does not have the set's store.
	session *store.Session
	timeout time.Duration
}

// Start ties a new machine to the plugin. It returns the engine's own machine, as a wrapper would hide its optional
// methods.
func (e *vmEngine) Start(c script.Config) (script.Machine, error) {
	l, v := e.launcher, e.launcher.version
	log := &vmLog{logger: v.logger, flushing: &v.set.alive}
	if l.logStdout {
		c.Stdout = logWriter{log, stdio.Info}
	}
	if l.logStderr {
		c.Stderr = logWriter{log, stdio.Error}
	}
	isStore := func(m bindings.Module) bool { return m != bindings.Module{} && m.Name() == store.Name }
	if v.plugin.store != nil && !slices.ContainsFunc(c.Modules, isStore) {
		e.session, e.timeout = store.Begin(v.plugin.store), c.Timeout
		c.Modules = append(slices.Clip(c.Modules), e.session.Module())
	}
	machine, err := e.Engine.Start(c)
	if err != nil {
		return nil, err
	}
	log.instance = bridge.Of(machine.Instance())
	log.instance.Plugin = &bridge.Plugin{}
	for _, hook := range v.set.config.Hooks {
		log.instance.Plugin.Hooks = append(log.instance.Plugin.Hooks, hook.declaration().name)
	}
	log.instance.CPUKey = v.cpuKey()
	log.instance.SetValue(infoKey{}, v.info)
	if e.seat != nil { // a call that comes from this VM can then be told from its context
		log.instance.SetValue(v.set.room, true)
		log.instance.SetValue(e.seat, true)
	}
	return machine, nil
}
