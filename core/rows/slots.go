package rows

import (
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// SlotType says what a slot holds.
type SlotType string

// The types of Paddle's MultiSlot format.
const (
	FloatSlot  SlotType = "float"
	Uint64Slot SlotType = "uint64"
)

// Slot is one entry of a MultiSlot schema.
type Slot struct {
	Name string
	Type SlotType
}

// SlotValues is what one slot holds in one line. Only the field for its type is set.
type SlotValues struct {
	Floats floats.Vector
	IDs    []uint64
}

// SlotReader reads Paddle's MultiSlot text: in each line, for each slot, a count and then that many values.
type SlotReader struct {
	in     tokenReader
	schema []Slot
}

// CheckSlots refuses a schema that is empty, or has an unknown type or an empty or repeated name.
func CheckSlots(schema []Slot) error {
	if len(schema) == 0 {
		return fault.New(fault.Argument, "the schema is empty; give the `name` and `type` of each slot")
	}
	seen := make(map[string]bool, len(schema))
	for _, slot := range schema {
		switch {
		case slot.Name == "":
			return fault.New(fault.Argument, "a slot's `name` is empty; give each slot its own")
		case seen[slot.Name]:
			return fault.New(fault.Argument, "the slot name %s is repeated; give each slot its own", fault.Quote(slot.Name))
		case slot.Type != FloatSlot && slot.Type != Uint64Slot:
			return fault.New(fault.Argument, "slot %s has the `type` %s; use %q or %q", fault.Quote(slot.Name),
				fault.Quote(string(slot.Type)), FloatSlot, Uint64Slot)
		}
		seen[slot.Name] = true
	}
	return nil
}

// NewSlotReader returns a reader of src, which it never closes. For a shard, src must be an io.Seeker.
func NewSlotReader(src io.Reader, schema []Slot, o SparseOptions) (*SlotReader, error) {
	if err := CheckSlots(schema); err != nil {
		return nil, err
	}
	in, err := newTokenReader(src, o)
	if err != nil {
		return nil, err
	}
	return &SlotReader{in, slices.Clone(schema)}, nil
}

// Close releases the reader's buffers. Next then returns io.EOF.
func (r *SlotReader) Close() { r.in.close() }

// Next returns the slots of the next line in the schema's order, or io.EOF. They share
// no memory with the reader. Empty lines are skipped. After an error every call returns that error.
func (r *SlotReader) Next() (sample []SlotValues, err error) {
	for r.in.nextLine() {
		if len(r.in.line) > 0 {
			sample, r.in.err = r.sample()
			break
		}
	}
	return sample, r.in.err
}

func (r *SlotReader) sample() ([]SlotValues, error) {
	in := &r.in
	sample := make([]SlotValues, len(r.schema))
	for i, slot := range r.schema {
		if err := r.fill(&sample[i], slot); err != nil {
			return nil, err
		}
	}
	if len(in.token()) > 0 {
		return nil, in.refuse(in.start, fault.Format,
			"%s is left over after the last slot, %s; check the counts, and that the schema lists every slot",
			fault.Quote(in.line[in.start:]), fault.Quote(r.schema[len(r.schema)-1].Name))
	}
	return sample, nil
}

func (r *SlotReader) count(slot Slot) (uint64, error) {
	in := &r.in
	atStart := in.end == 0
	text := in.token()
	count, problem := wholeUint(text)
	switch {
	case len(text) == 0 && atStart:
		return 0, in.refuse(0, fault.Format, "the line is blank where slot %s should begin; remove it",
			fault.Quote(slot.Name))
	case len(text) == 0:
		return 0, in.refuse(in.start, fault.Format,
			"the line ends before slot %s; check the counts, and that the schema lists only the file's slots",
			fault.Quote(slot.Name))
	case problem != "":
		return 0, in.refuse(in.start, fault.Format,
			"slot %s begins with %s, which is not a count of its values; check the counts before it, and the schema",
			fault.Quote(slot.Name), fault.Quote(text))
	case count == 0:
		return 0, in.refuse(in.start, fault.Format, `slot %s has a count of 0; pad an empty slot with one value, as in "1 0"`,
			fault.Quote(slot.Name))
	}
	return count, nil
}

func (r *SlotReader) fill(values *SlotValues, slot Slot) error {
	in := &r.in
	count, err := r.count(slot)
	if err != nil {
		return err
	}
	countAt := in.start
	// The count may be wrong, so it is bounded by the line: each value takes at least two bytes.
	most := int(min(count, uint64(len(in.line)-in.end)/2))
	isID := slot.Type == Uint64Slot
	if isID {
		values.IDs = make([]uint64, 0, most)
	} else {
		values.Floats = floats.Make(in.bits, 0, most)
	}
	for found := range count {
		text, problem := in.token(), ""
		switch {
		case len(text) == 0:
			return in.refuse(countAt, fault.Format,
				"slot %s has a count of %d, but the line ends after %d of them; check the count, and whether the line was cut off",
				fault.Quote(slot.Name), count, found)
		case isID:
			var id uint64
			id, problem = wholeUint(text)
			values.IDs = append(values.IDs, id)
		case doubleRounds(text):
			problem = "would be rounded, being past 2^53; if it is an id, set the slot's `type` to \"uint64\""
		default:
			problem = in.appendValue(&values.Floats, text)
		}
		if problem != "" {
			return in.refuse(in.start, fault.Number, "in %s slot %s, %s %s", slot.Type, fault.Quote(slot.Name),
				fault.Quote(text), problem)
		}
	}
	return nil
}
