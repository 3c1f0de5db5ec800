package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/compile"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/syntax"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// code is a compiled script. Its text shares an allocation with the name in proto; see joinSource.
type code struct {
	proto *lua.FunctionProto
	text  string
}

func (c *code) Check() error { return nil }
func (c *code) Name() string { return c.proto.SourceName }

// compile compiles the text of a file, whose first line is skipped if it begins with #.
func (e *engine) compile(name, text string) (*code, *script.Error) {
	return e.compileWith(name, markFirstLine(text), nil)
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

func (e *engine) compileWith(name, text string, change rewrite) (*code, *script.Error) {
	text, refusal := vmutil.PrepareSource(name, text, "--", e.maxSource)
	if refusal != nil {
		return nil, refusal
	}
	name, text = joinSource(name, text)
	chunk, failure := parseChunk(name, text)
	if failure != nil {
		return nil, failure
	}
	if change != nil {
		chunk = change(chunk)
	}
	return compileChunk(name, text, chunk)
}

// compileEntry compiles what was typed at a prompt or given to Eval, which may be an expression or statements.
func (e *engine) compileEntry(name, text string, change rewrite) (*code, *script.Error) {
	expression, expressionErr := e.compileWith(name, "return "+text, change)
	if expressionErr == nil {
		expression.text = strings.TrimPrefix(expression.text, "return ")
		return expression, nil
	}
	statements, err := e.compileWith(name, text, change)
	if err != nil && expressionErr.Cause == script.ErrIncomplete {
		err.Cause = script.ErrIncomplete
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

func compileChunk(name, text string, chunk []ast.Stmt) (*code, *script.Error) {
	if err := interp.Check(); err != nil {
		return nil, script.AsError(err)
	}
	proto, err := compile.Chunk(chunk, name)
	if err == nil {
		return &code{proto, text}, nil
	}
	failure := &script.Error{Code: script.Syntax, Message: err.Error(), File: name}
	switch err := err.(type) {
	case *lua.CompileError:
		failure.Message, failure.Line = err.Message, err.Line
	case *compile.Error:
		failure.Message, failure.Line = err.Message, err.Line
		if err.TooDeep {
			failure.Code = fault.Limit
		}
	}
	failure.Source = vmutil.SourceLine(text, failure.Line)
	return nil, failure
}
