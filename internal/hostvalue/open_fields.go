package hostvalue

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// An edit replaces a field with a changed copy. To keep a loop that fills a large field from copying it on each pass,
// the edits collect in a draft. The draft replaces the field once there are enough edits to justify the cost of the
// copy, or before any Go code runs that could read the field.
const (
	// copiesPerEdit is how many items may be copied for each edit, on average. The edits of a smaller field take effect
	// at once.
	copiesPerEdit = 64
	maxOpenFields = 16
)

// openField is a field that a VM has read or edited since it last ran any Go code.
type openField struct {
	owner any
	field *structField
	slot  reflect.Value
	// base is what the field held when the VM last read or replaced it.
	base reflect.Value
	// shown says that the script's last copy is that of base, with the VM's edits.
	shown   bool
	draft   *draft
	changes []*change
}

type openFields struct {
	instance *bridge.Instance
	fields   []*openField
}

var openFieldsKey bridge.StateKey

func openFieldsOf(f bridge.Frame) *openFields {
	all := bridge.StateOf[openFields](f.Instance(), &openFieldsKey)
	all.instance = f.Instance()
	return all
}

// fieldLocks keep the VMs that share a struct from losing each other's edits, or reading half of a slice's header.
var fieldLocks [64]sync.Mutex

func lockField(slot reflect.Value) *sync.Mutex {
	lock := &fieldLocks[slot.UnsafeAddr()/8%uintptr(len(fieldLocks))]
	lock.Lock()
	return lock
}

func load(slot reflect.Value) reflect.Value {
	defer lockField(slot).Unlock()
	return pointerToCopy(slot).Elem()
}

// isSame reports whether two values are known to be the same map or slice.
func isSame(a, b reflect.Value) bool {
	if a.Kind() == reflect.Interface {
		a, b = a.Elem(), b.Elem()
	}
	return (a.Kind() == reflect.Map || a.Kind() == reflect.Slice) && b.IsValid() && a.Type() == b.Type() &&
		a.UnsafePointer() == b.UnsafePointer() && a.Len() == b.Len()
}

func (all *openFields) find(owner any, field *structField) *openField {
	for _, open := range all.fields {
		if open.owner == owner && open.field == field {
			return open
		}
	}
	return nil
}

// open starts to track a field. If too many are tracked, it saves and forgets the oldest.
func (all *openFields) open(owner any, field *structField, slot reflect.Value) (open *openField, err error) {
	if open = all.find(owner, field); open != nil {
		return open, nil
	}
	if len(all.fields) == maxOpenFields {
		err = all.fields[0].publish()
		all.fields = slices.Delete(all.fields, 0, 1)
	}
	open = &openField{owner: owner, field: field, slot: slot, base: load(slot)}
	// A host that runs the engine itself may never say when the script has returned.
	if all.instance.Outermost() != 0 {
		if all.fields = append(all.fields, open); all.instance.OnSave == nil {
			all.instance.OnSave = all.close
		}
	}
	return open, err
}

func (all *openFields) publish() (err error) {
	for _, open := range all.fields {
		err = cmp.Or(err, open.publish())
	}
	return err
}

func (all *openFields) close() error {
	err := all.publish()
	clear(all.fields)
	all.fields, all.instance.OnSave = all.fields[:0], nil
	return err
}

// noteWrite must be called after a write to a struct. A field of another struct may point to this one, so the script's
// copy of any such field may now be out of date.
func (all *openFields) noteWrite(owner any) {
	for _, open := range all.fields {
		t := open.slot.Type()
		isFlat := (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) && traitsOf(t.Elem()).scalar
		open.shown = open.shown && (open.owner == owner || isFlat)
	}
}

// publish replaces the field with the draft. If another VM has replaced it meanwhile, the edits are made again.
func (o *openField) publish() (err error) {
	next, changes := o.draft, o.changes
	o.draft, o.changes = nil, nil
	if len(changes) == 0 {
		return nil
	}
	defer lockField(o.slot).Unlock()
	if !isSame(o.slot, o.base) {
		next, o.shown = newDraft(next.dialect, pointerToCopy(o.slot).Elem()), false
		for _, c := range changes {
			err = cmp.Or(err, next.apply(c))
		}
	}
	o.slot.Set(next.value)
	o.base = pointerToCopy(o.slot).Elem()
	if len(changes) == 1 {
		return err
	}
	return bridge.Within(err, "field `"+o.field.name.Snake+"`")
}

// reread implements bridge.Property's Reread.
func (f *structField) reread(frame bridge.Frame, owner any, copied, held bool) (bridge.Value, error) {
	slot, err := reflect.ValueOf(owner).Elem().FieldByIndexErr(f.index)
	if err != nil || isShared(slot.Type()) {
		return f.get(frame, owner, copied)
	}
	all := openFieldsOf(frame)
	if open := all.find(owner, f); held && open != nil && open.shown && isSame(load(slot), open.base) {
		return nil, nil
	}
	open, err := all.open(owner, f, slot)
	if err = cmp.Or(err, all.publish()); err != nil {
		return nil, err
	}
	open.base = load(slot)
	walk := NewWalk(frame)
	walk.inField = true
	value, err := walk.writeAs(open.base, f.traits)
	open.shown = err == nil
	return value, err
}

// edit implements bridge.Property's Edit.
func (f *structField) edit(frame bridge.Frame, owner any, e bridge.Edit) (bridge.Value, error) {
	slot, err := reflect.ValueOf(owner).Elem().FieldByIndexErr(f.index)
	if err != nil {
		return nil, bridge.Outdated()
	}
	all := openFieldsOf(frame)
	open, err := all.open(owner, f, slot)
	if err != nil {
		return nil, err
	}
	c, stored, err := convert(frame, open.begin(frame), e)
	if err != nil {
		return nil, err
	}
	// Converting may have run a getter, and so any other code.
	if open, err = all.open(owner, f, slot); err != nil {
		return nil, err
	}
	if err := open.begin(frame).apply(c); err != nil {
		return nil, err
	}
	open.changes = append(open.changes, c)
	all.noteWrite(owner)
	if len(open.changes)*copiesPerEdit >= open.draft.copied || all.find(owner, f) == nil {
		err = open.publish()
	}
	return stored, err
}

// begin returns the field's draft, and starts a new one if no edit is waiting.
func (o *openField) begin(f bridge.Frame) *draft {
	if len(o.changes) == 0 {
		now := load(o.slot)
		o.shown = o.shown && isSame(now, o.base)
		o.base, o.draft = now, newDraft(f.Instance().Dialect, now)
	}
	return o.draft
}

// convert reads an edit's new values, and also returns them as a script would read them back.
func convert(f bridge.Frame, d *draft, e bridge.Edit) (*change, bridge.Value, error) {
	container, of, err := d.destination(e.Path)
	last := e.Path[len(e.Path)-1]
	switch {
	case err != nil:
		return nil, nil, err
	case !last.InList && (len(e.Items) > 1 || len(e.Items) == 1 && e.Items[0].Value == nil):
		return nil, nil, bridge.Outdated()
	case container == reflect.Struct && len(e.Items) == 0 && !canBeNil(of):
		return nil, nil, fault.New(fault.Argument, "%s is a field of a Go struct, and cannot be removed; give it a value",
			fault.Quote(last.Key))
	}
	if err := f.Instance().Reserve(max(last.Length, 0)+len(e.Items), bridge.ItemSize); err != nil {
		return nil, nil, err
	}
	c := &change{Edit: e, values: make([]reflect.Value, len(e.Items))}
	c.Items = slices.Clone(e.Items)
	reading, writing := NewWalk(f), NewWalk(f)
	reading.inField, writing.inField = true, true
	if container != reflect.Struct {
		writing.depth++ // inside a list or map, a Go nil is written as null
	}
	var stored []bridge.Value
	for i, item := range e.Items {
		if item.Value == nil {
			continue
		}
		var value bridge.Value
		c.values[i], c.Items[i].Value = reflect.New(of).Elem(), nil
		if err = reading.read(item.Value, c.values[i]); err == nil {
			value, err = writing.write(c.values[i])
		}
		if err != nil && last.InList {
			return nil, nil, bridge.WithinItem(f, err, last.Index+i)
		} else if err != nil {
			return nil, nil, bridge.WithinKey(err, last.Key)
		}
		stored = append(stored, value)
	}
	return c, f.NewList(stored), nil
}

func canBeNil(t reflect.Type) bool {
	return slices.Contains([]reflect.Kind{reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func},
		t.Kind())
}
