package luavm

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/compile"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/syntax"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// code is a compiled script.
type code struct {
	proto *interp.Proto
	// added is the length of what compileEntry has put before the text.
	added int
}

func (c *code) Check() error { return nil }
func (c *code) Name() string { return c.proto.SourceName }

// compile compiles the text of a file, whose first line is skipped if it begins with #.
func (e *engine) compile(name, text string) (*code, *script.Error) {
	return e.compileWith(fileChunk(name), markFirstLine(text), nil)
}

// fileChunk returns the full name of a chunk that has come from a file, or from the host.
func fileChunk(name string) string {
	if name == "stdin" || name == "" {
		return "=" + name
	}
	return "@" + name
}

// markFirstLine turns any first line that begins with # into a #! line, which is then skipped. Lua skips both kinds,
// and the engine's parser neither.
func markFirstLine(text string) string {
	rest, marked := strings.CutPrefix(strings.TrimPrefix(text, "\ufeff"), "#")
	if marked && !strings.HasPrefix(rest, "!") {
		return "#!" + rest
	}
	return text
}

// rewrite changes a chunk before it is compiled. It may be nil.
type rewrite func([]ast.Stmt) []ast.Stmt

// compileWith takes the full name of the chunk, as load does.
func (e *engine) compileWith(fullName, text string, change rewrite) (*code, *script.Error) {
	name := chunkName(fullName)
	text, refusal := vmutil.PrepareSource(name, text, "--", e.maxSource)
	if refusal != nil {
		return nil, refusal
	}
	chunk, failure := parseChunk(name, text)
	if failure != nil {
		return nil, failure
	}
	if change != nil {
		chunk = change(chunk)
	}
	return compileChunk(&interp.Source{Name: name, FullName: fullName, Text: text}, chunk)
}

// compileEntry compiles what was typed at a prompt or given to Eval, which may be an expression or statements.
func (e *engine) compileEntry(name, text string, change rewrite) (*code, *script.Error) {
	const prefix = "return "
	expression, expressionErr := e.compileWith(fileChunk(name), prefix+text, change)
	if expressionErr == nil {
		expression.added = len(prefix)
		return expression, nil
	}
	statements, err := e.compileWith(fileChunk(name), text, change)
	if err != nil && expressionErr.Cause == script.ErrIncomplete {
		err.Cause = script.ErrIncomplete
	} else if err != nil && err.Cause == nil && err.Line == 1 && expressionErr.Line == 1 &&
		expressionErr.Column-len(prefix) > err.Column { // it reads further as an expression, so it was meant as one
		expressionErr.Column, expressionErr.Source = expressionErr.Column-len(prefix), err.Source
		return nil, expressionErr
	}
	return statements, err
}

func parseChunk(name, text string) ([]ast.Stmt, *script.Error) {
	chunk, err := syntax.Parse(text, name)
	if err == nil {
		return chunk, nil
	}
	failure := &script.Error{Code: script.Syntax, Message: err.Message, File: name, Line: err.Line, Column: err.Column,
		Source: vmutil.SourceLine(text, err.Line)}
	if err.TooDeep {
		failure.Code = fault.Limit
	} else if err.Incomplete {
		failure.Cause = script.ErrIncomplete
	}
	return nil, failure
}

func compileChunk(source *interp.Source, chunk []ast.Stmt) (*code, *script.Error) {
	if err := interp.Check(); err != nil {
		return nil, script.AsError(err)
	}
	proto, err := compile.Chunk(chunk, source)
	if err == nil {
		return &code{proto: proto}, nil
	}
	failure := &script.Error{Code: script.Syntax, Message: err.Message, File: source.Name, Line: err.Line,
		Source: vmutil.SourceLine(source.Text, err.Line)}
	if err.TooDeep {
		failure.Code = fault.Limit
	}
	return nil, failure
}
