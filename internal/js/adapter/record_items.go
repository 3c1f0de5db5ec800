package adapter

import "github.com/dop251/goja"

// In row.values[1] the script never holds the array, only one number. So the
// record does not keep the array of such a read, and the next one reuses its memory.

// maxItemReads is how many such reads cost as much as keeping the fields.
const maxItemReads = 8

// spares are arrays that no script has kept or changed.
type spares struct {
	array *goja.Object
	typed [builtinCount]*goja.Object
	// newest is the last array of primitives to be made while watching is set.
	newest   newArray
	watching bool
}

type newArray struct {
	array  *goja.Object
	length int
	slot   **goja.Object // where it waits as a spare
}

func (s *spares) note(array *goja.Object, length int, slot **goja.Object) {
	if s.watching {
		s.newest = newArray{array, length, slot}
	}
}

// fieldForItem makes a field from which the script will read one item before it does anything else.
func (r *record) fieldForItem(field int, item int64) goja.Value {
	spare := &r.frame.spare
	r.itemReads++
	spare.newest.array, spare.watching = nil, true
	written, err := r.source.Field(r.frame, field)
	made := spare.newest
	spare.newest.array, spare.watching = nil, false
	// A read past the end goes on to the prototype, where a getter could keep the array.
	if array, ok := written.(*goja.Object); ok && array == made.array && item < int64(made.length) {
		*made.slot = array
		return array
	}
	r.values[field] = r.frame.orThrow(written, err)
	return r.values[field].(goja.Value)
}
