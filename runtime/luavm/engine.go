package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/script"
)

// DefaultMaxSource is the largest script, in bytes, that compiles unless an option says otherwise.
const DefaultMaxSource = 4 << 20

// Option changes an engine.
type Option func(*engine)

// WithMaxSource sets the largest script, in bytes, that compiles.
func WithMaxSource(bytes int) Option { return func(e *engine) { e.maxSource = bytes } }

type engine struct {
	maxSource int
	// setups is nil if there are none. It is a pointer because engines have always been comparable.
	setups *[]func(*lua.LState) error
}

// Engine returns the Lua engine.
func Engine(opts ...Option) script.Engine {
	e := &engine{maxSource: DefaultMaxSource}
	for _, opt := range opts {
		opt(e)
	}
	return e
}

func (*engine) Name() string         { return "lua" }
func (*engine) Extensions() []string { return []string{".lua"} }

func (e *engine) Compile(name, source string) (script.Code, error) {
	compiled, err := e.compile(name, source)
	if err != nil {
		return nil, err
	}
	return compiled, nil
}
