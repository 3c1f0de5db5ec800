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

func gather[To, From float](to []To, from []From, stride int) {
	for i := range to {
		to[i] = To(from[i*stride])
	}
}

func scatter[To, From float](to []To, from []From, stride int) {
	for i, x := range from {
		to[i*stride] = To(x)
	}
}
