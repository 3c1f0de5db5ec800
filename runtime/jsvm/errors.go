package jsvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// try runs work, and turns whatever goja panics with into an error.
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

// failure turns any error of a call into the script.Error that the host sees.
func (m *machine) failure(ctx context.Context, err error) *script.Error {
	if known, ok := err.(*script.Error); ok {
		return known
	}
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return m.addPosition(script.Stopped(ctx), interrupted.Stack())
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		message := fmt.Sprintf("stack overflow: calls are nested more than %d deep", m.config.MaxDepth)
		return m.addPosition(&script.Error{Code: fault.Limit, Message: message}, overflow.Stack())
	}
	switch err := err.(type) {
	case *goja.Exception:
		return m.uncaught(ctx, err.Value(), err.Stack())
	case *thrown:
		stack := err.stack
		if isError(err.value) {
			if made := m.rethrow(err.value).Stack(); len(made) > 0 {
				stack = made
			}
		}
		return m.uncaught(ctx, err.value, stack)
	case *bridge.Thrown: // from a callback that the host has called while the VM was idle
		failure := script.AsError(err)
		if exception, ok := err.Value.(*goja.Exception); ok && err.From == m.instance {
			m.keepThrown(failure, exception.Value())
		}
		return failure
	}
	return script.AsError(err)
}

// rethrow throws a value again, which is the only way to read the stack from where an Error was made.
func (m *machine) rethrow(value goja.Value) *goja.Exception {
	return m.vm.Try(func() { panic(value) })
}

func isError(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && object.ClassName() == "Error"
}

// uncaught makes the failure for a value that the script threw and did not catch.
func (m *machine) uncaught(ctx context.Context, value goja.Value, stack []goja.StackFrame) *script.Error {
	failure := &script.Error{Code: script.Runtime, Message: "the script threw a value that has no text"}
	_ = m.try(func() error { // if formatting the value fails, the message above stands
		cause := thrownReader{m}.GoError(value)
		if known, ok := cause.(*script.Error); ok && known.Stack == nil { // a module that does not compile
			*failure = *known
			if failure.Cause == script.ErrIncomplete { // more input cannot fix an error in another file
				failure.Cause = nil
			}
			return nil
		}
		if cause != nil {
			failure.Code, failure.Cause = script.AsError(cause).Code, cause
		}
		failure.Message = m.thrownMessage(value)
		return nil
	})
	if ctx.Err() == nil {
		m.keepThrown(failure, value)
	}
	if ctx.Err() != nil { // copying the value can run script code, so the call may have ended only now
		failure = script.Stopped(ctx)
	}
	return m.addPosition(failure, stack)
}

// thrownMessage returns the message of a thrown value, which may run its toString.
func (m *machine) thrownMessage(value goja.Value) string {
	switch {
	case adapter.Cause(value) != nil:
		return value.(*goja.Object).Get("message").String()
	case isError(value): // as in Node, its own toString is not asked, since that may say something else
		return realm.Realm{VM: m.vm}.Method("Error", "toString", value).String()
	}
	return inspect.Value(m.vm, value, inspect.Style{Cut: true})
}

// addPosition fills in a failure's file, line and stack, from the frames that belong to scripts.
func (m *machine) addPosition(failure *script.Error, stack []goja.StackFrame) *script.Error {
	for _, frame := range stack {
		c, found := sourceOf(frame)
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
		position := fmt.Sprintf("%s:%d:%d", c.name, line, column)
		if name := frame.FuncName(); name != "<anonymous>" {
			position = name + " (" + position + ")"
		}
		failure.Stack = append(failure.Stack, position)
	}
	failure.File, failure.Stack = cmp.Or(failure.File, m.running), vmutil.ShortenStack(failure.Stack)
	return failure
}
