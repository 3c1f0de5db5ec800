package bridge

import (
	"bytes"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// sharedField is what a VM knows of one field of one struct, once it has read a map or slice from it.
type sharedField struct {
	// handle keeps the script's value for object alive, so that the script cannot get a second object for the struct,
	// whose counts below would start afresh.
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
