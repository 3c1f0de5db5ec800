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

// openGap moves up the items from a position in the list. The caller stores at that position.
func (t *table) openGap(position int) {
	length := t.length()
	t.setIndex(length+1, t.at(length))
	if length < len(t.array) {
		copy(t.array[position:length], t.array[position-1:])
		t.lowerFirstSlot(position)
		return
	}
	for i := length; i > position; i-- {
		t.setIndex(i, t.at(i-1))
	}
}

// closeGap moves down the items after a position in the list.
func (t *table) closeGap(position int) {
	length := t.length()
	switch {
	case length > len(t.array):
		for i := position; i < length; i++ {
			t.setIndex(i, t.at(i+1))
		}
	case position == 1 && length > smallArray && length == len(t.array): // a queue need not be copied each time
		t.array[0], t.array = value{}, t.array[1:]
		t.lowerFirstSlot(1)
		if x := t.irregular(); x != nil {
			x.length--
		}
		return
	default:
		copy(t.array[position-1:], t.array[position:length])
		t.lowerFirstSlot(position)
	}
	t.setIndex(length, nilValue)
}

// initItem stores a list item of a constructor in a table of either layout. The item belongs to the list whatever nils
// came before it, as in Lua.
func (t *table) initItem(index int, v value) {
	if t.isStock() || t.x != nil || v.isNil() {
		t.set(number(float64(index)), v)
	} else {
		t.putInArray(index, v)
	}
}

func (t *table) nextIndex(after int) (int, value) {
	slot := after
	if t.x != nil {
		slot = max(slot, t.x.firstSlot)
	}
	for slot < len(t.array) && t.array[slot].isNil() {
		slot++
	}
	if after == 0 && slot > longSkip {
		t.extend().firstSlot = slot
	}
	if slot < len(t.array) {
		return slot + 1, t.array[slot]
	} else if x := t.irregular(); x != nil {
		return x.far.after(after)
	}
	return 0, nilValue
}

func (t *table) at(index int) value {
	if index <= len(t.array) {
		return t.array[index-1]
	}
	if x := t.irregular(); x != nil {
		return x.far.get(index)
	}
	return nilValue
}

func (t *table) setIndex(index int, v value) {
	switch {
	case v.isNil():
		t.removeIndex(index)
	case index <= len(t.array) && !t.array[index-1].isNil():
		t.array[index-1] = v
	default:
		t.addIndex(index, v)
	}
}

func (t *table) addIndex(index int, v value) {
	t.lowerFirstSlot(index)
	x := t.irregular()
	if x == nil {
		end := len(t.array)
		joinsList := index <= end+1 || end > 0 && index-end <= maxPadding
		if joinsList && t.hasRoomFor(index) {
			t.putInArray(index, v)
			return
		}
		x = t.makeIrregular()
	}
	switch near := index-len(t.array) <= maxPadding && (x.far.count == 0 || index < x.far.first()); {
	case near && t.hasRoomFor(index):
		t.putInArray(index, v)
		t.takeNearKeys(x)
	case near:
		t.spill(x)
		fallthrough
	default:
		x.far.set(index, v)
		t.reviewFarKeys(x)
	}
	if index == x.length+1 || x.length > 0 && x.length < index && index-x.length <= maxGap {
		for next := index; next != 0; next = t.nextWithinGap(x, next) {
			x.length = next
		}
	}
	t.makeRegularIfPossible(x)
}

func (t *table) removeIndex(index int) {
	x := t.irregular()
	switch {
	case index <= len(t.array):
		t.array[index-1] = nilValue
		t.trim()
		// Counting the filled slots takes time in proportion to the size, so a removal does it only with a chance in
		// inverse proportion. The amortized cost is then constant.
		const countsPerPass = 4
		if size := len(t.array); size > smallArray && rand.IntN(size) < countsPerPass && t.isSparse(size) {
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
	if t.x != nil {
		t.x.firstSlot = min(t.x.firstSlot, index-1)
	}
}

// putInArray stores a value in the array, and pads the array up to its index if needed.
func (t *table) putInArray(index int, v value) {
	if index <= len(t.array) {
		t.array[index-1] = v
		return
	}
	if index > cap(t.array) {
		t.growArray(index)
	}
	for len(t.array) < index-1 {
		t.array = append(t.array, nilValue)
	}
	t.array = append(t.array, v)
}

// isLongAndFull reports whether the array is worth announcing before it grows.
func (t *table) isLongAndFull() bool { return len(t.array) >= 1<<16 && len(t.array) == cap(t.array) }

// announceGrowth tells the VM's owner if storing at key would move a full array. Go then takes a quarter more.
func (vm *VM) announceGrowth(L *lua.LState, into *table, key value) {
	if end := float64(len(into.array)); vm.options.Growing != nil && key.isNumber() &&
		key.number() > end && key.number() <= end+maxPadding {
		vm.options.Growing(L, len(into.array)/4*5*int(valueSize))
	}
}

func (t *table) growArray(size int) {
	const firstSize = 4
	old := t.array
	t.array = slices.Grow(old, max(size, firstSize)-len(old))
	// The loop appends wherever there is room, so there must be none past the greatest index.
	t.array = t.array[:len(old):min(cap(t.array), max(size, maxIndex-1))]
	if cap(old) <= firstSize { // it may be part of the table's own allocation, which lives on
		clear(old)
	}
}

// trim drops the nils at the array's end.
func (t *table) trim() {
	end := len(t.array)
	for end > 0 && t.array[end-1].isNil() {
		end--
	}
	if end < len(t.array) {
		t.array = shrunk(t.array[:end])
	}
}

// shrunk frees the spare room of an array that is mostly that.
func shrunk[T any](array []T) []T {
	if cap(array) > smallArray && len(array) < cap(array)/denseShare {
		return append([]T(nil), array...)
	}
	return array
}

func (t *table) filled() (count int) {
	for _, v := range t.array {
		if !v.isNil() {
			count++
		}
	}
	return count
}

// isSparse reports whether the items in the array would fill less than an eighth of size slots.
func (t *table) isSparse(size int) bool {
	wanted := size / sparseShare
	for _, v := range t.array {
		if wanted <= 0 {
			break
		} else if !v.isNil() {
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
	kept := slices.IndexFunc(t.array, value.isNil)
	if kept < 0 {
		return
	}
	for slot, v := range t.array[kept:] {
		if !v.isNil() {
			x.far.set(kept+slot+1, v)
		}
	}
	t.array = append([]value(nil), t.array[:kept]...)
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
		if !t.array[index-1].isNil() {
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
	for index > 0 && t.array[index-1].isNil() {
		index--
	}
	return index
}

func (t *table) makeIrregular() *extension {
	x := t.extend()
	if !x.irregular {
		x.irregular, x.length = true, len(t.array)
	}
	return x
}

func (t *table) makeRegularIfPossible(x *extension) {
	if x.far.count == 0 && x.length == len(t.array) {
		x.irregular = false
		if x.firstKey == 0 && x.firstSlot == 0 && x.watcher == nil && x.paths == nil && x.note == nil {
			t.x = nil // so that the loop's fast paths apply again
		}
	}
}
