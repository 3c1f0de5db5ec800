package interp

import (
	"cmp"
	"slices"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// extent is the memory of a string or slice. It does not keep that alive.
type extent struct{ start, end uintptr }

func extentOf(pointer unsafe.Pointer, size uintptr) extent {
	return extent{uintptr(pointer), uintptr(pointer) + size}
}

func (e extent) contains(other extent) bool { return e.start <= other.start && other.end <= e.end }

// covered returns how many bytes lie in at least one of the extents.
func covered(extents []extent) (bytes int64) {
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	var end uintptr
	for _, e := range extents {
		if e.end > end {
			bytes, end = bytes+int64(e.end-max(e.start, end)), e.end
		}
	}
	return bytes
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
