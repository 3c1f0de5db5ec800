package bridge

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

// saveAllEdits is SaveEdits for when the script returns to the host.
func (e *edits) saveAllEdits() error {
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
