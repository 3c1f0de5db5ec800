package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// Package script exports these two. They are defined here so that package wire can carry them out of a worker.
var (
	ErrNoFunction = errors.New("no such function")
	ErrIncomplete = errors.New("the source is unfinished")
)

// ResultIndex is the Index of a BadValue that the Go side returned.
const ResultIndex = -1

// BadValue is a failed conversion. The Function that receives it adds the names of the function and the
// parameter.
type BadValue struct {
	Index int
	Err   error
}

func (e *BadValue) Error() string { return e.Err.Error() }

// WrongType is a value of another type altogether, as opposed to a bad value of the right type.
type WrongType struct{ Want, Got string }

func (e *WrongType) Error() string { return "expected " + e.Want + ", got " + e.Got }

// Expected reports that v is not what want describes.
func Expected(f Frame, want string, v Value) error { return &WrongType{want, f.Describe(v)} }

// maxPathLength limits the path that is put in front of a message about deeply nested data.
const maxPathLength = 300

// Within puts where a value lies, such as "item 2", in front of the error about it.
func Within(err error, where string) error {
	if wrongType, ok := err.(*WrongType); ok {
		return fault.New(fault.Argument, "%s: %v", where, wrongType)
	}
	inner, ok := err.(*fault.Error)
	if !ok {
		return err
	}
	outer := *inner
	outer.Message = where + ": " + inner.Message
	return &outer
}

// WithinItem is Within for an item of a list.
func WithinItem(f Frame, err error, index int) error {
	return withinPart(err, fmt.Sprint("item ", index+f.Instance().Dialect.Origin))
}

// WithinKey is Within for a value of a map.
func WithinKey(err error, key string) error { return withinPart(err, "key "+fault.Quote(key)) }

func withinPart(err error, where string) error {
	if inner, ok := err.(*fault.Error); ok && len(inner.Message) > maxPathLength {
		return err
	}
	return Within(err, where)
}

// Unknown reports a name that is not among the known ones, with the nearest of them.
func Unknown(what, name string, known []string) error {
	err := fault.New(fault.Argument, "unknown %s %s", what, fault.Quote(name))
	if nearest, found := fault.Nearest(name, known); found {
		err.Message += "; did you mean " + fault.Quote(nearest) + "?"
	} else if len(known) > 0 {
		err.Message += "; use one of: " + strings.Join(known, ", ")
	}
	return err
}

// Panicked turns what recover returned into an error.
func Panicked(recovered any) error {
	if failure, ok := recovered.(CallbackFailure); ok {
		return failure.Err
	}
	cause, _ := recovered.(error)
	return fault.New(fault.Panic, "a Go function panicked: %v", recovered).Because(cause)
}

// Thrown is a script's error on its way through Go code, out of a callback.
// The adapter that made it raises Value again, unchanged.
type Thrown struct {
	From    *Instance
	Value   Value
	Message string
	Cause   error
}

func (e *Thrown) Error() string { return e.Message }

// Unwrap returns the Go error that the script's error stands for, if any.
func (e *Thrown) Unwrap() error { return e.Cause }

// Report is what a script sees of a Go error.
type Report struct {
	Code    fault.Code
	Message string
	// Position holds the path, line, column and offset.
	Position fault.Error
}

// Describe gives a Go error its code, and its message with the host's advice and in the language's spelling.
func (in *Instance) Describe(err error) Report {
	known, ok := errors.AsType[*fault.Error](err)
	switch {
	case ok:
		respelled := known.Reworded(in.Advice)
		respelled.Message = in.Dialect.Respell(respelled.Message)
		return Report{known.Code, strings.Replace(err.Error(), known.Error(), respelled.Error(), 1), *known}
	case errors.Is(err, context.DeadlineExceeded):
		return Report{Code: fault.Limit, Message: err.Error()}
	}
	if _, ok := errors.AsType[*WrongType](err); ok {
		return Report{Code: fault.Argument, Message: err.Error()}
	}
	return Report{Code: fault.Host, Message: err.Error()}
}

// Numbers lists the numeric parts of the position that are known.
func (r *Report) Numbers(yield func(name string, value float64) bool) {
	_ = (r.Position.Line == 0 || yield("line", float64(r.Position.Line))) &&
		(r.Position.Column == 0 || yield("column", float64(r.Position.Column))) &&
		(!r.Position.HasOffset || yield("offset", float64(r.Position.Offset)))
}
