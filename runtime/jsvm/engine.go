// Package jsvm is JavaScript for package script: goja, made stoppable and
// confined, with the parts of Node that scripts take for granted.
package jsvm

import "github.com/sennit/sennit/runtime/script"

// DefaultMaxSource is the largest script, in bytes, that compiles unless an option says otherwise.
const DefaultMaxSource = 4 << 20

// Option changes an engine.
type Option func(*engine)

// WithMaxSource sets the largest script, in bytes, that compiles.
func WithMaxSource(bytes int) Option { return func(e *engine) { e.maxSource = bytes } }

type engine struct{ maxSource int }

// Engine returns the JavaScript engine.
func Engine(opts ...Option) script.Engine {
	e := &engine{maxSource: DefaultMaxSource}
	for _, opt := range opts {
		opt(e)
	}
	return e
}

func (*engine) Name() string         { return "js" }
func (*engine) Extensions() []string { return []string{".js", ".cjs"} }

func (e *engine) Compile(name, source string) (script.Code, error) {
	compiled, err := e.compile(name, source)
	if err != nil {
		return nil, err
	}
	return compiled, nil
}
