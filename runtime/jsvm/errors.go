package jsvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/jsvm/internal/builtins"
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
	switch err := err.(type) {
	case *goja.Exception:
		return m.uncaught(ctx, err.Value(), err.Stack())
	case *thrown:
		stack := err.stack
		if isError(err.value) { // throwing it is the way to read where it was made
			if made := m.vm.Try(func() { panic(err.value) }).Stack(); len(made) > 0 {
				stack = made
			}
		}
		return m.uncaught(ctx, err.value, stack)
	}
	return script.AsError(err)
}

func isError(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && object.ClassName() == "Error"
}

func (m *machine) uncaught(ctx context.Context, value goja.Value, stack []goja.StackFrame) *script.Error {
	failure := &script.Error{Code: script.Runtime, Message: "the script threw a value that has no text"}
	_ = m.try(func() error { // if wording the value fails, the message above stands
		cause := jsbind.Cause(value)
		if known, ok := cause.(*script.Error); ok && known.Stack == nil { // a module that does not compile
			*failure = *known
			if failure.Cause == script.ErrIncomplete { // more typing will not mend another file
				failure.Cause = nil
			}
		} else if cause != nil {
			failure.Code, failure.Cause = script.AsError(cause).Code, cause
			failure.Message = value.(*goja.Object).Get("message").String()
		} else if isError(value) {
			failure.Message = value.String()
		} else {
			failure.Message = builtins.Inspect(m.vm, value, builtins.Style{Cut: true})
		}
		return nil
	})
	if ctx.Err() != nil {
		failure = script.Stopped(ctx)
	}
	return m.place(failure, stack)
}

// place fills in where the script was.
func (m *machine) place(failure *script.Error, stack []goja.StackFrame) *script.Error {
	for _, frame := range stack {
		c, found := listingOf(frame)
		if !found || frame.FuncName() == scopeHook {
			continue
		}
		line, column, text := c.locate(frame.Position())
		if line == 0 {
			continue
		}
		if failure.File == "" {
			failure.File, failure.Line, failure.Column, failure.Source = c.name, line, column, text
		}
		place := fmt.Sprintf("%s:%d:%d", c.name, line, column)
		if name := frame.FuncName(); name != "<anonymous>" {
			place = name + " (" + place + ")"
		}
		failure.Stack = append(failure.Stack, place)
	}
	failure.File, failure.Stack = cmp.Or(failure.File, m.running), source.Shorten(failure.Stack)
	return failure
}
