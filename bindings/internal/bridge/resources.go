package bridge

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"weak"

	"github.com/sennit/sennit/core/fault"
)

// Object is a Go value that a script holds.
type Object struct {
	Class    *Class
	Self     any
	resource *resource
	ended    bool
}

// Draft is output that takes effect only when it is closed.
type Draft interface {
	io.Closer
	Discard()
}

type resource struct {
	closer io.Closer // nil once closed
	holder weak.Pointer[Object]
	call   uint64 // the call that opened it
}

func (r *resource) close() error {
	closer := r.closer
	if closer == nil {
		return nil
	}
	r.closer = nil
	return closer.Close()
}

func (r *resource) isDraft() bool {
	_, ok := r.closer.(Draft)
	return ok
}

func (r *resource) drop() error {
	if draft, ok := r.closer.(Draft); ok {
		r.closer = nil
		draft.Discard()
	}
	return r.close()
}

// Close releases what the object holds. Closing twice does nothing.
func (o *Object) Close() error {
	if o.resource == nil {
		return nil
	}
	return o.resource.close()
}

func (o *Object) hasEnded() bool { return o.ended || o.resource != nil && o.resource.closer == nil }

// Next steps an iterator, and closes it at its end or first error.
func (o *Object) Next(f Frame) (item Value, more bool, err error) {
	if o.hasEnded() {
		return nil, false, nil
	}
	if item, err = o.Class.Next(f, o.Self); err != nil {
		return nil, false, o.end(err)
	}
	return item, true, nil
}

// NextText is Next for a class that has NextText.
func (o *Object) NextText() (item string, more bool, err error) {
	if o.hasEnded() {
		return "", false, nil
	}
	if item, err = o.Class.NextText(o.Self); err != nil {
		return "", false, o.end(err)
	}
	return item, true, nil
}

func (o *Object) end(err error) error {
	o.ended = true
	if closeErr := o.Close(); err == io.EOF {
		return closeErr
	}
	if wrong, ok := err.(*WrongType); ok {
		err = fault.New(fault.Argument, "%s: %v", o.Class.Name, wrong)
	}
	return err
}

// spareResources is how many objects may pile up before dropped ones are looked
// for. Lua's for loop has no closing step, so dropping a reader is ordinary use.
const spareResources = 128

// Resources tracks the open objects of a VM.
type Resources struct {
	open      []*resource
	survivors int
	call      uint64
}

// Track returns an object that is closed with the VM, or once the script has dropped it.
func (r *Resources) Track(class *Class, self io.Closer) *Object {
	if len(r.open) >= 2*r.survivors+spareResources {
		if r.sweep(); len(r.open) >= r.survivors+spareResources/2 {
			r.Reclaim()
		}
	}
	object := &Object{Class: class, Self: self}
	object.resource = &resource{closer: self, holder: weak.Make(object), call: r.call}
	r.open = append(r.open, object.resource)
	return object
}

// Reclaim closes the readers that the script can no longer reach.
func (r *Resources) Reclaim() {
	runtime.GC()
	r.sweep()
	r.survivors = len(r.open)
}

func (r *Resources) sweep() {
	r.open = slices.DeleteFunc(r.open, func(open *resource) bool {
		if !open.isDraft() && open.holder.Value() == nil {
			_ = open.close() // nobody is left to tell
		}
		return open.closer == nil
	})
}

// StartCall marks the resources opened from now on as belonging to a new call.
func (r *Resources) StartCall() { r.call++ }

// DropCall discards the drafts that the current call opened.
func (r *Resources) DropCall() {
	for _, open := range r.open {
		if open.call == r.call && open.isDraft() {
			_ = open.drop() // discarding cannot fail
		}
	}
}

// Complete closes every open draft, so that it takes effect.
func (r *Resources) Complete() error {
	var errs []error
	for _, open := range r.open {
		if open.isDraft() {
			errs = append(errs, open.close())
		}
	}
	return errors.Join(errs...)
}

// Close closes readers and discards drafts.
func (r *Resources) Close() error {
	var errs []error
	for _, open := range r.open {
		errs = append(errs, open.drop())
	}
	r.open = nil
	return errors.Join(errs...)
}
