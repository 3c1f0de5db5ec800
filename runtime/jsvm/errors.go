package jsvm

import (
	"context"
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

// try turns whatever goja panics with into an error.
func (m *machine) try(work func() error) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *goja.InterruptedError:
			err = recovered
		case *goja.StackOverflowError:
			err = recovered
		default:
			err = &script.Error{Code: fault.Panic, Message: fmt.Sprint("the JavaScript engine panicked: ", recovered)}
		}
	}()
	if thrown := m.vm.Try(func() { err = work() }); thrown != nil {
		return thrown
	}
	return err
}

func (m *machine) failure(ctx context.Context, err error) *script.Error {
	if known, ok := err.(*script.Error); ok {
		return known
	}
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return m.place(script.Stopped(ctx), interrupted.Stack())
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		message := fmt.Sprintf("stack overflow: calls are nested more than %d deep", m.config.MaxDepth)
		return m.place(&script.Error{Code: fault.Limit, Message: message}, overflow.Stack())
	}
	exception, ok := err.(*goja.Exception)
	if !ok {
		return script.AsError(err)
	}
	failure := &script.Error{Code: script.Runtime, Message: "the script threw a value that has no text"}
	_ = m.try(func() error { // if wording the value fails, the message above stands
		thrown := exception.Value()
		if cause := jsbind.Cause(thrown); cause != nil {
			failure.Code, failure.Cause = script.AsError(cause).Code, cause
			thrown = thrown.(*goja.Object).Get("message")
		}
		failure.Message = thrown.String()
		return nil
	})
	if ctx.Err() != nil {
		failure = script.Stopped(ctx)
	}
	return m.place(failure, exception.Stack())
}

// place fills in where the script was.
func (m *machine) place(failure *script.Error, stack []goja.StackFrame) *script.Error {
	for _, frame := range stack {
		position := frame.Position()
		text, known := m.texts[position.Filename]
		if !known {
			continue
		}
		line := source.Line(text, position.Line)
		column := source.Column(line, position.Column-1)
		if failure.Stack == nil {
			failure.File, failure.Line, failure.Column, failure.Source = position.Filename, position.Line, column, line
		}
		place := fmt.Sprintf("%s:%d:%d", position.Filename, position.Line, column)
		if name := frame.FuncName(); name != "<anonymous>" {
			place = name + " (" + place + ")"
		}
		failure.Stack = append(failure.Stack, place)
	}
	failure.Stack = source.Shorten(failure.Stack)
	return failure
}
