package script

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/unitext"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// The codes that an Error has besides those of package fault.
const (
	Syntax   fault.Code = "syntax"   // the source does not compile
	Runtime  fault.Code = "runtime"  // the script raised an error of its own, or the language did
	Canceled fault.Code = "canceled" // the context was canceled; a deadline is fault.Limit
	Exit     fault.Code = "exit"     // the script asked to exit, with Status
)

// Causes that errors.Is finds through an Error.
var (
	ErrClosed     = errors.New("the VM is closed")
	ErrNoFunction = bridge.ErrNoFunction
	// ErrLost marks every failure after which the VM's state is gone: its worker has died, its pool has replaced
	// it, or the memory guard has dropped it.
	ErrLost = errors.New("the VM's state is lost")
	// ErrIncomplete marks a syntax error that more source could fix.
	ErrIncomplete = bridge.ErrIncomplete
)

// Error is every failure of a script.
type Error struct {
	Code    fault.Code
	Message string
	// File, Line and Column are the position in the script, counted from 1, or zero if unknown. A position in data is
	// on the *fault.Error that errors.As finds.
	File         string
	Line, Column int
	// Source is the text of that line, if known.
	Source string
	// Stack has one line for each script call, the innermost first.
	Stack []string
	// Status is the exit status that the script asked for. After an uncaught error it is zero, unless a JavaScript
	// listener for the event "exit" has set another.
	Status int
	// Dropped names the files whose open writers were dropped by this failure. The files that they would have replaced
	// are unchanged.
	Dropped []string
	Cause   error
	// Thrown is the engine's copy of the value that the script threw, or nil if it threw none. See Decode.
	Thrown interface{ Decode(into any) error }

	// replaced says that a pool or the memory guard has given up the VM for this failure.
	replaced bool
}

// Error returns the position and the message.
func (e *Error) Error() string {
	position := e.File
	if e.Line > 0 {
		position += fmt.Sprint(":", e.Line)
	}
	if e.Line > 0 && e.Column > 0 {
		position += fmt.Sprint(":", e.Column)
	}
	message := e.Message
	if len(e.Dropped) > 0 {
		message += "; " + bridge.DescribeDropped(e.Dropped)
	}
	if position == "" {
		return message
	}
	return position + ": " + message
}

// Is finds ErrLost in a failure for which a pool has replaced the VM.
func (e *Error) Is(target error) bool { return e.replaced && target == ErrLost }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Decode fills what into points to from the value that the script threw, as Call converts a result.
// A JavaScript Error gives its own fields. A struct need not have the fields message, name and cause.
// The value was copied when the call failed, so any goroutine may decode it, even after Close.
func (e *Error) Decode(into any) error {
	if e.Thrown == nil {
		return fault.New(fault.Argument, "this failure has no thrown value to decode; see its Code and Message")
	}
	return e.Thrown.Decode(into)
}

// Report returns the message, the source line with a caret, the stack and the thrown
// value's causes, in a form that is safe to print to a terminal.
func (e *Error) Report() string {
	lines := strings.Split(e.Error(), "\n")
	if strings.TrimSpace(e.Source) != "" {
		lines = append(lines, e.excerpt()...)
	}
	lines = appendStack(lines, e.Stack)
	if causes, ok := e.Cause.(*bridge.Causes); ok {
		outer := e.Stack
		for _, cause := range causes.Chain {
			lines = append(lines, strings.Split("caused by: "+cause.Message, "\n")...)
			lines, outer = appendStack(lines, ownCalls(cause.Stack, outer)), cause.Stack
		}
	}
	for i, line := range lines {
		lines[i] = fault.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func appendStack(lines, stack []string) []string {
	for _, call := range stack {
		lines = append(lines, "    at "+call)
	}
	return lines
}

// ownCalls leaves out the callers that a cause shares with the error which it led to.
func ownCalls(stack, outer []string) []string {
	for len(stack) > 1 && len(outer) > 0 && stack[len(stack)-1] == outer[len(outer)-1] {
		stack, outer = stack[:len(stack)-1], outer[:len(outer)-1]
	}
	return stack
}

func (e *Error) excerpt() []string {
	const contextWidth = 100 // characters shown on each side, since minified code is one line
	source := []rune(e.Source)
	at := min(max(e.Column-1, 0), len(source))
	before, after := string(source[max(at-contextWidth, 0):at]), string(source[at:min(at+contextWidth, len(source))])
	gutter := fmt.Sprintf("%5d | ", e.Line)
	lines := []string{gutter + before + after}
	if e.Column > 0 {
		lines = append(lines, strings.Repeat(" ", len(gutter)-2)+"| "+blankOut(fault.Printable(before))+"^")
	}
	return lines
}

// Stopped returns the error for a call whose context has ended.
func Stopped(ctx context.Context) *Error {
	if over, ok := context.Cause(ctx).(alarm.OverCPU); ok {
		return stoppedFor(over, nil)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Code: fault.Limit, Message: "the script passed its time limit", Cause: ctx.Err()}
	}
	return &Error{Code: Canceled, Message: "the script was interrupted", Cause: ctx.Err()}
}

func stoppedWaiting(ctx context.Context) error {
	stopped := Stopped(ctx)
	stopped.Message = "the call gave up waiting for another to finish: " + ctx.Err().Error()
	return stopped
}

func waitsForItself() error {
	return &Error{Code: fault.Argument,
		Message: "a Go function called back into the script that is waiting for it; use a callback, or make the " +
			"call afterwards"}
}

func closedError() error {
	return &Error{Code: fault.Argument, Message: ErrClosed.Error(), Cause: ErrClosed}
}

func noEngine() error {
	return &Error{Code: fault.Argument, Message: "no engine was given; pass luavm.Engine() or jsvm.Engine()"}
}

// AsError returns err if it is an *Error, and else makes it the cause of one.
func AsError(err error) *Error {
	if known, ok := err.(*Error); ok {
		return known
	}
	code := fault.Host
	if known, ok := errors.AsType[*fault.Error](err); ok {
		code = known.Code
	} else if errors.Is(err, context.DeadlineExceeded) {
		code = fault.Limit
	}
	return &Error{Code: code, Message: err.Error(), Cause: err}
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	return AsError(err)
}

// blankOut returns spaces and tabs that take as much room on a terminal as text.
func blankOut(text string) string {
	pieces := strings.Split(text, "\t")
	for i, piece := range pieces {
		columns, _ := unitext.Width(piece, nil) // an excerpt is too short to pass its limit
		pieces[i] = strings.Repeat(" ", columns)
	}
	return strings.Join(pieces, "\t")
}
