package tensor

import "github.com/sennit/sennit/core/floats"

// blockSize is how many values are widened to 64 bits and worked on at a time.
const blockSize = 256

// view is an order in which to visit stored values, as nested loops with the innermost last. It numbers the
// visits from 0, and gives each an offset. The empty view visits offset 0 once.
type view []loop

// loop makes size steps of stride values. With a stride of 0 it repeats a value.
type loop struct{ size, stride int }

// stridesOf returns the distance between neighbours along each axis.
func stridesOf(axes []axis) []int {
	strides, stride := make([]int, len(axes)), 1
	for i := len(axes) - 1; i >= 0; i-- {
		strides[i] = stride
		stride *= axes[i].size
	}
	return strides
}

// strideAt returns 0 for an absent axis, along which the operand repeats.
func strideAt(strides []int, position int) int {
	if position == absent {
		return 0
	}
	return strides[position]
}

// nest adds an innermost loop. It joins that to the one before where it can, so that runs are long.
func (v *view) nest(size, stride int) {
	last := len(*v) - 1
	switch {
	case size == 1:
	case last >= 0 && (*v)[last].stride == size*stride:
		(*v)[last] = loop{(*v)[last].size * size, stride}
	default:
		*v = append(*v, loop{size, stride})
	}
}

func inOrder(count int) view { return view{{count, 1}} }

func (v view) count() int {
	count := 1
	for _, l := range v {
		count *= l.size
	}
	return count
}

// isContiguous reports whether each visit's offset is its number.
func (v view) isContiguous() bool { return len(v) == 0 || len(v) == 1 && v[0].stride == 1 }

func (v view) offset(visit int) int {
	if len(v) == 0 {
		return 0
	}
	offset := 0
	for i := len(v) - 1; i > 0; i-- {
		offset += visit % v[i].size * v[i].stride
		visit /= v[i].size
	}
	return offset + visit*v[0].stride
}

// run returns the evenly spaced visits that start with the given one, up to most of them.
func (v view) run(visit, most int) (offset, stride, count int) {
	if len(v) == 0 {
		return 0, 0, 1
	}
	inner := v[len(v)-1]
	if len(v) == 1 {
		return visit * inner.stride, inner.stride, most
	}
	return v.offset(visit), inner.stride, min(most, inner.size-visit%inner.size)
}

// read fills block with the values of the visits that start at from, with base added to their offsets.
func (v view) read(block []float64, values floats.Vector, base, from int) {
	readAs(v, block, values, base, from)
}

// borrow is read without a base. Where the values are stored in that order and width, it returns them and not block.
func borrow[T float](v view, block []T, values floats.Vector, from int) []T {
	offset, stride, count := v.run(from, len(block))
	if stored := valuesAs[T](values); stored != nil && stride == 1 && count == len(block) {
		return stored[offset:][:count]
	}
	switch {
	case len(v) == 2 && v[0].stride == 0 && v[1].size < len(block): // A short row repeats.
		readAs(v, block[:v[1].size], values, 0, from)
		repeat(block, v[1].size)
	case len(v) == 2 && v[0].stride == 1 && stride == 0 && values.F32 != nil: // Each value of a column repeats.
		stretch(block, values.F32[offset:], from%v[1].size, v[1].size)
	case len(v) == 2 && v[0].stride == 1 && stride == 0:
		stretch(block, values.F64[offset:], from%v[1].size, v[1].size)
	default:
		readAs(v, block, values, 0, from)
	}
	return block
}

// readAs is read at either width.
func readAs[T float](v view, block []T, values floats.Vector, base, from int) {
	for done := 0; done < len(block); {
		offset, stride, count := v.run(from+done, len(block)-done)
		if values.F32 != nil {
			gather(block[done:done+count], values.F32[base+offset:], stride)
		} else {
			gather(block[done:done+count], values.F64[base+offset:], stride)
		}
		done += count
	}
}

// write is the reverse of read.
func (v view) write(block []float64, values floats.Vector, base, from int) {
	for done := 0; done < len(block); {
		offset, stride, count := v.run(from+done, len(block)-done)
		if values.F32 != nil {
			scatter(values.F32[base+offset:], block[done:done+count], stride)
		} else {
			scatter(values.F64[base+offset:], block[done:done+count], stride)
		}
		done += count
	}
}

// longRun is the fewest values for which a copy in bulk is quicker than a loop.
const longRun = 16

func gather[To, From float](to []To, from []From, stride int) {
	switch {
	case len(to) < longRun || stride > 1:
		for i := range to {
			to[i] = To(from[i*stride])
		}
	case stride == 1:
		convert(to, from)
	default:
		stretch(to, from, 0, len(to))
	}
}

func scatter[To, From float](to []To, from []From, stride int) {
	if stride == 1 && len(from) >= longRun {
		convert(to[:len(from)], from)
		return
	}
	for i, x := range from {
		to[i*stride] = To(x)
	}
}
