package interp

import (
	"math/rand/v2"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Lua lets # give any key that is followed by a nil: https://www.lua.org/manual/5.1/manual.html#2.5.5
// Here it follows one rule, so that it does not depend on where the keys are stored. A table's list begins at index 1,
// and extends to each index that lies at most maxGap past its end. The length is the greatest index that the list has
// reached and that still has a value. An index further out joins the list once the list has grown near enough.
const maxGap = 64

const (
	// maxPadding is how far past its end the array may grow, padded with nils, to take a new index.
	maxPadding = 8
	// Far keys move into the array when they would fill a quarter of its new part. Items move out when only an eighth
	// of the array is filled. The gap between the two keeps keys from moving back and forth.
	denseShare, sparseShare = 4, 8
	// An array of up to smallArray slots is not worth counting or shrinking.
	smallArray = 64
)

// Length is the # operator without __len.
func Length(of *lua.LTable) int {
	if x := open(of).irregular(); x != nil {
		return x.length
	}
	return of.Len()
}

// Indexes returns the greatest index of a table, and whether it has a key that is no index.
func Indexes(of *lua.LTable) (greatest int, hasOtherKeys bool) {
	t := open(of)
	hasOtherKeys = len(t.dict)+len(t.strdict) > 0
	if x := t.irregular(); x != nil && x.far.count > 0 {
		return x.far.last(), hasOtherKeys
	}
	return of.Len(), hasOtherKeys
}

// CountIndexes counts the indexes that have a value.
func CountIndexes(of *lua.LTable) int {
	t := open(of)
	if x := t.irregular(); x != nil {
		return t.filled() + x.far.count
	}
	return t.filled()
}

// Insert moves up the items from a position in the list, and puts value there.
func Insert(L *lua.LState, into *lua.LTable, position int, value lua.LValue) {
	t, length := open(into), Length(into)
	t.setIndex(L, length+1, t.at(length))
	if length < len(t.array) {
		copy(t.array[position:length], t.array[position-1:])
		t.lowerFirstSlot(position)
	} else {
		for i := length; i > position; i-- {
			t.setIndex(L, i, t.at(i-1))
		}
	}
	t.setIndex(L, position, value)
}

// Remove takes out the item at a position in the list, and moves down those after it.
func Remove(L *lua.LState, from *lua.LTable, position int) lua.LValue {
	t, length := open(from), Length(from)
	removed := t.at(position)
	switch {
	case length > len(t.array):
		for i := position; i < length; i++ {
			t.setIndex(L, i, t.at(i+1))
		}
	case position == 1 && length > smallArray && length == len(t.array): // a queue need not be copied each time
		t.array[0], t.array = nil, t.array[1:]
		t.lowerFirstSlot(1)
		if x := t.irregular(); x != nil {
			x.length--
		}
		return removed
	default:
		copy(t.array[position-1:], t.array[position:length])
		t.lowerFirstSlot(position)
	}
	t.setIndex(L, length, lua.LNil)
	return removed
}

func (t *table) at(index int) lua.LValue {
	if index <= len(t.array) {
		return t.array[index-1]
	}
	if x := t.irregular(); x != nil {
		return x.far.get(index)
	}
	return lua.LNil
}

func (t *table) setIndex(L *lua.LState, index int, value lua.LValue) {
	switch {
	case isNil(value):
		t.removeIndex(L, index)
	case index <= len(t.array) && !isNil(t.array[index-1]):
		t.array[index-1] = value
	default:
		t.addIndex(L, index, value)
	}
}

func (t *table) addIndex(L *lua.LState, index int, value lua.LValue) {
	t.lowerFirstSlot(index)
	x := t.irregular()
	if x == nil {
		if index > len(t.array) {
			t.trim()
		}
		end := len(t.array)
		joinsList := index <= end+1 || end > 0 && index-end <= maxPadding
		if joinsList && t.hasRoomFor(index) || keepsStockTables(L) {
			t.putInArray(index, value)
			return
		}
		x = t.makeIrregular()
	}
	switch near := index-len(t.array) <= maxPadding && (x.far.count == 0 || index < x.far.first()); {
	case near && t.hasRoomFor(index):
		t.putInArray(index, value)
		t.takeNearKeys(x)
	case near:
		t.spill(x)
		fallthrough
	default:
		x.far.set(index, value)
		t.reviewFarKeys(x)
	}
	if index == x.length+1 || x.length > 0 && x.length < index && index-x.length <= maxGap {
		for next := index; next != 0; next = t.nextWithinGap(x, next) {
			x.length = next
		}
	}
	t.makeRegularIfPossible(x)
}

func (t *table) removeIndex(L *lua.LState, index int) {
	x := t.irregular()
	switch {
	case index <= len(t.array):
		t.array[index-1] = lua.LNil
		t.trim()
		// Counting the filled slots takes time in proportion to the size, so a removal does it only with a chance in
		// inverse proportion. The amortized cost is then constant.
		const countsPerPass = 4
		if size := len(t.array); size > smallArray && rand.IntN(size) < countsPerPass && t.isSparse(size) &&
			!keepsStockTables(L) {
			x = t.makeIrregular()
			t.spill(x)
		}
	case x != nil:
		x.far.remove(index)
		x.nextReview = min(x.nextReview, 2*x.far.count+denseShare)
	}
	if x == nil {
		return
	}
	if index == x.length {
		x.length = t.indexBefore(x, index)
	}
	t.makeRegularIfPossible(x)
}

func (t *table) lowerFirstSlot(index int) {
	if x := t.extension(); x != nil {
		x.firstSlot = min(x.firstSlot, index-1)
	}
}

// putInArray stores a value in the array, and pads the array up to its index if needed.
func (t *table) putInArray(index int, value lua.LValue) {
	if index <= len(t.array) {
		t.array[index-1] = value
		return
	}
	if index > cap(t.array) {
		const firstSize = 4
		t.array = slices.Grow(t.array, max(index-len(t.array), firstSize))
	}
	for len(t.array) < index-1 {
		t.array = append(t.array, lua.LNil)
	}
	t.array = append(t.array, value)
}

// trim drops the nils at the array's end, which the engine's # would walk over each time, and frees spare room.
func (t *table) trim() {
	end := len(t.array)
	if end == 0 || !isNil(t.array[end-1]) {
		return
	}
	for end > 0 && isNil(t.array[end-1]) {
		end--
	}
	t.array = t.array[:end]
	if cap(t.array) > smallArray && end < cap(t.array)/denseShare {
		t.array = slices.Clone(t.array[:end:end])
		if end == 0 {
			t.array = nil
		}
	}
}

func (t *table) filled() (count int) {
	for _, value := range t.array {
		if !isNil(value) {
			count++
		}
	}
	return count
}

// isSparse reports whether the items in the array would fill less than an eighth of size slots.
func (t *table) isSparse(size int) bool {
	wanted := size / sparseShare
	for _, value := range t.array {
		if wanted <= 0 {
			break
		} else if !isNil(value) {
			wanted--
		}
	}
	return wanted > 0
}

// hasRoomFor reports whether the array may take an index. An array that is mostly empty, as a queue's becomes, is not
// enlarged.
func (t *table) hasRoomFor(index int) bool {
	return index <= max(cap(t.array), smallArray) || !t.isSparse(index)
}

// spill keeps the array up to its first nil, and makes far keys of the items after that.
func (t *table) spill(x *extension) {
	kept := slices.IndexFunc(t.array, isNil)
	if kept < 0 {
		return
	}
	for slot, value := range t.array[kept:] {
		if !isNil(value) {
			x.far.set(kept+slot+1, value)
		}
	}
	t.array = append([]lua.LValue(nil), t.array[:kept]...)
	x.nextReview = 2*x.far.count + denseShare
}

// takeNearKeys moves into the array the far keys that now lie just past its end.
func (t *table) takeNearKeys(x *extension) {
	for x.far.count > 0 && x.far.first()-len(t.array) <= denseShare {
		t.takeFirstFarKey(x)
	}
}

func (t *table) takeFirstFarKey(x *extension) {
	index := x.far.first()
	t.lowerFirstSlot(index)
	t.putInArray(index, x.far.get(index))
	x.far.remove(index)
}

// reviewFarKeys runs each time the count of far keys has doubled. It moves as many of them into the array as
// keep the array dense enough.
func (t *table) reviewFarKeys(x *extension) {
	if x.far.count < x.nextReview {
		return
	}
	seen, dense := 0, 0
	for index := range x.far.all {
		seen++
		if seen*denseShare >= index-len(t.array) {
			dense = seen
		}
	}
	for range dense {
		t.takeFirstFarKey(x)
	}
	x.nextReview = 2*x.far.count + denseShare
}

// nextWithinGap returns the next index that would join a list which ends at end, or zero.
func (t *table) nextWithinGap(x *extension, end int) int {
	for index := end + 1; index <= min(end+maxGap, len(t.array)); index++ {
		if !isNil(t.array[index-1]) {
			return index
		}
	}
	if index, _ := x.far.after(end); index != 0 && index-end <= maxGap {
		return index
	}
	return 0
}

// indexBefore returns the greatest index below limit that has a value, or zero.
func (t *table) indexBefore(x *extension, limit int) int {
	if index := x.far.before(limit); index != 0 {
		return index
	}
	index := min(limit-1, len(t.array))
	for index > 0 && isNil(t.array[index-1]) {
		index--
	}
	return index
}

func (t *table) makeIrregular() *extension {
	x := t.extend()
	if !x.irregular {
		t.trim()
		x.irregular, x.length, x.metatable, t.metatable = true, len(t.array), t.metatable, shadowOf(t.metatable)
	}
	return x
}

func (t *table) makeRegularIfPossible(x *extension) {
	if x.far.count == 0 && x.length == len(t.array) {
		x.irregular, x.metatable, t.metatable = false, nil, x.metatable
	}
}
