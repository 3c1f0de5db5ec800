package interp

import (
	"hash/maphash"

	lua "github.com/yuin/gopher-lua"
)

// spareKeys is how many deleted keys a table may hold beyond the count of its live ones.
const spareKeys = 16

// removedKeys lets a traversal go on from a key that was deleted and then dropped by compact. It has only a hash of
// each key, so that a large string or an object is not kept alive by having been a key.
type removedKeys struct {
	// following maps the fingerprint of a removed key to the position, in keys, of the next key that was still live.
	following map[uint64]int
	// compactedLength is the length of the table's key list just after it was compacted.
	compactedLength int
}

var fingerprintSeed = maphash.MakeSeed()

func fingerprint(key lua.LValue) uint64 { return maphash.Comparable(fingerprintSeed, key) }

func (t *table) setString(L *lua.LState, key lua.LValue, name string, value lua.LValue) {
	size := len(t.strdict)
	if isNil(value) {
		delete(t.strdict, name)
	} else {
		if t.strdict == nil {
			t.strdict = map[string]lua.LValue{}
		}
		t.strdict[name] = value
	}
	t.noteKey(L, key, len(t.strdict)-size)
	if len(name) > 2 && name[0] == '_' {
		t.refreshShadow(name)
	}
}

func (t *table) setOther(L *lua.LState, key, value lua.LValue) {
	size := len(t.dict)
	if isNil(value) {
		delete(t.dict, key)
	} else {
		if t.dict == nil {
			t.dict = map[lua.LValue]lua.LValue{}
		}
		t.dict[key] = value
	}
	t.noteKey(L, key, len(t.dict)-size)
}

// noteKey keeps the list of keys in step with a map that has grown or shrunk by one.
func (t *table) noteKey(L *lua.LState, key lua.LValue, growth int) {
	if growth == 0 {
		return
	}
	if growth > 0 {
		if t.k2i == nil {
			t.k2i = map[lua.LValue]int{}
		}
		if _, listed := t.k2i[key]; !listed {
			t.k2i[key], t.keys = len(t.keys), append(t.keys, key)
		}
	}
	live := len(t.dict) + len(t.strdict)
	due := len(t.keys) > 2*live+spareKeys
	if x := t.extension(); live == 0 && x != nil && x.removed != nil && len(x.removed.following) > smallArray {
		due = true
	}
	// Where the stock Next may be in use, which cannot continue from a dropped key, compact only when a key is added.
	// Lua forbids that during a traversal, so none can be under way.
	if due && (growth > 0 || !keepsStockTables(L)) {
		t.compact()
	}
}

// compact drops the deleted keys, which the engine keeps for ever: https://github.com/yuin/gopher-lua/issues/214
// It also remakes the maps, since Go's never shrink.
func (t *table) compact() {
	x, live := t.extend(), len(t.dict)+len(t.strdict)
	old, earlier := *t, x.removed
	t.dict, t.strdict = nil, make(map[string]lua.LValue, len(old.strdict))
	if len(old.dict) > 0 {
		t.dict = make(map[lua.LValue]lua.LValue, len(old.dict))
	}
	t.keys, t.k2i = append(make([]lua.LValue, 0, live+1+spareKeys), x), make(map[lua.LValue]int, live)
	x.firstKey, x.removed = 0, nil
	if _, isRegistry := old.k2i[irregularAllowed]; isRegistry {
		t.k2i[irregularAllowed] = 0
	}
	if live == 0 { // no traversal has a key left to visit
		return
	}
	following := make(map[uint64]int, len(old.keys)-live)
	newPositions := make([]int, len(old.keys)+1)
	for position, key := range old.keys {
		newPositions[position] = len(t.keys)
		value := old.hashed(key)
		if isNil(value) {
			following[fingerprint(key)] = len(t.keys)
			continue
		}
		if name, ok := key.(lua.LString); ok {
			t.strdict[string(name)] = value
		} else {
			t.dict[key] = value
		}
		t.k2i[key], t.keys = len(t.keys), append(t.keys, key)
	}
	newPositions[len(old.keys)] = len(t.keys)
	// A traversal may still be at a key that an earlier compaction dropped, so those entries are carried over. That is
	// needless once a key has been added, since Lua forbids adding one during a traversal.
	if earlier != nil && earlier.compactedLength == len(old.keys) {
		for mark, position := range earlier.following {
			if _, again := following[mark]; !again {
				following[mark] = newPositions[position]
			}
		}
	}
	x.removed = &removedKeys{following, len(t.keys)}
}

// hashed returns the value of a key that is no index, or Lua's nil.
func (t *table) hashed(key lua.LValue) lua.LValue {
	var value lua.LValue
	if name, ok := key.(lua.LString); ok {
		value = t.strdict[string(name)]
	} else {
		value = t.dict[key]
	}
	if value == nil {
		return lua.LNil
	}
	return value
}

// Next is Lua's next. It gives the indexes first, in rising order, and then the other keys in order of arrival.
// L may be nil.
func Next(L *lua.LState, in *lua.LTable, after lua.LValue) (key, value lua.LValue) {
	t, index := open(in), 0
	if number, ok := after.(lua.LNumber); ok {
		index, ok = asIndex(number)
		if !ok {
			return t.nextHashed(after)
		}
	} else if !isNil(after) {
		return t.nextHashed(after)
	}
	index, value = t.nextIndex(L, index)
	if index != 0 {
		return lua.LNumber(index), value
	}
	return t.firstHashed()
}

// longSkip is how many empty slots or deleted keys at a table's start make it worth remembering where the first live
// one is. A script that empties a table by calling next(t) again and again would otherwise take quadratic time.
const longSkip = 32

func (t *table) nextIndex(L *lua.LState, after int) (int, lua.LValue) {
	slot, x := after, t.extension()
	if x != nil {
		slot = max(slot, x.firstSlot)
	}
	for slot < len(t.array) && isNil(t.array[slot]) {
		slot++
	}
	if after == 0 && slot > longSkip && !keepsStockTables(L) {
		t.extend().firstSlot = slot
	}
	switch {
	case slot < len(t.array):
		return slot + 1, t.array[slot]
	case x != nil && x.irregular:
		return x.far.after(after)
	}
	return 0, lua.LNil
}

func (t *table) firstHashed() (key, value lua.LValue) {
	if len(t.dict)+len(t.strdict) == 0 {
		return lua.LNil, lua.LNil
	}
	start := 0
	if x := t.extension(); x != nil {
		start = x.firstKey
	}
	position, value := t.liveFrom(start)
	key = t.keys[position]
	if position-start > longSkip {
		x := t.extend()
		x.firstKey = t.k2i[key]
		// A key that is added again goes to the end of the list. A traversal that is at such a key continues
		// from the first live key.
		for skipped := max(start, 1); skipped < x.firstKey; skipped++ {
			delete(t.k2i, t.keys[skipped])
			t.keys[skipped] = x
		}
	}
	return key, value
}

func (t *table) nextHashed(after lua.LValue) (key, value lua.LValue) {
	position, known := t.k2i[after]
	position++
	if x := t.extension(); !known && x != nil && x.removed != nil {
		position, known = x.removed.following[fingerprint(after)]
	}
	if !known {
		return t.firstHashed()
	}
	position, value = t.liveFrom(position)
	if position < len(t.keys) {
		return t.keys[position], value
	}
	return lua.LNil, lua.LNil
}

func (t *table) liveFrom(position int) (int, lua.LValue) {
	for ; position < len(t.keys); position++ {
		if value := t.hashed(t.keys[position]); !isNil(value) {
			return position, value
		}
	}
	return position, lua.LNil
}
