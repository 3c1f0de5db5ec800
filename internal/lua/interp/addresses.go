package interp

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// extent is the memory of a string or slice. It does not keep that alive.
type extent struct{ start, end uintptr }

func extentOf(pointer unsafe.Pointer, size uintptr) extent {
	return extent{uintptr(pointer), uintptr(pointer) + size}
}

func (e extent) contains(other extent) bool { return e.start <= other.start && other.end <= e.end }

func (e extent) size() uintptr { return e.end - e.start }

// merged sorts extents in place, and joins those that overlap. It also returns the bytes that they cover.
func merged(extents []extent) (_ []extent, bytes int64) {
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	joined := extents[:0]
	for _, e := range extents {
		if last := len(joined) - 1; last >= 0 && e.start < joined[last].end {
			joined[last].end = max(joined[last].end, e.end)
		} else {
			joined = append(joined, e)
		}
	}
	for _, e := range joined {
		bytes += int64(e.size())
	}
	return joined, bytes
}

// within takes extents from merged.
func (e extent) within(extents []extent) bool {
	i := sort.Search(len(extents), func(i int) bool { return extents[i].end > e.start })
	return i < len(extents) && extents[i].contains(e)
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

// add reports whether the address is new.
func (s *addressSet) add(address uintptr) bool {
	page, index := address/pageSize, address%pageSize/wordSize
	recent := &s.recent[page%uintptr(len(s.recent))]
	if recent.page != page {
		if recent.page, recent.bits = page, s.pages[page]; recent.bits == nil {
			recent.bits = new(pageBits)
			s.pages[page] = recent.bits
		}
	}
	word, mask := &recent.bits[index/64], uint64(1)<<(index%64)
	isNew := *word&mask == 0
	*word |= mask
	return isNew
}
