package interp

import (
	"runtime"
	"sync"
	"unsafe"
)

// A pointer keeps alive the whole allocation that it points into, so two bytes of a string can hold a megabyte. Only
// Go's runtime knows where an allocation begins and ends.

// findObject is one of the functions that the runtime promises to keep for packages that link to it:
// https://go.dev/issue/67401
//
//go:linkname findObject runtime.findObject
func findObject(pointer, referrer, offset uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

const wordSize = unsafe.Sizeof(uintptr(0))

// sizeOffset is where the runtime's record of a span has the size of its allocations, or 0 if that was not found. The
// record is private, so this looks for the one word that is right for allocations of several known sizes.
var sizeOffset = sync.OnceValue(func() (found uintptr) {
	const searched = 48 + 10*wordSize // the record is longer than this
	for offset := wordSize; offset < searched; offset += wordSize {
		matches := true
		for _, size := range [...]uintptr{64, 1024, 64 << 10} {
			sample := onHeap(size)
			base, span, _ := findObject(uintptr(unsafe.Pointer(&sample[size/2])), 0, 0)
			matches = matches && base == uintptr(unsafe.Pointer(&sample[0])) && *(*uintptr)(unsafe.Add(span, offset)) == size
			runtime.KeepAlive(sample)
		}
		if matches {
			return offset
		}
	}
	return 0
})

//go:noinline
func onHeap(size uintptr) []byte { return make([]byte, size) }

// CanCount reports whether this build of Go lets a VM count its memory.
func CanCount() bool { return sizeOffset() != 0 }

// allocation is one object of Go's heap. It is zero for memory outside the heap, such as a constant's.
type allocation struct {
	base uintptr
	size int64
}

func allocationOf(pointer unsafe.Pointer) allocation {
	base, span, _ := findObject(uintptr(pointer), 0, 0)
	if base == 0 {
		return allocation{}
	}
	return allocation{base, int64(*(*uintptr)(unsafe.Add(span, sizeOffset())))}
}

// addressSet has a bit for each word of the pages that hold its members.
type addressSet struct {
	pages map[uintptr]*pageBits
	// recent saves most searches of the map, since a script's values lie in few pages at a time.
	recent [64]struct {
		page uintptr
		bits *pageBits
	}
}

const pageSize = 8 << 10

type pageBits [pageSize / wordSize / 64]uint64

func (s *addressSet) bit(address uintptr) (word *uint64, mask uint64) {
	page, index := address/pageSize, address%pageSize/wordSize
	recent := &s.recent[page%uintptr(len(s.recent))]
	if recent.page != page {
		if recent.page, recent.bits = page, s.pages[page]; recent.bits == nil {
			recent.bits = new(pageBits)
			s.pages[page] = recent.bits
		}
	}
	return &recent.bits[index/64], 1 << (index % 64)
}

func (s *addressSet) has(address uintptr) bool {
	word, mask := s.bit(address)
	return *word&mask != 0
}

// add reports whether the address is new.
func (s *addressSet) add(address uintptr) bool {
	word, mask := s.bit(address)
	isNew := *word&mask == 0
	*word |= mask
	return isNew
}
