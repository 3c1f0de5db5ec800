// Package compile compiles Lua with gopher-lua, and has package interp translate the result. It first rewrites the
// syntax tree, for two reasons:
//
//   - The compiler gets some forms wrong. Each repair's comment states the fault, and a test fails once the engine no
//     longer has it.
//   - The compiler loses what our loop needs, such as the names of locals, and searches its constants one by one. So
//     each node gets an [interp.Site], whose number it carries as its line, and its constants stay there.
//
// walk.go traverses the tree, scopes.go follows its locals and labels, and nodes.go builds new nodes. functions.go,
// expressions.go, constructors.go, assignments.go and loops.go each rewrite that syntax. sizes.go refuses what is too
// long for the compiler.
package compile

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Error is source that cannot be compiled.
type Error struct {
	Line    int
	Message string
	TooDeep bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func refuse(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Chunk compiles a syntax tree, which it changes.
func Chunk(chunk []ast.Stmt, source *interp.Source) (proto *interp.Proto, failure *Error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *Error:
			failure = recovered
		default:
			failure = &Error{Message: fmt.Sprint("the compiler failed: ", recovered)}
		}
	}()
	w := &walker{source: source, names: map[string]*binding{}}
	return w.compile(interp.Definition{IsVararg: true}, nil, chunk), nil
}
