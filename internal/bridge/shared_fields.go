package bridge

import (
	"bytes"
	"cmp"
	"slices"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
)

// sharedField is what a VM knows of one field of one struct, once it has read a map or slice from it.
type sharedField struct {
	// handle is the script's value for object. Holding it makes the script get the same value for the struct each time.
	// With a new one, the counts of edits below would start again from zero.
	handle   Value
	object   *Object
	property *Property
	// latest is the last copy to be read. It is current if it has had all of this VM's edits.
	latest  *View
	current bool
	// assignments counts the assignments to the whole field, and shifts counts the edits that have moved a list's
	// items.
	assignments, shifts int
	buffers             []watchedBuffer
}

func (o *Object) field(p *Property) *sharedField {
	for _, field := range o.fields {
		if field.property == p {
			return field
		}
	}
	return nil
}

// Read gives the value of a property, with views of its maps and lists. handle is the script's value for o.
func (o *Object) Read(f ViewFrame, handle Value, p *Property) (Value, error) {
	if p.Reread == nil {
		return p.Get(f, o.Self)
	}
	field := o.field(p)
	if err := field.writeBackBuffers(f); err != nil {
		return nil, err
	}
	value, err := p.Reread(f, o.Self, field != nil && field.latest != nil && field.current)
	switch {
	case err != nil:
		return nil, err
	case value == nil:
		return field.keepLatest(f), nil
	case field != nil && field.latest != nil && areEqual(f, field.latest.held, value):
		field.latest.shifts = field.shifts
		return field.keepLatest(f), nil
	case !hasParts(f, value):
		if field != nil {
			field.latest = nil
		}
		return value, nil
	case field == nil:
		field = &sharedField{handle: handle, object: o, property: p}
		o.fields = append(o.fields, field)
	}
	field.latest, field.current = &View{field: field, assignments: field.assignments, shifts: field.shifts}, true
	field.buffers = nil
	return field.latest.adopt(f, value), nil
}

func (s *sharedField) keepLatest(f ViewFrame) Value {
	s.current = true
	f.Instance().buffers.add(f, s)
	return s.latest.held
}

// Assign sets a property. The copies that were read from it before become the script's own.
func (o *Object) Assign(f ViewFrame, p *Property, value Value) error {
	if err := p.Set(f, o.Self, value); err != nil {
		return err
	}
	if p.Reread != nil {
		markCopied(f, value)
	}
	if field := o.field(p); field != nil {
		field.assignments++
		field.latest, field.current = nil, false
		if view := f.ViewOf(value); view != nil && view.field == field && view.parent == nil {
			view.assignments, view.shifts, view.copied = field.assignments, field.shifts, false
			if !view.frozen {
				field.latest = view
			}
		}
	}
	return o.writeBackCopy(f)
}

// assign is Assign for the field's own copy.
func (s *sharedField) assign(f ViewFrame, value Value) error {
	s.current = false
	if err := s.property.Set(f, s.object.Self, value); err != nil {
		return err
	}
	return s.object.writeBackCopy(f)
}

// writeBackCopy must be called after a change to an object. If that is a copy of a struct in a field, it replaces the
// original.
func (o *Object) writeBackCopy(f Frame) error {
	if o == nil || o.original == nil {
		return nil
	}
	return o.original.writeBack(f.(ViewFrame))
}

// isCurrent reports whether Go has what a view shows.
func (s *sharedField) isCurrent(f Frame, view *View) bool {
	for view.parent != nil {
		view = view.parent
	}
	if view == s.latest && s.current {
		value, err := s.property.Reread(f, s.object.Self, true)
		s.current = value == nil && err == nil
	}
	return view == s.latest && s.current
}

func (s *sharedField) within(err error) error {
	return Within(err, "field `"+s.property.Name.Snake+"`")
}

func (s *sharedField) refuse(message string) error {
	return s.within(fault.New(fault.Argument, "%s", message))
}

// areEqual compares a view with a new copy. While they are equal the script keeps getting the same value, so that
// it sees its writes through every variable that holds the field.
func areEqual(f ViewFrame, old, fresh Value) bool {
	if view := f.ViewOf(old); view != nil {
		old = view.data // it is quicker to read than what watches it
	}
	switch kind := f.Kind(old); {
	case kind != f.Kind(fresh):
		return false
	case kind == KindList || kind == KindEmpty:
		length := f.Len(fresh)
		if length != f.Len(old) {
			return false
		}
		for i := range length {
			if !areEqual(f, f.Item(old, i), f.Item(fresh, i)) {
				return false
			}
		}
		return true
	case kind == KindMap:
		keys, _ := f.Keys(fresh)
		oldKeys, _ := f.Keys(old)
		return len(keys) == len(oldKeys) &&
			!slices.ContainsFunc(keys, func(key string) bool { return !areEqual(f, f.Get(old, key), f.Get(fresh, key)) })
	case kind == KindBytes || kind == KindVector:
		return bytes.Equal(memoryOf(f, old), memoryOf(f, fresh))
	}
	return identityOf(f, old) == identityOf(f, fresh)
}

// No engine can watch the writes to a typed array or a vector. So one that was read from a field is compared with
// what it held: when the field is read again, when its struct goes to a Go function, and when the host's call ends.

// maxWatchedBytes bounds the copies that a call keeps for that comparison. Past it, the fields that were read first are
// compared early.
const maxWatchedBytes = 16 << 20

type watchedBuffer struct {
	view *View
	was  []byte
}

// watchedBuffers lists the fields with buffers that the running call has read.
type watchedBuffers struct {
	frame  Frame
	fields []*sharedField
	sizes  map[*sharedField]int
	total  int
	// err is the first failure to write back a field that was compared early.
	err error
}

// memoryOf returns the bytes of a typed array or vector, without a copy.
func memoryOf(f Frame, buffer Value) []byte {
	vector, ok := f.Vector(buffer)
	switch {
	case !ok:
		data, _ := f.Bytes(buffer)
		return data
	case vector.Bits() == 32:
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(vector.F32))), 4*len(vector.F32))
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(vector.F64))), 8*len(vector.F64))
}

func (s *sharedField) watchBuffer(f Frame, view *View) {
	s.buffers = append(s.buffers, watchedBuffer{view, bytes.Clone(memoryOf(f, view.held))})
	f.Instance().buffers.add(f, s)
}

func (w *watchedBuffers) add(f Frame, field *sharedField) {
	if _, listed := w.sizes[field]; listed || len(field.buffers) == 0 {
		return
	}
	for w.total > maxWatchedBytes && len(w.fields) > 1 {
		w.writeBackFirst(f)
	}
	const overhead = 256
	size := overhead
	for _, buffer := range field.buffers {
		size += len(buffer.was)
	}
	if w.sizes == nil {
		w.sizes = map[*sharedField]int{}
	}
	w.frame, w.fields, w.sizes[field], w.total = f, append(w.fields, field), size, w.total+size
}

func (w *watchedBuffers) writeBackFirst(f Frame) {
	field := w.fields[0]
	w.fields[0], w.fields, w.total = nil, w.fields[1:], w.total-w.sizes[field]
	delete(w.sizes, field)
	w.err = cmp.Or(w.err, field.writeBackBuffers(f))
}

func (w *watchedBuffers) writeBackAll() error {
	for len(w.fields) > 0 {
		w.writeBackFirst(w.frame.Current())
	}
	err := w.err
	w.err = nil
	return err
}

func (o *Object) writeBackBuffers(f Frame) (err error) {
	if o != nil {
		for _, field := range o.fields {
			err = cmp.Or(err, field.writeBackBuffers(f))
		}
	}
	return err
}

func (s *sharedField) writeBackBuffers(f Frame) (err error) {
	for i := 0; s != nil && i < len(s.buffers); i++ {
		buffer := &s.buffers[i]
		if now := memoryOf(f, buffer.view.held); !bytes.Equal(now, buffer.was) {
			buffer.was = bytes.Clone(now)
			err = cmp.Or(err, buffer.view.writeBack(f.(ViewFrame)))
		}
	}
	return err
}

// Step is one part of an edit's path. It leads from a map, struct or list to one of its members.
type Step struct {
	InList bool
	Key    string
	// Length is that of the list as the script has it. If Go's differs, Index may no longer mean the same item.
	Index, Length int
}

// Item is a value that an edit stores. If Value is nil, the item is moved from the index From of the same list. Go then
// keeps its own value, with any unexported fields that the script's copy lacks.
type Item struct {
	Value Value
	From  int
}

// Edit is one change inside a field of a host's struct. If the path ends in a key, the one item is stored under it, or
// the key is deleted if there is no item. If it ends in an index, the items replace Remove others from that index on.
type Edit struct {
	Path   []Step
	Remove int
	Items  []Item
}

// Appends reports whether an edit only adds to the end of a list, which makes sense whatever the list now holds.
func (e *Edit) Appends() bool {
	last := e.Path[len(e.Path)-1]
	return last.InList && last.Index == last.Length && e.Remove == 0
}

// edits tracks the changes that a script has made to fields of hosts' structs, and that Go cannot see yet.
type edits struct {
	// OnSave is set on the side that has the structs, while it keeps track of any field.
	OnSave func() error
	// buffers is used on the side that has the script.
	buffers watchedBuffers
}

// SaveEdits brings the host's structs up to date, and forgets what was read from them. Call it before any Go code
// that could look at one or change it.
func (e *edits) SaveEdits() error {
	if e.OnSave == nil {
		return nil
	}
	return e.OnSave()
}

// SaveAllEdits is SaveEdits for when the script returns to the host.
func (e *edits) SaveAllEdits() error {
	if e.OnSave == nil && len(e.buffers.fields) == 0 {
		return nil
	}
	err := e.buffers.writeBackAll()
	if saveErr := e.SaveEdits(); err == nil {
		err = saveErr
	}
	return err
}

// saveEditsBefore is SaveEdits for a call of a Go function.
func (e *edits) saveEditsBefore(f Frame) error {
	if len(e.buffers.fields) > 0 {
		for i := range f.Args() {
			if err := f.Object(f.Arg(i)).writeBackBuffers(f); err != nil {
				return err
			}
		}
	}
	return e.SaveEdits()
}
