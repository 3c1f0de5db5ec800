package bridge

import (
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	class  *Class
	holder weak.Pointer[Object]
	// lastUser is the call that opened the object or used it last.
	lastUser CallID
	// droppedAs is the name of a draft that was discarded because a call failed.
	droppedAs string
}

func (r *resource) close() error {
	closer := r.closer
	if r.droppedAs != "" {
		return fault.New(fault.IO, "cannot close: %s, since a call that used it failed; create it again",
			DescribeDropped([]string{r.droppedAs})).Because(fs.ErrClosed)
	}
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
		return nil, false, o.end(f.Instance(), err)
	}
	return item, true, nil
}

// NextText is Next for a class that has NextText.
func (o *Object) NextText(in *Instance) (item string, more bool, err error) {
	if o.hasEnded() {
		return "", false, nil
	}
	if item, err = RunGo(in, func() (string, error) { return o.Class.NextText(o.Self) }); err != nil {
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

// Lua's for loop has no closing step, so scripts often leave a reader open. Such readers are closed after
// ordinary garbage collections. A forced collection scans the host's whole heap, so it is used only when file
// descriptors are about to run out.
const (
	sweepInterval = 32
	maxUnclosed   = 2048
)

var unclosedLimit = sync.OnceValue(func() int { return descriptorLimit(4*maxUnclosed) / 4 })

// Resources tracks the open objects of a VM.
type Resources struct {
	open []*resource
	// swept and survivors are how many were open after the last sweep, and the last forced collection.
	swept, survivors int
	caller           CallID
	// dropped names the drafts that were discarded, until an error reports them.
	dropped []string
}

// Track returns an object that is closed with the VM, or once the script has dropped it.
func (r *Resources) Track(class *Class, self io.Closer) *Object {
	if len(r.open) >= r.swept+r.swept/8+sweepInterval {
		r.sweep()
		if len(r.open) >= 2*r.survivors+unclosedLimit() {
			r.Reclaim()
		}
	}
	object := &Object{Class: class, Self: self}
	object.resource = &resource{closer: self, class: class, holder: weak.Make(object), lastUser: r.caller}
	r.open = append(r.open, object.resource)
	return object
}

// Touch records that the current call has used the object, so that a draft is discarded if that call fails.
func (r *Resources) Touch(o *Object) {
	if o.resource != nil {
		o.resource.lastUser = r.caller
	}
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
			_ = open.close() // there is no caller to report an error to
		}
		return open.closer == nil
	})
	r.swept = len(r.open)
}

// DropTouchedBy discards the drafts that a call opened or was the last to use.
func (r *Resources) DropTouchedBy(id CallID) {
	for _, open := range r.open {
		if open.lastUser == id {
			r.drop(open)
		}
	}
}

// DropAll discards every open draft, and reports whether there was one.
func (r *Resources) DropAll() bool {
	found := slices.ContainsFunc(r.open, (*resource).isDraft)
	for _, open := range r.open {
		r.drop(open)
	}
	return found
}

func (r *Resources) drop(open *resource) {
	draft, ok := open.closer.(Draft)
	if !ok {
		return
	}
	if named, ok := draft.(interface{ Path() string }); ok {
		open.droppedAs = named.Path()
	} else {
		open.droppedAs = open.class.Name
	}
	if open.droppedAs != "" {
		r.dropped = append(r.dropped, open.droppedAs)
	}
	open.closer = nil
	draft.Discard()
}

// TakeDropped names the drafts that were discarded since it was last called.
func (r *Resources) TakeDropped() []string {
	dropped := r.dropped
	r.dropped = nil
	return dropped
}

// DescribeDropped returns the end of an error message that names the discarded files.
func DescribeDropped(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	if len(names) == 1 {
		return "the unfinished " + quoted[0] + " was not written"
	}
	return "the unfinished " + strings.Join(quoted, ", ") + " were not written"
}

// Complete closes every open draft, so that it takes effect.
func (r *Resources) Complete() error { return r.closeEach((*resource).isDraft) }

func (r *Resources) closeEach(wanted func(*resource) bool) error {
	var errs []error
	for _, open := range r.open {
		if wanted(open) {
			errs = append(errs, open.close())
		}
	}
	return errors.Join(errs...)
}

// Close closes readers and discards drafts.
func (r *Resources) Close() error {
	r.DropAll()
	err := r.closeEach(func(open *resource) bool { return open.closer != nil })
	r.open = nil
	return err
}
