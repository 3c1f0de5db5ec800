package bridge

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
)

// Object is a Go value that a script holds.
type Object struct {
	Class *Class
	Self  any
	// Kept holds script values that belong with the object. They cannot go in Self, which the VM keeps alive while it
	// is open: one that referred to the object would stop it from ever being collected and closed.
	Kept     any
	resource *resource
	ended    bool
	// busy is set while a Go call that lets callbacks in is using an object of a Serial class.
	busy atomic.Bool
	// fields are those that the script has a view of. original is set if the object is a copy of a struct in another's
	// field, and leads to that struct.
	fields   []*sharedField
	original *View
}

// Close releases what the object holds. Closing twice does nothing.
func (o *Object) Close() error {
	if o.resource == nil {
		return nil
	}
	return o.resource.close()
}

func (o *Object) hasEnded() bool { return o.ended || o.resource != nil && o.resource.closed.Load() }

// Use hands an object to the running call, so that a draft is discarded if that call fails.
func (in *Instance) Use(o *Object) error {
	if o.busy.Load() {
		if err := in.awaitFree(o); err != nil {
			return err
		}
	}
	if o.resource != nil {
		in.touch(o.resource)
	}
	return nil
}

// awaitFree makes a callback wait for the Go function, if any, that is using the object.
func (in *Instance) awaitFree(o *Object) error {
	ctx := in.current
	defer context.AfterFunc(ctx, in.wake)()
	in.await(func() bool { return !o.busy.Load() || ctx.Err() != nil })
	if o.busy.Load() {
		return ctx.Err()
	}
	return nil
}

// Lend runs a callback from the Go call that is using an object of a Serial class, and lets the script use the object
// meanwhile. It returns io.EOF if the script has closed the object.
func (o *Object) Lend(in *Instance, callback func() error) error {
	o.busy.Store(false)
	in.wakeIfWaiting()
	err := callback()
	// An object may be marked busy only under the engine's lock.
	takeBack := func() error {
		if err := in.awaitFree(o); err != nil {
			return err
		}
		o.busy.Store(true)
		if o.hasEnded() {
			return io.EOF
		}
		return nil
	}
	return cmp.Or(err, in.Callback(context.Background(), nil, takeBack))
}

// touch records that the running call has used an open object.
func (in *Instance) touch(r *resource) {
	r.lastUser = in.Caller()
	if r.maker != nil {
		r.maker.follow()
	}
}

// SerialArguments appends to objects the arguments of a call on an object of a Serial class, for [RunGo].
func SerialArguments(f Frame, objects []*Object) []*Object {
	for i := range f.Args() {
		if object := f.Object(f.Arg(i)); object != nil && object.Class.Serial {
			objects = append(objects, object)
		} else if i == 0 {
			break
		}
	}
	return objects
}

// setBusy reports whether any of the objects is of a Serial class.
func setBusy(objects []*Object, busy bool) (changed bool) {
	for _, object := range objects {
		if object.Class.Serial {
			object.busy.Store(busy)
			changed = true
		}
	}
	return changed
}

// Next steps an iterator, and closes it at its end or first error.
func (o *Object) Next(f Frame) (item Value, more bool, err error) {
	in := f.Instance()
	if err := in.Use(o); err != nil || o.hasEnded() {
		return nil, false, err
	}
	if err := in.SaveEdits(); err != nil {
		return nil, false, err
	}
	defer in.LeaveGo(in.EnterGo())
	if item, err = o.Class.Next(f, o); err != nil {
		return nil, false, o.end(in, err)
	}
	return item, true, nil
}

// NextText is Next for a class that has NextText.
func (o *Object) NextText(in *Instance) (item string, more bool, err error) {
	if err := in.Use(o); err != nil || o.hasEnded() {
		return "", false, err
	}
	if err := in.SaveEdits(); err != nil {
		return "", false, err
	}
	defer in.LeaveGo(in.EnterGo())
	if item, err = RunGo(in, func() (string, error) { return o.Class.NextText(o.Self) }, o); err != nil {
		return "", false, o.end(in, err)
	}
	return item, true, nil
}

// end closes an iterator whose step has failed with err, and returns the error to raise, if any.
func (o *Object) end(in *Instance, err error) error {
	o.ended = true
	if err == io.EOF {
		return o.Close()
	}
	in.noteGoError(err)
	_ = o.Close() // the error of the step matters more
	if wrongType, ok := err.(*WrongType); ok {
		err = fault.New(fault.Argument, "%s: %v", o.Class.Name, wrongType)
	}
	return err
}

// ValueType describes a module's handle whose Go value never changes. A host passes a pointer
// to one as it does any other value, and it crosses to and from a worker as a copy.
type ValueType struct {
	// Module is the name of the module that declares the handle.
	Module string
	Shape  *Shape
	// Size gives the bytes that an object holds.
	Size func(self any) int
	// Equal reports whether two objects hold the same.
	Equal func(self, other any) bool
	// ToPlain gives the object as data with no handle in it, and FromPlain makes an object from a script's copy of that.
	ToPlain   func(self any) any
	FromPlain func(f Frame, plain Value) (self any, err error)
}

// valueTypes is written only while packages are initialized.
var valueTypes = map[reflect.Type]*ValueType{}

// DeclareValueType makes the handle stand for every *T. Call it from an init function.
func DeclareValueType[T any](declared *ValueType) {
	declared.Shape.Class.Value = declared
	valueTypes[reflect.TypeFor[T]()] = declared
}

// ValueTypeOf gives what has been declared for pointers to t, or nil.
func ValueTypeOf(t reflect.Type) *ValueType { return valueTypes[t] }

// ValueTypeNamed finds a value type by the name of its class, or gives nil.
func ValueTypeNamed(name string) *ValueType {
	for _, declared := range valueTypes {
		if declared.Shape.Class.Name == name {
			return declared
		}
	}
	return nil
}

// Restore makes an object from a copy of what ToPlain gave.
func (t *ValueType) Restore(f Frame, plain Value) (*Object, error) {
	self, err := t.FromPlain(f, plain)
	if err != nil {
		return nil, err
	}
	return &Object{Class: t.Shape.Class, Self: self}, nil
}
