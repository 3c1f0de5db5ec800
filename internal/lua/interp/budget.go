package interp

import (
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// A VM with a limit on its memory adds up what it allocates, garbage included. Once that could have taken it a quarter
// past the limit, it takes a census of what is still in reach. So a census, whose time grows with the limit, comes only
// after allocations of at least a quarter of the limit. The loop's fast paths allocate nothing, and know nothing of this.

// MemoryLimit bounds what a VM may hold. It needs compact tables, and none from NewTableWith.
type MemoryLimit struct {
	Bytes int64
	// Roots counts the values that Go code keeps for the script.
	Roots func(*Census)
	// WeakRoots counts those that Go code may have dropped, which only a collection would show.
	WeakRoots func(*Census)
	// Payload counts the Go data of a userdata. It reports false for data that it does not know, which is then given to
	// Census.Data.
	Payload func(c *Census, data any) bool
	// Grown has the bytes by which payloads have grown since it was last emptied. Any goroutine may add to it.
	Grown *atomic.Int64
	// Around runs each census.
	Around func(census func())
	// Exceeded is called when the VM holds too much. It must call Stop.
	Exceeded func()
}

// budget is the account of a VM that has a limit. The threads of any other have a nil one.
type budget struct {
	MemoryLimit
	vm *VM
	// held is the result of the last census, and credit is how much may be allocated before the next.
	held, credit int64
	// counted has the large strings and slices that the last census found, and large the latest to be charged since. So one
	// that passes through Go code again and again is charged once. If it is freed, its charge stands for whatever takes
	// its place.
	counted   []extent
	large     [8]extent
	nextLarge int
	// arrival is the Census that charges for one value from Go code.
	arrival Census
}

const (
	largeAllocation = 4 << 10
	// smallChange is the charge for what a store or a Go function may allocate besides its values, such as a key's box.
	smallChange = 32
	// itemSize is a value, and where a word has 32 bits, the box of a number too.
	itemSize = 16
	// entryWithSlots is an entry, and its share of the hash index.
	entryWithSlots = int64(unsafe.Sizeof(entry{})) + 8
)

// LimitMemory must be called before any script runs.
func (vm *VM) LimitMemory(limit MemoryLimit) {
	b := &budget{MemoryLimit: limit, vm: vm}
	b.arrival = Census{budget: b}
	vm.main.budget = b
	b.spend(1) // the libraries and globals have not been charged
}

func budgetOf(L *lua.LState) *budget {
	if t := own(L); t != nil {
		return t.budget
	}
	return nil
}

func (b *budget) spend(bytes int64) {
	if b.credit -= bytes; b.credit < 0 {
		b.vm.attention.Or(censusDue)
	}
}

// charge spends the size of some memory, and reports false if that has been done before.
func (b *budget) charge(pointer unsafe.Pointer, size uintptr) bool {
	if e := extentOf(pointer, size); size >= largeAllocation {
		if e.within(b.counted) || slices.ContainsFunc(b.large[:], func(known extent) bool { return known.contains(e) }) {
			return false
		}
		b.large[b.nextLarge], b.nextLarge = e, (b.nextLarge+1)%len(b.large)
	}
	b.spend(allocated(size))
	return true
}

// admit charges for values that come from Go code. Tables and threads have been charged as they were made.
func (b *budget) admit(values ...value) {
	b.spend(smallChange)
	if b.Grown.Load() != 0 {
		b.spend(b.Grown.Swap(0))
	}
	for _, v := range values {
		switch {
		case v.pointer == nil:
		case v.tag == stringTag:
			b.spend(int64(valueSize))
			b.arrival.text(v.text())
		case v.tag == userdataTag:
			b.spend(int64(unsafe.Sizeof(lua.LUserData{})))
			b.arrival.payload(v.userdata().Value)
		case v.tag == functionTag:
			b.spend(4 * smallChange)
		}
	}
}

// A pointer keeps its whole allocation alive, and a census sees only lengths and capacities. So in a VM that counts its
// memory, no string or list may be much shorter than the allocation that it lies in.

// sameScale reports whether two sizes agree in their three leading bits, and so differ by under a quarter. Unlike a
// ratio, this also holds for a part of a part.
func sameScale(a, b int) bool {
	shift := max(bits.Len(uint(b))-3, 0)
	return a>>shift == b>>shift
}

// Part returns text, which lies in a Lua string or a buffer of some size. A VM that counts its memory gets a copy,
// unless the text is most of that.
func Part(L *lua.LState, text string, size int) string {
	if budgetOf(L) == nil {
		return text
	}
	return detached(text, size)
}

func detached(text string, size int) string {
	if len(text) == 1 {
		return oneByteStrings[text[0]].text()
	} else if sameScale(len(text), size) {
		return text
	}
	return strings.Clone(text)
}

// room estimates the bytes of a compact table's items and entries, and is quick enough to take around each store.
func (t *table) room() int64 {
	if t.x != nil && t.x.weak != nil {
		return t.x.weak.pairs.room()
	}
	return int64(cap(t.array))*itemSize + int64(cap(t.entries))*entryWithSlots
}

func (b *budget) chargeTable(t *table) { b.spend(int64(unsafe.Sizeof(*t)) + t.room()) }

// chargeGrowth takes the room that a table had before a store.
func (b *budget) chargeGrowth(t *table, before int64) {
	if t.x != nil { // far keys, and the weak references of a weak table
		b.spend(smallChange)
	}
	b.spend(max(t.room()-before, 0) + int64(wordSize))
}

func (b *budget) set(t *table, key, v value) {
	before := t.room()
	t.set(key, v)
	b.chargeGrowth(t, before)
}

// setFromGo is set for values that Go code has made.
func setFromGo(L *lua.LState, t *table, key, v value) {
	if b := budgetOf(L); b != nil {
		b.admit(key, v)
		b.set(t, key, v)
	} else {
		t.set(key, v)
	}
}

// admitContents charges for the values with which Go code has filled a new table.
func admitContents(L *lua.LState, t *table) *lua.LTable {
	if b := budgetOf(L); b != nil {
		b.admit(t.array...)
		for _, e := range t.entries {
			b.admit(e.value)
		}
	}
	return t.public()
}

// ChargeCode charges for a function that has just been compiled or loaded, and returns it.
func (vm *VM) ChargeCode(f *lua.LFunction) *lua.LFunction {
	if b := vm.main.budget; b != nil {
		b.arrival.proto(ProtoOf(f))
	}
	return f
}

// Allocating is told of a long string before it is made, by the running Go function or concatenation. It stops the
// script if there is no room for that.
func (vm *VM) Allocating(L *lua.LState, bytes int) {
	if t := own(L); t != nil && t.budget != nil && int64(bytes) > t.budget.credit {
		t.takeCensus(int64(bytes))
		vm.CheckStop(L)
	}
}

// CheckMemory takes a census if one is due. Call it after EndCall, since a call's last steps may have allocated.
func (vm *VM) CheckMemory() {
	if vm.attention.Load()&censusDue != 0 {
		vm.main.takeCensus(0)
	}
}

// takeCensus stops the script unless it has room for what it holds, and for some bytes more.
func (t *thread) takeCensus(wanted int64) {
	b := t.budget
	b.Around(func() {
		sure, all := t.countMemory()
		if sure+wanted <= b.Bytes && all+wanted > b.Bytes {
			t.vm.collect()
			_, all = t.countMemory()
		}
		b.held = all
	})
	t.vm.attention.And(^uint32(censusDue))
	b.credit = max(b.Bytes-b.held, 0) + min(b.Bytes/4, 1<<40)
	if b.held+wanted > b.Bytes {
		b.Exceeded()
	}
}
