package bridge

import (
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// A script that reads a map or slice from a host's struct gets a copy, which the adapter watches. Each write to it
// goes to the Go value first, as an Edit, and what Go has made of the value is then stored in the copy.

// ViewFrame is a frame whose engine can watch a list or map.
type ViewFrame interface {
	Frame
	// Watch has the writes to a new container go to a view. It returns what the script is to hold.
	Watch(container Value, view *View) Value
	// ViewOf takes what Watch returned, and gives nil for any other value.
	ViewOf(Value) *View
	// Put and Splice change a container that was given to Watch, unseen by its view. A nil value deletes the key.
	Put(container Value, key string, value Value)
	Splice(list Value, index, remove int, items []Value)
}

// View is a script's copy of a field, or of a part of one.
type View struct {
	field *sharedField
	// parent is nil for the whole field. The Index of step is only where the view was last found.
	parent *View
	step   Step
	// held is what the script has, and data is the container behind it.
	held, data Value
	// assignments and shifts are the field's counts, as far as this copy of the whole field has seen them.
	assignments, shifts int
	// copied is set once the script has stored the value somewhere in Go.
	copied bool
	frozen bool
}

// Data returns the container that was given to Watch.
func (v *View) Data() Value { return v.data }

// adopt makes a view of a new copy and of its parts, and returns what the script is to hold.
func (v *View) adopt(f ViewFrame, value Value) Value {
	v.held, v.data = value, value
	switch f.Kind(value) {
	case KindList:
		items, wrapped := make([]Value, f.Len(value)), false
		for i := range items {
			item := f.Item(value, i)
			items[i] = v.adoptMember(f, Step{InList: true, Index: i}, item)
			wrapped = wrapped || f.ViewOf(item) == nil && f.ViewOf(items[i]) != nil
		}
		if wrapped {
			f.Splice(value, 0, len(items), items)
		}
	case KindMap:
		keys, _ := f.Keys(value) // Go has just written them
		for _, key := range keys {
			if member := f.Get(value, key); hasParts(f, member) {
				f.Put(value, key, v.adoptMember(f, Step{Key: key}, member))
			}
		}
	case KindEmpty:
	case KindObject:
		f.Object(value).original = v
		return value
	default:
		v.field.watchBuffer(f, v)
		return value
	}
	v.held = f.Watch(value, v)
	return v.held
}

func (v *View) adoptMember(f ViewFrame, step Step, value Value) Value {
	if !hasParts(f, value) {
		return value
	}
	return (&View{field: v.field, parent: v, step: step}).adopt(f, value)
}

// hasParts reports whether a script could change a value in place, though it is only a copy.
func hasParts(f Frame, value Value) bool {
	switch f.Kind(value) {
	case KindList, KindMap, KindEmpty, KindBytes, KindVector:
		return true
	case KindObject:
		return f.Object(value).Class.Copied
	}
	return false
}

// isInParent also brings the index up to date, searching outwards since items seldom move far.
func (v *View) isInParent(f Frame) bool {
	container := v.parent.data
	if !v.step.InList {
		return f.Get(container, v.step.Key) == v.held
	}
	length := f.Len(container)
	start := min(v.step.Index, length)
	for distance := range length + 1 {
		for _, i := range [...]int{start - distance, start + distance} {
			if 0 <= i && i < length && f.Item(container, i) == v.held {
				v.step.Index, v.step.Length = i, length
				return true
			}
		}
	}
	return false
}

// IsLive reports whether the view still is a part of its field. One that the script has removed or replaced is
// the script's own. It is an error to change one that has since been stored in Go, which would not see that.
func (v *View) IsLive(f Frame) (bool, error) {
	copied := false
	for part := v; ; part = part.parent {
		copied = copied || part.copied
		switch {
		case part.parent == nil && part.assignments == v.field.assignments:
			if v.frozen {
				return false, v.field.refuse("the script has frozen or sealed this value; read the field again")
			}
			return true, nil
		case part.parent != nil && part.isInParent(f):
		case copied:
			return false, v.field.refuse("this value has been moved, and Go keeps a copy of it; " +
				"read it again from its new place to change it")
		default:
			return false, nil
		}
	}
}

// Freeze refuses all further writes. The next read of the field gives a new copy.
func (v *View) Freeze() { v.frozen, v.field.latest = true, nil }

// Set stores a value under a key, or deletes the key if the value is nil. Like the other writes, it is for a view
// that IsLive has just approved.
func (v *View) Set(f ViewFrame, key string, value Value) error {
	if value == nil {
		return v.edit(f, Step{Key: key}, 0, nil)
	}
	return v.replace(f, Step{Key: key}, f.Get(v.data, key), value)
}

// SetItem replaces an item of a list, or adds one at its end.
func (v *View) SetItem(f ViewFrame, index int, value Value) error {
	if index < 0 || index >= f.Len(v.data) {
		return v.Splice(f, index, 0, value)
	}
	return v.replace(f, Step{InList: true, Index: index}, f.Item(v.data, index), value)
}

func (v *View) replace(f ViewFrame, step Step, old, value Value) error {
	// This keeps `t[k] = t[k] or {}` from copying the member on each pass of a loop.
	if same := f.ViewOf(value); same != nil && same == f.ViewOf(old) && v.field.isCurrent(f, v) {
		return nil
	}
	return v.edit(f, step, 1, []Item{{Value: value}})
}

// Splice puts values in the place of some items of a list.
func (v *View) Splice(f ViewFrame, index, remove int, values ...Value) error {
	items := make([]Item, len(values))
	for i, value := range values {
		items[i].Value = value
	}
	return v.edit(f, Step{InList: true, Index: index}, remove, items)
}

// Rearrange puts values in the place of a list's items from start up to end. Those that were there already are moved
// in Go, and not converted again.
func (v *View) Rearrange(f ViewFrame, start, end int, values []Value) error {
	for len(values) > 0 && start < end && identityOf(f, values[0]) == identityOf(f, f.Item(v.data, start)) {
		values, start = values[1:], start+1
	}
	for len(values) > 0 && start < end && identityOf(f, values[len(values)-1]) == identityOf(f, f.Item(v.data, end-1)) {
		values, end = values[:len(values)-1], end-1
	}
	if len(values) == 0 && start == end {
		return nil
	}
	positions := map[any][]int{}
	for i := start; i < end; i++ {
		identity := identityOf(f, f.Item(v.data, i))
		positions[identity] = append(positions[identity], i)
	}
	items := make([]Item, len(values))
	for i, value := range values {
		if identity := identityOf(f, value); len(positions[identity]) > 0 {
			items[i].From, positions[identity] = positions[identity][0], positions[identity][1:]
		} else {
			items[i].Value = value
		}
	}
	return v.edit(f, Step{InList: true, Index: start}, end-start, items)
}

// identityOf gives what can be compared with ==, which an engine's own strings may not.
func identityOf(f Frame, value Value) any {
	if text, ok, _ := f.Text(value); ok {
		return text
	}
	return value
}

// locate returns the path to a member of the view, and the view of the whole field.
func (v *View) locate(f Frame, last Step) (path []Step, whole *View) {
	if last.InList {
		last.Length = f.Len(v.data)
	}
	path = append(path, last)
	for whole = v; whole.parent != nil; whole = whole.parent {
		path = append(path, whole.step)
	}
	slices.Reverse(path)
	return path, whole
}

func (v *View) edit(f ViewFrame, last Step, remove int, items []Item) error {
	stored, err := v.send(f, last, remove, items)
	if err != nil {
		return err
	}
	values, converted := make([]Value, len(items)), 0
	for i, item := range items {
		if item.Value == nil {
			values[i] = f.Item(v.data, item.From)
			continue
		}
		markCopied(f, item.Value)
		step := last
		step.Index += i
		values[i] = v.adoptMember(f, step, f.Item(stored, converted))
		converted++
	}
	switch {
	case last.InList:
		f.Splice(v.data, last.Index, remove, values)
	case len(values) == 0:
		f.Put(v.data, last.Key, nil)
	default:
		f.Put(v.data, last.Key, values[0])
	}
	return nil
}

// send makes an edit in Go, and returns the list of the new values as Go has them.
func (v *View) send(f ViewFrame, last Step, remove int, items []Item) (Value, error) {
	field := v.field
	path, whole := v.locate(f, last)
	edit := Edit{Path: path, Remove: remove, Items: items}
	if edit.Appends() {
		path = path[:len(path)-1]
	}
	if whole.shifts != field.shifts && slices.ContainsFunc(path, func(step Step) bool { return step.InList }) {
		return nil, field.within(Outdated())
	}
	stored, err := field.property.Edit(f, field.object.Self, edit)
	if err != nil {
		return nil, field.within(err)
	}
	if replacesOne := remove == 1 && len(items) == 1; last.InList && !replacesOne && !edit.Appends() {
		field.shifts++
		whole.shifts = field.shifts
	}
	field.current = field.current && whole == field.latest
	return stored, field.object.writeBackCopy(f)
}

// Outdated is the error for an edit whose path may no longer lead where the script meant it to.
func Outdated() error {
	return fault.New(fault.Argument, "it has changed since the script read this part of it; read the field again")
}

// markCopied marks a value that Go has copied, and its members, as in `e.items = e.items.filter(...)`.
func markCopied(f ViewFrame, value Value) {
	mark := func(value Value) bool {
		view := f.ViewOf(value)
		if object := f.Object(value); object != nil {
			view = object.original
		}
		if view != nil {
			view.copied = true
		}
		return view != nil
	}
	switch kind := f.Kind(value); {
	case mark(value):
	case kind == KindList:
		for i := range f.Len(value) {
			mark(f.Item(value, i))
		}
	case kind == KindMap:
		keys, _ := f.Keys(value) // they have just been converted
		for _, key := range keys {
			mark(f.Get(value, key))
		}
	}
}

// writeBack stores the view's value in Go again. It serves the values that an engine cannot watch part by part.
func (v *View) writeBack(f ViewFrame) error {
	if live, err := v.IsLive(f); !live {
		return err
	}
	if v.parent == nil {
		return v.field.assign(f, v.held)
	}
	_, err := v.parent.send(f, v.step, 1, []Item{{Value: v.held}})
	return err
}
