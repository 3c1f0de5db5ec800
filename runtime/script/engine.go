package script

import (
	"context"

	"github.com/sennit/sennit/bindings"
)

// Engine is a language. Hosts get one from luavm.Engine or jsvm.Engine and pass it
// on; its methods are for this package and for code that wraps an engine.
type Engine interface {
	// Name is the language's short name, such as "lua".
	Name() string
	// Extensions lists the file name endings of its scripts, such as ".lua".
	Extensions() []string
	// Compile returns code that any number of this engine's machines can run.
	Compile(name, source string) (Code, error)
	// Start makes a machine. The configuration has its defaults filled in.
	Start(c Config) (Machine, error)
}

// Code is a compiled script, in a form known only to its engine.
type Code interface {
	// Name is the name that the script was compiled under.
	Name() string
	// Check finds the syntax errors that Compile has left for Run to find, if any.
	Check() error
}

// Machine is one running engine. A VM gives it one call at a time.
// A call returns soon after ctx ends, and fails with an *Error.
type Machine interface {
	// Run runs a script, and remembers what it returned or exported.
	Run(ctx context.Context, code Code) error
	// Exports lists the functions that scripts have returned or exported.
	Exports() []string
	// Eval runs source and stores its value where result points.
	Eval(ctx context.Context, source string, result any) error
	// Call calls an exported or global function and stores its value where result points.
	Call(ctx context.Context, function string, args []any, result any) error
	// Show runs an entry and returns its value as text.
	Show(ctx context.Context, entry Entry) (string, error)
	// Members lists what can follow a path of names, and runs no script code.
	Members(ctx context.Context, path []string) (Members, error)
	// Guard runs Go code that enters the engine through a callback, as a call of its own.
	Guard(ctx context.Context, call func(context.Context) error) error
	// Complete finishes the writers that scripts have left open.
	Complete() error
	// Instance is the state of the modules.
	Instance() *bindings.Instance
	// Lost reports whether the machine's state has gone since its last call.
	Lost() bool
	// Close drops unfinished writers and frees the machine.
	Close() error
}

// Entry is source typed by a person, whose value is wanted for them to read.
type Entry struct {
	// Name stands for the file in errors.
	Name   string
	Source string
	// Prompt shows the value as a REPL does: strings quoted, long output cut, and
	// nothing for no value. The value becomes _, and locals last to the next entry.
	Prompt bool
	// CheckOnly compiles the entry and runs nothing. An unfinished one fails with ErrIncomplete.
	CheckOnly bool
}

// Members is what a value offers, for completing a name.
type Members struct {
	// Found is false if the value is absent, or could be reached only by running script code.
	Found bool
	// Type is the name of a handle's type.
	Type  string
	Names []string
}
