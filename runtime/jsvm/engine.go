package jsvm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/script"
)

// DefaultMaxSource is the largest script, in bytes, that compiles unless an option says otherwise.
const DefaultMaxSource = 4 << 20

// Option changes an engine.
type Option func(*realm.Settings)

// WithMaxSource sets the largest script, in bytes, that compiles.
func WithMaxSource(bytes int) Option { return func(s *realm.Settings) { s.MaxSource = bytes } }

// WithTransform, given typescript.Transform, adds ES modules, TypeScript, top-level await and the syntax that goja
// lacks. Plain JavaScript does not go through it.
func WithTransform(transform resolve.Transform) Option {
	return func(s *realm.Settings) { s.Transform = transform }
}

// engine implements script.Engine.
type engine struct{ realm.Settings }

// Engine returns the JavaScript engine.
func Engine(opts ...Option) script.Engine {
	e := &engine{realm.Settings{MaxSource: DefaultMaxSource}}
	for _, opt := range opts {
		opt(&e.Settings)
	}
	return e
}

func (*engine) Name() string { return "js" }

func (e *engine) Extensions() []string {
	if e.Transform != nil {
		return []string{".js", ".cjs", ".mjs", ".ts", ".mts", ".cts"}
	}
	return []string{".js", ".cjs"}
}

func (e *engine) Compile(name, source string) (script.Code, error) {
	if err := private.Check(); err != nil {
		return nil, err
	}
	compiled, err := e.compile(name, source, resolve.RoleEntry)
	if err != nil {
		return nil, err
	}
	return compiled, nil
}

// WithSetup adds to each new runtime what the host has written for goja itself. Setups run in the
// order given, after the built-in globals are there and before Config.Globals are set. An error or a
// panic fails the VM's start. A worker runs those of the engine that was given to worker.Main.
//
// What a setup adds is outside the grants of Config. The deadline stops script code, but it cannot
// end a Go function of a setup's that blocks.
func WithSetup(setup func(*goja.Runtime) error) Option {
	return func(s *realm.Settings) { s.Setups = append(s.Setups, setup) }
}
