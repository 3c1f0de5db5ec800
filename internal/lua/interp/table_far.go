package interp

import (
	"slices"
	"sort"
)

// farKeys holds the indexes past a table's array in rising order, as a walk must give them.
// It is a list of short sorted runs, so that a change moves few entries.
type farKeys struct {
	runs  []run // none is empty
	count int
}

type run struct {
	// first repeats indexes[0], so that finding a run reads no other memory.
	first   int32
	indexes []int32
	values  []value
}

const maxRunLength = 128

// find returns the run in which index is or belongs, and its position there. There must be a run.
func (f *farKeys) find(index int) (which, slot int, found bool) {
	which = max(sort.Search(len(f.runs), func(i int) bool { return int(f.runs[i].first) > index })-1, 0)
	slot, found = slices.BinarySearch(f.runs[which].indexes, int32(index))
	return which, slot, found
}

func (f *farKeys) first() int { return int(f.runs[0].first) }

func (f *farKeys) last() int {
	indexes := f.runs[len(f.runs)-1].indexes
	return int(indexes[len(indexes)-1])
}

func (f *farKeys) get(index int) value {
	if f.count > 0 {
		if which, slot, found := f.find(index); found {
			return f.runs[which].values[slot]
		}
	}
	return nilValue
}

// after returns the least index past the given one, or zero.
func (f *farKeys) after(index int) (int, value) {
	if f.count == 0 || index >= f.last() {
		return 0, nilValue
	}
	which, slot, _ := f.find(index + 1)
	if slot == len(f.runs[which].indexes) {
		which, slot = which+1, 0
	}
	return int(f.runs[which].indexes[slot]), f.runs[which].values[slot]
}

// before returns the greatest index below the given one, or zero.
func (f *farKeys) before(index int) int {
	if f.count == 0 || index <= f.first() {
		return 0
	}
	which, slot, found := f.find(index - 1)
	if !found {
		slot--
	}
	return int(f.runs[which].indexes[slot])
}

func (f *farKeys) all(yield func(index int) bool) {
	for _, r := range f.runs {
		for _, index := range r.indexes {
			if !yield(int(index)) {
				return
			}
		}
	}
}

func (f *farKeys) set(index int, v value) {
	if f.count == 0 {
		f.runs = append(f.runs, run{})
	}
	which, slot, found := f.find(index)
	r := &f.runs[which]
	if found {
		r.values[slot] = v
		return
	}
	f.count++
	r.indexes, r.values = slices.Insert(r.indexes, slot, int32(index)), slices.Insert(r.values, slot, v)
	r.first = r.indexes[0]
	if len(r.indexes) == maxRunLength {
		const half = maxRunLength / 2
		upper := run{r.indexes[half], slices.Clone(r.indexes[half:]), slices.Clone(r.values[half:])}
		r.indexes, r.values = slices.Clone(r.indexes[:half]), slices.Clone(r.values[:half])
		f.runs = slices.Insert(f.runs, which+1, upper)
	}
}

func (f *farKeys) remove(index int) {
	if f.count == 0 {
		return
	}
	which, slot, found := f.find(index)
	if !found {
		return
	}
	f.count--
	r := &f.runs[which]
	if len(r.indexes) == 1 {
		f.removeRun(which)
		return
	}
	r.indexes, r.values = slices.Delete(r.indexes, slot, slot+1), slices.Delete(r.values, slot, slot+1)
	r.first = r.indexes[0]
	if len(r.values) < cap(r.values)/sparseShare {
		r.indexes, r.values = slices.Clone(r.indexes), slices.Clone(r.values)
	}
}

func (f *farKeys) removeRun(which int) {
	if which == 0 && len(f.runs) > 1 { // a queue's runs need not be moved each time
		f.runs[0], f.runs = run{}, f.runs[1:]
	} else {
		f.runs = slices.Delete(f.runs, which, which+1)
	}
	if cap(f.runs) > smallArray && len(f.runs) < cap(f.runs)/sparseShare {
		f.runs = append([]run(nil), f.runs...)
	}
}
