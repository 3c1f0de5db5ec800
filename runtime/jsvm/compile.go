package jsvm

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

type code struct {
	program    *goja.Program
	name, text string
}

func (c *code) Name() string { return c.name }

func (e *engine) compile(name, text string) (*code, *script.Error) {
	text, refusal := source.Prepare(name, text, "//", e.maxSource)
	if refusal != nil {
		return nil, refusal
	}
	// A source-map comment would have the parser read any file on the disk.
	tree, err := parser.ParseFile(nil, name, text, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, syntaxError(name, text, err)
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		return nil, syntaxError(name, text, err)
	}
	return &code{program, name, text}, nil
}

func syntaxError(name, text string, err error) *script.Error {
	failure := &script.Error{Code: script.Syntax, Message: err.Error(), File: name}
	switch err := err.(type) {
	case parser.ErrorList:
		place := err[0].File.Position(err[0].Offset)
		failure.Message, failure.Line, failure.Column = err[0].Message, place.Line, place.Column
	case *goja.CompilerSyntaxError:
		if err.File != nil {
			place := err.File.Position(err.Offset)
			failure.Message, failure.Line, failure.Column = err.Message, place.Line, place.Column
		}
	}
	if strings.Contains(failure.Message, "Unexpected end of input") {
		failure.Cause = script.ErrIncomplete
	}
	failure.Message = "SyntaxError: " + failure.Message
	failure.Source = source.Line(text, failure.Line)
	failure.Column = source.Column(failure.Source, failure.Column-1)
	return failure
}
