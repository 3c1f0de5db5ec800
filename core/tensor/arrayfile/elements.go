package arrayfile

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

// chunkSize is how many bytes are read or written between looks at the context.
const chunkSize = 256 << 10

// stream is bytes that can be read from their start more than once.
type stream struct {
	open func() (io.ReadCloser, error)
	size int64
	// unproven says that size is only a claim, and far more than the file itself takes.
	unproven bool
}

// elements is the packed values of an array, which fill a stream from offset to its end.
type elements struct {
	stream
	offset             int64
	dtype              dtype
	shape              []int
	bigEndian, fortran bool
}

// checkSize refuses a shape that does not take exactly the bytes that there are for it.
func checkSize(shape []int, elementSize int, present int64) error {
	needed := int64(elementSize)
	if slices.Contains(shape, 0) {
		needed = 0
	}
	for _, size := range shape {
		if needed > 0 && int64(size) > math.MaxInt64/needed {
			return malformed("the header claims the shape %v, which no file could hold", shape)
		}
		needed *= int64(size)
	}
	if needed > present {
		return malformed("the data is cut off: the shape %v takes %d bytes, and there are %d", shape, needed, present)
	}
	if needed < present {
		return malformed("the shape %v takes %d bytes, but there are %d", shape, needed, present)
	}
	return nil
}

func (e *elements) load(ctx context.Context, axes []tensor.Axis) (*tensor.Tensor, error) {
	count, err := tensor.Reserve(ctx, e.dtype.bits, e.shape...)
	if err != nil {
		return nil, err
	}
	// What only the data can show is looked for in a pass of its own, which takes no memory.
	if e.unproven || e.dtype.rounded != nil {
		if err := e.eachChunk(ctx, e.checkExact); err != nil {
			return nil, err
		}
	}
	values := makeVector(e.dtype.bits, count, count)
	store := func(first int, chunk []byte) error {
		e.dtype.decode(section(values, first, first+len(chunk)/e.dtype.size), chunk)
		return nil
	}
	if e.fortran && count > 1 {
		store = e.transposingStore(values)
	}
	if err := e.eachChunk(ctx, store); err != nil {
		return nil, err
	}
	return tensor.New(values, axes...)
}

// eachChunk gives use all the elements, little-endian, with the position of the first in each chunk.
func (e *elements) eachChunk(ctx context.Context, use func(first int, chunk []byte) error) (err error) {
	src, err := e.open()
	if err != nil {
		return damaged("the data", err)
	}
	defer func() { _ = src.Close() }()
	if _, err := io.CopyN(io.Discard, src, e.offset); err != nil {
		return damaged("the header", err)
	}
	left := e.size - e.offset
	buffer := make([]byte, min(left, chunkSize))
	for first := 0; left > 0; first += chunkSize / e.dtype.size {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk := buffer[:min(left, chunkSize)]
		if _, err := io.ReadFull(src, chunk); err != nil {
			return damaged("the data", err)
		}
		if e.bigEndian {
			for element := range slices.Chunk(chunk, e.dtype.size) {
				slices.Reverse(element)
			}
		}
		if err := use(first, chunk); err != nil {
			return err
		}
		left -= int64(len(chunk))
	}
	// An archive compares its checksum only on reaching the end.
	if _, err := io.CopyN(io.Discard, src, 1); err != nil && !errors.Is(err, io.EOF) {
		return damaged("the data", err)
	}
	return nil
}

func (e *elements) checkExact(first int, chunk []byte) error {
	if e.dtype.rounded == nil {
		return nil
	}
	for i := range len(chunk) / 8 {
		if digits := e.dtype.rounded(little.Uint64(chunk[8*i:])); digits != "" {
			return fault.New(fault.Number, "the integer %s, stored after %d others, would be rounded in a tensor; "+
				"keep ids in a text file, or save the array as floats", digits, first+i)
		}
	}
	return nil
}

// transposingStore takes elements whose first axis is fastest, and puts each straight into its place in values.
func (e *elements) transposingStore(values floats.Vector) func(int, []byte) error {
	// Axes of size 1 change no position, and would only lengthen each carry.
	shape := slices.DeleteFunc(slices.Clone(e.shape), func(size int) bool { return size == 1 })
	walk := fortranWalk{shape: shape, strides: make([]int, len(shape)), index: make([]int, len(shape))}
	stride := 1
	for axis, size := range slices.Backward(shape) {
		walk.strides[axis] = stride
		stride *= size
	}
	most := min(values.Len(), chunkSize/e.dtype.size)
	scratch := makeVector(e.dtype.bits, most, most)
	return func(_ int, chunk []byte) error {
		decoded := section(scratch, 0, len(chunk)/e.dtype.size)
		e.dtype.decode(decoded, chunk)
		for _, x := range decoded.F32 {
			values.F32[walk.next()] = x
		}
		for _, x := range decoded.F64 {
			values.F64[walk.next()] = x
		}
		return nil
	}
}

// fortranWalk visits the row-major positions of an array in column-major order.
type fortranWalk struct {
	shape, strides, index []int
	position              int
}

func (w *fortranWalk) next() int {
	current := w.position
	for axis, size := range w.shape {
		w.index[axis]++
		w.position += w.strides[axis]
		if w.index[axis] < size {
			break
		}
		w.index[axis] = 0
		w.position -= size * w.strides[axis]
	}
	return current
}

func writeElements(dst io.Writer, values floats.Vector) error {
	var buffer []byte
	for first := 0; first < values.Len(); first += chunkSize / 8 {
		buffer = appendElements(buffer[:0], section(values, first, min(first+chunkSize/8, values.Len())))
		if _, err := dst.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

// refused is the load function of an array that can be listed and no more.
func refused(format string, args ...any) func(context.Context, []tensor.Axis) (*tensor.Tensor, error) {
	return func(context.Context, []tensor.Axis) (*tensor.Tensor, error) {
		return nil, fault.New(fault.Format, format, args...)
	}
}

func refusedType(name string) func(context.Context, []tensor.Axis) (*tensor.Tensor, error) {
	return refused("the elements have the type %s, which is not read; save them as float32 or float64",
		fault.Quote(name))
}
