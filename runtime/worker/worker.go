package worker

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker/internal/sandbox"
)

// Setup says what a child can build, since closures cannot cross to it.
type Setup struct {
	// Engines are matched by name to the one given to Engine. Their options are the ones that count.
	Engines []script.Engine
	// Modules run inside the worker when a Config has a module of the same name. The
	// standard modules always do, with the Config's grants. Every other module, and
	// every global, stays in the host and is reached over a pipe.
	Modules []bindings.Module
}

// The limits that a zero in Limits stands for.
const (
	DefaultMemory = 512 << 20
	DefaultStack  = 64 << 20
)

// Limits are a worker's hard limits. Passing one ends the worker, and the call
// fails with the code limit and script.ErrLost.
type Limits struct {
	// Memory bounds the bytes in use, garbage not counted. A negative value means no limit. A VM's
	// Config.MaxMemory takes its place, unless this is set and is lower.
	Memory int64
	// Time bounds each call, besides Config.Timeout and the context. All three are
	// hard: a script that has not stopped 200 ms after one of them is killed.
	Time time.Duration
	// Stack bounds the bytes of Go stack that the engine may use.
	Stack int
	// Sandbox has the kernel confine the worker, where CanSandbox allows: it cannot open files or sockets,
	// start programs or reach other processes, and nor can the modules of the Setup. Granted files come
	// through the host. It is refused beside Config.Trusted.
	Sandbox bool
}

// childMarker in the environment holds a child's pipes.
const childMarker = "SENNIT_WORKER"

var registered atomic.Pointer[Setup]

// Main must come first in main, or in TestMain. In the host it returns at
// once. In a child it serves the host, and never returns.
func Main(s Setup) {
	if pipes, isChild := os.LookupEnv(childMarker); isChild {
		os.Exit(serveHost(s, pipes))
	}
	registered.Store(&s)
}

type engine struct {
	script.Engine
	limits Limits
	// dialect gives the conventions of the inner engine's language, which it learns by starting that engine once.
	dialect func() (*bridge.Dialect, error)
}

// Engine returns an engine that runs e in a child process for each VM. After a VM's
// worker has died its next call starts another, with no state; a pool runs its program again.
func Engine(e script.Engine, l Limits) script.Engine {
	l.Stack = cmp.Or(max(l.Stack, 0), DefaultStack)
	return &engine{e, l, sync.OnceValues(func() (*bridge.Dialect, error) {
		m, err := e.Start(script.Config{MaxDepth: 100, MaxBytes: 1 << 30})
		if err != nil {
			return nil, err
		}
		return bridge.Of(m.Instance()).Dialect, m.Close()
	})}
}

// limits returns the limits of this VM.
func (m *machine) limits() Limits {
	l, own := m.engine.limits, m.config.MaxMemory
	if own > 0 && (l.Memory <= 0 || own < l.Memory) {
		l.Memory = own
	}
	l.Memory = cmp.Or(l.Memory, DefaultMemory)
	return l
}

// code holds source that has not been compiled, since even compiling it could take the host down.
type code struct {
	engine       *engine
	name, source string
	backoff      backoff
}

func (e *engine) Compile(name, source string) (script.Code, error) {
	return &code{engine: e, name: name, source: source}, nil
}

func (c *code) Name() string { return c.name }

func (e *engine) Start(c script.Config) (script.Machine, error) {
	setup := registered.Load()
	switch {
	case setup == nil:
		return nil, fault.New(fault.Argument, "workers need worker.Main; make it the first call in main, or in TestMain")
	case e.limits.Sandbox && c.Trusted:
		return nil, fault.New(fault.Argument,
			"Limits.Sandbox forbids the files and programs that Config.Trusted grants; set only one of them")
	case !slices.ContainsFunc(setup.Engines, func(known script.Engine) bool { return known.Name() == e.Name() }):
		return nil, fault.New(fault.Argument, "the engine %s is not in the Setup given to worker.Main; add it",
			fault.Quote(e.Name()))
	}
	dialect, err := e.dialect()
	if err != nil {
		return nil, err
	}
	m := &machine{engine: e, setup: setup, config: c, instance: bridge.NewInstance(dialect), backoff: new(backoff)}
	m.instance.MaxBytes = c.MaxBytes
	if err := m.spawn(); err != nil {
		return nil, err
	}
	return m, nil
}

var standardModules = sync.OnceValue(func() []bindings.Module { return std.Modules() })

// CanSandbox returns nil if the kernel can confine a worker as Limits.Sandbox asks, and otherwise says why not.
// Workers then run unconfined, so a host that must have the confinement should check this first.
func CanSandbox() error {
	if err := sandbox.Available(); err != nil {
		return fault.New(fault.IO, "the kernel cannot confine a worker: %v", err).Because(err)
	}
	return nil
}

// confine has the kernel confine this process, if the limits ask for that. A child calls it before it reads a script.
// Where the kernel is able to, a failure is an error, since CanSandbox has promised the host a sandbox.
func confine(l Limits) error {
	if !l.Sandbox || CanSandbox() != nil {
		return nil
	}
	if err := sandbox.Enter(); err != nil {
		return fault.New(fault.IO, "cannot confine the worker: %v", err).Because(err)
	}
	return nil
}
