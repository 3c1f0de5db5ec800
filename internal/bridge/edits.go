package bridge

// Step leads from a map, struct or list to one of its members.
type Step struct {
	InList bool
	Key    string
	// Length is that of the list as the script has it. If Go's differs, Index may no longer mean the same item.
	Index, Length int
}

// Item is a value that an edit stores. If Value is nil, it is the item that the list has at From, which so keeps
// all that a script's copy of it lacks.
type Item struct {
	Value Value
	From  int
}

// Edit is one change inside a field of a host's struct. If the path ends in a key, that takes the one item, or is
// deleted if there is none. If it ends in an index, the items take the place of Remove others from there.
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

// edits is what a VM has under way in the fields of hosts' structs.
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

// saveAllEdits is SaveEdits for when the script returns to the host.
func (e *edits) saveAllEdits() error {
	if e.OnSave == nil && len(e.buffers.fields) == 0 {
		return nil
	}
	err := e.buffers.carryAll()
	if saveErr := e.SaveEdits(); err == nil {
		err = saveErr
	}
	return err
}

// saveEditsBefore is SaveEdits for a call of a Go function.
func (e *edits) saveEditsBefore(f Frame) error {
	if len(e.buffers.fields) > 0 {
		for i := range f.Args() {
			if err := f.Object(f.Arg(i)).carryBuffers(f); err != nil {
				return err
			}
		}
	}
	return e.SaveEdits()
}
