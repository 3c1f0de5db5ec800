package adapter

import (
	"errors"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// causeKey is where an Error keeps the Go error that it stands for.
var causeKey = goja.NewSymbol("sennit.cause")

// cause holds a Go error where scripts cannot see it. It embeds an empty record to be an object without properties. If
// goja wrapped the error by reflection, scripts could call its methods.
type cause struct {
	record
	err error
}

// Cause returns the Go error that a thrown value stands for, or nil if the script made the value.
func Cause(thrown goja.Value) error {
	if object, ok := thrown.(*goja.Object); ok && object.ClassName() == "Error" {
		if held, ok := exported[*cause](object.GetSymbol(causeKey)); ok {
			return held.err
		}
	}
	return nil
}

// Throw throws err in the script, as an Error with its code, message and position. It does not return.
func (b *Binding) Throw(err error) {
	if thrown, ok := errors.AsType[*bridge.Thrown](err); ok && thrown.From == b.instance {
		// The error began as this script's own throw, inside a callback. An exception is thrown again as it was, unless
		// Go code has wrapped it. An interrupt always is, so that no script can catch it.
		if _, catchable := thrown.Value.(*goja.Exception); !catchable || err == error(thrown) {
			panic(thrown.Value)
		}
	}
	panic(b.errorObject(err))
}

// ErrorOfClass makes the Error that Throw would throw for err, as an instance of a global class such as RangeError.
// It stays a plain Error if a script has taken that class away.
func (b *Binding) ErrorOfClass(class string, err error) *goja.Object {
	object := b.errorObject(err)
	if constructor, ok := b.vm.GlobalObject().Get(class).(*goja.Object); ok {
		if prototype, ok := constructor.Get("prototype").(*goja.Object); ok {
			must(object.SetPrototype(prototype))
		}
	}
	return object
}

func (f *frame) NewError(err error) bridge.Value { return f.errorObject(err) }

func (b *Binding) errorObject(err error) *goja.Object {
	report := b.instance.Describe(err)
	object := b.construct(plainError, b.vm.ToValue(strings.ToValidUTF8(report.Message, "\uFFFD")))
	define(object, "code", b.vm.ToValue(string(report.Code)))
	if report.Position.Path != "" {
		define(object, "path", b.vm.ToValue(report.Position.Path))
	}
	for name, number := range report.Numbers {
		define(object, name, b.vm.ToValue(number))
	}
	must(object.DefineDataPropertySymbol(causeKey, b.vm.NewDynamicObject(&cause{err: err}), goja.FLAG_FALSE,
		goja.FLAG_FALSE, goja.FLAG_FALSE))
	return object
}

// leave is deferred by native functions. It restores the outer call's arguments, and turns a Go panic into an Error.
func (b *Binding) leave(outer arguments) {
	b.frame.call = outer
	b.throwRecovered(recover())
}

// throwRecovered throws a Go panic as an Error. goja also throws by panicking, and such a panic continues unchanged.
func (b *Binding) throwRecovered(recovered any) {
	if recovered == nil {
		return
	}
	if private.IsThrow(recovered) {
		panic(recovered)
	}
	b.Throw(bridge.Panicked(recovered))
}

// thrown wraps the failure of a script's callback for Go code. It makes the message now, since doing so may run script
// code, which is not safe later.
func (b *Binding) thrown(failure error) error {
	thrown := &bridge.Thrown{From: b.instance, Value: failure, Message: "the callback was stopped", Cause: failure}
	if exception, ok := failure.(*goja.Exception); ok {
		thrown.Message = "the callback threw a value that has no text"
		_ = b.vm.Try(func() { thrown.Message, thrown.Cause = exception.Value().String(), Cause(exception.Value()) })
	}
	return thrown
}
