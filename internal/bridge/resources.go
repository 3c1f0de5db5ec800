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
	"sync/atomic"
	"weak"

	"github.com/sennit/sennit/core/fault"
)

// Draft is output that takes effect only when it is closed, such as a file that is written under a temporary name.
type Draft interface {
	io.Closer
	Discard()
}

// resource is an object that must be closed. It outlives the script's Object, to which it has only a weak pointer.
type resource struct {
	closer io.Closer
	closed atomic.Bool
	// droppedAs is the name of a draft that was discarded because a call failed.
	droppedAs atomic.Pointer[string]
	class     *Class
	metering  *metering
	holder    weak.Pointer[Object]
	// lastUser is the call that opened the object or used it last.
	lastUser CallID
	// maker is the State that the function which opened the object was given, or nil.
	maker *State
}

func (r *resource) close() error {
	if name := r.droppedAs.Load(); name != nil {
		return fault.New(fault.IO, "cannot close: %s, since a call that used it failed; create it again",
			DescribeDropped([]string{*name})).Because(fs.ErrClosed)
	}
	if r.closed.Swap(true) {
		return nil
	}
	defer r.unpin()()
	return r.closer.Close()
}

// unpin is Instance.Unpin, unless the object is one of the standard modules' own.
func (r *resource) unpin() (repin func()) {
	if r.class.Serial {
		return func() {}
	}
	return r.metering.Unpin()
}

func (r *resource) isOpenDraft() bool {
	_, ok := r.closer.(Draft)
	return ok && !r.closed.Load()
}

// Lua's for loop has no closing step, so scripts often leave a reader open. Such readers are closed after
// ordinary garbage collections. A forced collection scans the host's whole heap, so it is used only when file
// descriptors are about to run out.
const (
	sweepInterval = 32
	maxUnclosed   = 2048
)

var unclosedLimit = sync.OnceValue(func() int { return descriptorLimit(4*maxUnclosed) / 4 })

// MaxOpenFiles is how many files one VM may hold on to, so that its host has descriptors left.
func MaxOpenFiles() int { return unclosedLimit() }

// Resources tracks the open objects of a VM.
type Resources struct {
	// openMutex guards the next three fields. It is never held while an object is closed, as that can run a callback.
	openMutex sync.Mutex
	// open is replaced when objects leave it, so that a copy of the slice can be read without the lock.
	open []*resource
	// swept and survivors are how many were open after the last sweep, and the last forced collection.
	swept, survivors int
	// dropped names the drafts that were discarded, until an error reports them.
	dropped []string
}

func (r *Resources) tracked() []*resource {
	r.openMutex.Lock()
	defer r.openMutex.Unlock()
	return r.open
}

// Track returns an object that is closed with the VM, or once the script has dropped it.
func (in *Instance) Track(class *Class, self io.Closer) *Object {
	r, object := &in.Resources, &Object{Class: class, Self: self}
	object.resource = &resource{closer: self, class: class, metering: &in.metering, holder: weak.Make(object)}
	r.openMutex.Lock()
	r.open = append(r.open, object.resource)
	sweepDue, tooMany := len(r.open) > r.swept+r.swept/8+sweepInterval, 2*r.survivors+unclosedLimit()
	r.openMutex.Unlock()
	if sweepDue && r.sweep() > tooMany {
		r.Reclaim()
	}
	return object
}

// Forget stops tracking a draft that the script has discarded on purpose, so that nothing completes or reports it.
func (r *Resources) Forget(draft io.Closer) {
	r.remove(func(open *resource) bool { return open.closer == draft })
}

func (r *Resources) remove(unwanted func(*resource) bool) (left int) {
	r.openMutex.Lock()
	defer r.openMutex.Unlock()
	r.open = slices.DeleteFunc(slices.Clone(r.open), unwanted)
	r.swept = len(r.open)
	return len(r.open)
}

// Reclaim closes the readers that the script can no longer reach.
func (r *Resources) Reclaim() {
	if slices.ContainsFunc(r.tracked(), func(open *resource) bool { return !open.class.Lasting }) {
		runtime.GC()
	}
	left := r.sweep()
	r.openMutex.Lock()
	defer r.openMutex.Unlock()
	r.survivors = left
}

// sweep closes the readers whose objects have been collected, and counts what is still open.
func (r *Resources) sweep() (left int) {
	for _, open := range r.tracked() {
		if !open.isOpenDraft() && open.holder.Value() == nil {
			_ = open.close() // there is no caller to report an error to
		}
	}
	return r.remove(func(open *resource) bool { return open.closed.Load() })
}

// DropTouchedBy discards the drafts that a call opened or was the last to use.
func (r *Resources) DropTouchedBy(id CallID) {
	for _, open := range r.tracked() {
		if open.lastUser == id {
			r.drop(open)
		}
	}
}

// DropAll discards every open draft, and reports whether there was one.
func (r *Resources) DropAll() (found bool) {
	for _, open := range r.tracked() {
		found = r.drop(open) || found
	}
	return found
}

func (r *Resources) drop(open *resource) bool {
	draft, ok := open.closer.(Draft)
	if !ok || open.closed.Swap(true) {
		return false
	}
	defer open.unpin()()
	name := open.class.Name
	if named, ok := draft.(interface{ Path() string }); ok {
		name = named.Path()
	}
	if name != "" {
		open.droppedAs.Store(&name)
		r.dropped = append(r.dropped, name)
	}
	draft.Discard()
	return true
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
func (in *Instance) Complete() error {
	var errs []error
	for _, open := range in.tracked() {
		if open.isOpenDraft() {
			in.touch(open)
			errs = append(errs, open.close())
		}
	}
	return errors.Join(errs...)
}

// Close closes readers and discards drafts.
func (r *Resources) Close() error {
	r.DropAll()
	var errs []error
	for _, open := range r.tracked() {
		if !open.closed.Load() {
			errs = append(errs, open.close())
		}
	}
	r.remove(func(*resource) bool { return true })
	return errors.Join(errs...)
}
