package interp

import (
	"math/bits"
	"unsafe"
)

// entry is a key that is no index, and its value. Deleting it frees both but keeps the hash, by which a traversal goes
// on from there and the key gets its place back.
type entry struct {
	hash  hash
	key   unsafe.Pointer
	value value
}

// fewEntries is how many entries are searched one by one.
const fewEntries = 8

// hashIndex returns the slots, in which linear probing finds an entry's position plus one.
func (t *table) hashIndex() []uint32 { return unsafe.Slice(t.slots, 2*cap(t.entries)) }

// find returns the position of a key, or -1.
func (t *table) find(key value, h hash) int {
	if t.filter&h.bit() == 0 {
		return -1
	}
	if t.slots == nil {
		for i := range t.entries {
			if e := &t.entries[i]; e.hash == h && e.holds(key) {
				return i
			}
		}
		return -1
	}
	slots := t.hashIndex()
	for probe := int(h >> kindBits); ; probe++ {
		position := int(slots[probe&(len(slots)-1)]) - 1
		if position < 0 || t.entries[position].hash == h && t.entries[position].holds(key) {
			return position
		}
	}
}

// findName is find for a constant. The entry takes the constant's address, so that the loop knows it at once next time.
func (t *table) findName(n name) int {
	position := t.find(n.value(), n.hash)
	if position >= 0 && t.entries[position].key != n.key {
		t.entries[position].key = n.key
	}
	return position
}

// findDeleted returns the position of a deleted entry with this hash, or -1. In a table with slots, it also gives the
// slot of that entry, or else the free one for the hash.
func (t *table) findDeleted(h hash) (position int, slot *uint32) {
	if t.slots == nil {
		for i := range t.entries {
			if t.entries[i].hash == h && t.entries[i].key == nil {
				return i, nil
			}
		}
		return -1, nil
	}
	slots := t.hashIndex()
	for probe := int(h >> kindBits); ; probe++ {
		slot = &slots[probe&(len(slots)-1)]
		if position = int(*slot) - 1; position < 0 || t.entries[position].hash == h && t.entries[position].key == nil {
			return position, slot
		}
	}
}

func (t *table) setEntry(key value, h hash, v value) {
	switch position := t.find(key, h); {
	case position < 0 && !v.isNil():
		t.addEntry(entry{h, packKey(key, h), v})
	case position < 0:
	case v.isNil():
		t.deleteEntry(position)
	default:
		t.entries[position].value = v
	}
}

// addEntry adds a key that the table does not have. Only this may move entries, since Lua lets a traversal delete keys
// but not add them.
func (t *table) addEntry(e entry) {
	position, slot := t.findDeleted(e.hash)
	if position >= 0 && (t.x == nil || position >= t.x.firstKey) {
		t.entries[position] = e
		t.live++
		return
	}
	if used := len(t.entries); used == cap(t.entries) || used > smallArray && int(t.live) < used/sparseShare {
		t.resize(int(t.live) + int(t.live)/2 + 1)
		_, slot = t.findDeleted(e.hash)
	}
	t.entries = append(t.entries, e)
	t.filter |= e.hash.bit()
	t.live++
	if slot != nil {
		*slot = uint32(len(t.entries))
	}
}

func (t *table) deleteEntry(position int) {
	// Hashes of 32 bits collide in a large table, and a traversal would then go back to the key that was deleted
	// before.
	if !unboxed {
		if twin, _ := t.findDeleted(t.entries[position].hash); twin >= 0 {
			t.entries[twin].hash = noKey
		}
	}
	t.entries[position].key, t.entries[position].value = nil, nilValue
	t.live--
	if t.live == 0 && len(t.entries) > smallArray { // no traversal has a key left to visit
		t.resize(0)
	}
}

// resize drops the deleted entries, and makes room for a count of entries in all.
func (t *table) resize(count int) {
	const firstSize = 4
	old, size := t.entries, 1<<bits.Len(uint(max(count, firstSize)-1))
	t.entries, t.slots, t.filter = old[:0], nil, 0
	if size != cap(old) {
		t.entries = make([]entry, 0, size)
	}
	if size > fewEntries {
		t.slots = &make([]uint32, 2*size)[0]
	}
	for _, e := range old {
		if e.key == nil {
			continue
		}
		t.entries = append(t.entries, e)
		t.filter |= e.hash.bit()
		if t.slots != nil {
			slots, probe := t.hashIndex(), int(e.hash>>kindBits)
			for slots[probe&(2*size-1)] != 0 {
				probe++
			}
			slots[probe&(2*size-1)] = uint32(len(t.entries))
		}
	}
	if size == cap(old) {
		clear(old[len(t.entries):])
	} else if cap(old) <= fewEntries { // these may be part of the table's own allocation, which lives on
		clear(old)
	}
	if t.x != nil {
		t.x.firstKey = 0
	}
}

// longSkip is how many empty slots or deleted keys at a table's start make it worth remembering where the first live
// one is. A script that empties a table by calling next(t) again and again would otherwise take quadratic time.
const longSkip = 32

func (t *table) firstEntry() (key, v value) {
	start := 0
	if t.x != nil {
		start = t.x.firstKey
	}
	position := t.liveFrom(start)
	if position > longSkip {
		t.extend().firstKey = position
	}
	return t.pairAt(position)
}

// entryAfter starts again from the first entry if it does not know the key, as after a script has deleted that key and
// added others.
func (t *table) entryAfter(after value) (key, v value) {
	h := hashOf(after)
	position := t.find(after, h)
	if position < 0 {
		position, _ = t.findDeleted(h)
	}
	if position < 0 {
		return t.firstEntry()
	}
	return t.pairAt(t.liveFrom(position + 1))
}

func (t *table) liveFrom(position int) int {
	for position < len(t.entries) && t.entries[position].key == nil {
		position++
	}
	return position
}

func (t *table) pairAt(position int) (key, v value) {
	if position >= len(t.entries) {
		return nilValue, nilValue
	}
	return t.entries[position].unpackKey(), t.entries[position].value
}

// findText is find for a string that is not yet a value.
func (t *table) findText(key string) int {
	return t.find(value{stringTag, unsafe.Pointer(&key)}, hashString(key))
}
